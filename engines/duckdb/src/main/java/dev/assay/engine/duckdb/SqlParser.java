package dev.assay.engine.duckdb;

import dev.assay.core.Cancellation;
import dev.assay.engine.EngineSettings;
import dev.assay.sql.tree.Parse;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Parses many texts in one DuckDB, which it opens when first asked. It runs none of them. For one thread. */
public final class SqlParser implements AutoCloseable {
    /** Functions that the catalog does not list: the parser or the binder knows them, or Assay adds them. */
    private static final Set<String> UNLISTED = Set.of("""
            surrogate_key unnest unlist date if ifnull try construct_array grouping_id row_number rank dense_rank
            rank_dense percent_rank cume_dist ntile lag lead first_value last_value nth_value fill percentile_cont
            percentile_disc""".split("\\s+"));

    private final EngineSettings settings;
    private @Nullable Session session;
    private Set<String> builtIn = Set.of();

    public SqlParser(EngineSettings settings) {
        this.settings = settings;
    }

    public Parse parse(String sql) {
        if (sql.indexOf('\0') >= 0) {
            return new Parse(List.of(), true, new Parse.SyntaxError("It is not text. Save it as UTF-8.", 0));
        }
        return ParseTrees.parse(session(), sql);
    }

    /** Whether a function has this name, or a keyword that cannot be a function's. */
    public boolean isBuiltIn(String name) {
        if (builtIn.isEmpty()) {
            builtIn = Set.copyOf(session().list("""
                    SELECT lower(function_name) FROM duckdb_functions() WHERE function_type <> 'pragma'
                    UNION SELECT keyword_name FROM duckdb_keywords() WHERE keyword_category IN ('reserved', 'column_name')
                    """, row -> row.getString(1)));
        }
        return builtIn.contains(name) || UNLISTED.contains(name);
    }

    @Override
    public void close() {
        if (session != null) {
            session.close();
        }
    }

    private Session session() {
        if (session == null) {
            session = Session.open(settings, new Cancellation());
        }
        return session;
    }
}
