package dev.assay.dbt.translate;

import dev.assay.api.query.TableColumn;
import dev.assay.core.AssayException;
import dev.assay.core.Cancellation;
import dev.assay.core.TableName;
import dev.assay.engine.EngineSettings;
import dev.assay.engine.Scope;
import dev.assay.engine.duckdb.ForeignTables;
import dev.assay.engine.duckdb.TypedSelect;
import dev.assay.engine.duckdb.UserSql;
import dev.assay.sql.guard.ParsedSelect;
import dev.assay.sql.guard.Volatility;
import dev.assay.sql.tree.Parse;
import dev.assay.sql.tree.TableRef;
import dev.assay.tables.PlannedFiles;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.iceberg.Schema;

/** Turns the SELECTs that dbt compiled into Assay's, and tries each on empty tables. */
public final class Translator {
    private final Adapter adapter;
    private final EngineSettings settings;
    private final ForeignTables duckDb;

    public Translator(Adapter adapter, EngineSettings settings, ForeignTables duckDb) {
        this.adapter = adapter;
        this.settings = settings;
        this.duckDb = duckDb;
    }

    /**
     * @param dialect what DuckDB means differently in it
     * @param volatility what makes it depend on the clock or on chance
     */
    public record Translated(
            String sql,
            List<Relation> reads,
            List<TableColumn> columns,
            List<String> dialect,
            Optional<String> volatility) {}

    /** A SELECT whose tables have been found, and that has yet to be tried. */
    public final class Resolved {
        private final Dialect dialect = new Dialect(adapter);
        private final References references;

        private Resolved(String compiled, Function<TableRef.Table, Relation> tables) {
            String sql = dialect.respelt(CompiledSql.tidy(compiled, adapter));
            Parse parse = duckDb.parse(sql);
            Parse.SyntaxError error = parse.syntaxError();
            if (error != null) {
                throw new Unconvertible("DuckDB cannot parse it: " + error.message() + ".");
            }
            if (parse.statements().size() != 1) {
                throw new Unconvertible(
                        "It is not one SELECT, or has a PIVOT that does not list its values with IN (...).");
            }
            this.references = new References(sql, parse.statements().get(0), tables, duckDb::name);
        }

        public List<Relation> reads() {
            return references.read();
        }

        /** For a person to mend. */
        public String untried() {
            return references.rewritten(Relation.Need.ALWAYS);
        }

        public Translated tried() {
            try {
                return attempt(Relation.Need.ALWAYS);
            } catch (AssayException first) {
                first.usersFault(); // Throws if the engine is at fault.
                try {
                    return attempt(Relation.Need.IF_REFUSED);
                } catch (AssayException e) {
                    throw refusal(e);
                }
            }
        }

        private Translated attempt(Relation.Need need) {
            Scope former = Scope.of(empty(reads(), Relation::asDivided));
            String sql = dialect.withWholeDivision(
                    references.rewritten(need), each -> TypedSelect.of(settings, each, former));
            ParsedSelect select = UserSql.parse(settings, sql);
            dialect.nameTraps(select);
            return new Translated(
                    sql, reads(), columns(sql, reads(), Relation::schema), dialect.findings(), Volatility.in(select));
        }
    }

    public Resolved resolve(String compiled, Function<TableRef.Table, Relation> tables) {
        return new Resolved(compiled, tables);
    }

    public List<TableColumn> columns(String sql, List<Relation> reads, Function<Relation, Schema> schema) {
        try (UserSql select = UserSql.bind(settings, new Cancellation(), sql, empty(reads, schema))) {
            return select.columns();
        }
    }

    /** Of the table that would hold the result. */
    public Schema schema(String sql, List<Relation> reads) {
        try (UserSql select = UserSql.bind(settings, new Cancellation(), sql, empty(reads, Relation::schema))) {
            return select.tableSchema();
        } catch (AssayException e) {
            throw refusal(e);
        }
    }

    private static Map<TableName, PlannedFiles> empty(List<Relation> reads, Function<Relation, Schema> schema) {
        return reads.stream().collect(Collectors.toMap(Relation::table, read -> PlannedFiles.none(schema.apply(read))));
    }

    private static Unconvertible refusal(AssayException e) {
        String line = e instanceof ParsedSelect.Refusal placed && placed.line() > 0 ? " at line " + placed.line() : "";
        return new Unconvertible(
                "Its SQL is refused" + line + ": "
                        + e.usersFault().lines().findFirst().orElse(""),
                e);
    }
}
