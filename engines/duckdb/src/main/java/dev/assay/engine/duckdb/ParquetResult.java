package dev.assay.engine.duckdb;

import dev.assay.api.query.TableColumn;
import dev.assay.core.Cancellation;
import dev.assay.engine.EngineSettings;
import dev.assay.engine.Scope;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Writes the result of a user's SELECT as one Parquet file, in its order and with no value changed. */
public final class ParquetResult {
    /** DuckDB would write the wide integers as doubles, and the others without their microseconds or their offset. */
    private static final Pattern LOSSY = Pattern.compile(
            "\"(?:[^\"]|\"\")*+\"|'(?:[^']|'')*+'|\\b(U?HUGEINT|INTERVAL|TIME WITH TIME ZONE)(?=[,)\\[]|$)");

    private ParquetResult() {}

    /** @param file in a folder of its own, since the SQL's session may write there */
    public static void write(EngineSettings settings, Cancellation cancellation, String sql, Scope scope, Path file) {
        List<String> folder = List.of(String.valueOf(file.getParent()));
        try (UserSql select = UserSql.bind(settings, cancellation, sql, scope, session -> folder)) {
            List<TableColumn> columns = select.columns();
            String items = Sql.join(
                    IntStream.range(0, columns.size()).boxed().toList(),
                    index -> exact("#" + (index + 1), columns.get(index).type()) + " AS "
                            + Sql.name(columns.get(index).name()));
            UserSql.run(() -> select.session()
                    .run("COPY (SELECT %s FROM %s) TO %s (FORMAT parquet)"
                            .formatted(items, UserSql.RESULT, Sql.text(file.toString()))));
        }
    }

    private static String exact(String column, String type) {
        String stored = LOSSY.matcher(type).replaceAll(found -> {
            if (found.group(1) == null) {
                return Matcher.quoteReplacement(found.group());
            }
            return found.group().endsWith("HUGEINT") ? "DECIMAL(38,0)" : "VARCHAR";
        });
        return stored.equals(type) ? column : "CAST(" + column + " AS " + stored + ")";
    }
}
