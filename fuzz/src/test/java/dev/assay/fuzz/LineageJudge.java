package dev.assay.fuzz;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.core.TableName;
import dev.assay.sql.lineage.Lineage;
import dev.assay.sql.lineage.Origin;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Has DuckDB judge a lineage: a column must keep its values when all that it is not said to come from is blanked. */
final class LineageJudge {
    static final String ROWS = """
            SELECT a, b, p, {a: a * 10 + b, b: p * 10 + a} AS box, [b + 20, a + 30] AS items
            FROM (VALUES (1, 2, 3), (2, 1, 3), (3, 3, 1), (5, 2, 2), (2, 4, 1), (7, 1, 2)) numbers(a, b, p)
            """;

    private final Connection duckDb;
    private final Set<TableName> tables;
    private final List<String> names;

    /** @param names of the columns of {@link #ROWS}, which each table has */
    LineageJudge(Set<TableName> tables, List<String> names) {
        this.names = names;
        this.tables = tables;
        try {
            duckDb = DriverManager.getConnection("jdbc:duckdb:");
            run(
                    "SET threads = 1; SET autoinstall_known_extensions = false; SET enable_external_access = false; CREATE SCHEMA silver");
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    void judge(String sql, Lineage lineage) throws SQLException {
        Optional<List<List<String>>> whole = columns(sql, (table, name) -> true);
        for (int i = 0; whole.isPresent() && i < lineage.columns().size(); i++) {
            Lineage.Column column = lineage.columns().get(i);
            List<Origin> origins = Stream.concat(column.origins().stream(), lineage.rows().stream())
                    .toList();
            Optional<List<List<String>>> blanked = columns(
                    sql,
                    (table, name) -> origins.stream()
                            .anyMatch(origin -> origin.table().equals(table) && origin.overlaps(List.of(name))));
            if (blanked.isPresent()) {
                assertThat(blanked.get().get(i))
                        .as("%s from only %s in: %s", column.name(), origins, sql)
                        .isEqualTo(whole.get().get(i));
            }
        }
    }

    /** Each column's values, sorted; empty if the SQL fails on these rows. */
    private Optional<List<List<String>>> columns(String sql, BiPredicate<TableName, String> kept) throws SQLException {
        for (TableName table : tables) {
            String columns = names.stream()
                    .map(name -> "CASE WHEN %s THEN %2$s END AS %2$s".formatted(kept.test(table, name), name))
                    .collect(Collectors.joining(", "));
            run("CREATE OR REPLACE TABLE %s AS SELECT %s FROM (%s)".formatted(table, columns, ROWS));
        }
        try (Statement statement = duckDb.createStatement();
                ResultSet rows = statement.executeQuery(sql)) {
            List<List<String>> values = Stream.<List<String>>generate(ArrayList::new)
                    .limit(rows.getMetaData().getColumnCount())
                    .toList();
            while (rows.next()) {
                for (int i = 0; i < values.size(); i++) {
                    values.get(i).add(String.valueOf(rows.getString(i + 1)));
                }
            }
            values.forEach(column -> column.sort(null));
            return Optional.of(values);
        } catch (SQLException failsOnTheRows) {
            return Optional.empty();
        }
    }

    private void run(String sql) throws SQLException {
        try (Statement statement = duckDb.createStatement()) {
            statement.execute(sql);
        }
    }
}
