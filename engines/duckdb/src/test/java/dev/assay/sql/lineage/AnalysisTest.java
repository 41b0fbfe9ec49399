package dev.assay.sql.lineage;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.api.lineage.Role;
import dev.assay.core.TableName;
import dev.assay.engine.EngineSettings;
import dev.assay.engine.duckdb.DuckTypes;
import dev.assay.engine.duckdb.SqlLineage;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class AnalysisTest {
    private static final Type NUMBER = Types.LongType.get();
    private static final Type TEXT = Types.StringType.get();
    private static final Map<TableName, Schema> TABLES = Map.of(
            TableName.parse("silver.o"),
            new Schema(
                    field(1, "id", NUMBER),
                    field(2, "cid", NUMBER),
                    field(3, "amount", NUMBER),
                    field(4, "status", TEXT),
                    field(
                            5,
                            "addr",
                            Types.StructType.of(
                                    field(8, "zip", TEXT),
                                    field(
                                            9,
                                            "geo",
                                            Types.StructType.of(field(10, "lat", NUMBER), field(11, "lon", NUMBER))))),
                    field(
                            6,
                            "items",
                            Types.ListType.ofOptional(
                                    12, Types.StructType.of(field(13, "sku", TEXT), field(14, "qty", NUMBER)))),
                    field(7, "tags", Types.ListType.ofOptional(15, TEXT))),
            TableName.parse("silver.c"),
            new Schema(
                    field(1, "cid", NUMBER), field(2, "name", TEXT), field(3, "boss", NUMBER), field(4, "doc", TEXT)));
    private static final Map<String, String> ROWS = Map.of("o", """
            (1, 1, 30, 'paid', {zip: 'a', geo: {lat: 1, lon: 2}}, [{sku: 'x', qty: 1}, {sku: 'y', qty: 2}], ['new', 'u']),
            (2, 1, 10, 'new', {zip: 'b', geo: {lat: 3, lon: 4}}, [{sku: 'z', qty: 3}], ['new']),
            (3, 2, 20, 'paid', {zip: 'c', geo: {lat: 5, lon: 6}}, [], [])
            """, "c", """
            (1, 'ada', NULL, '{"ada": 1}'), (2, 'bo', 1, '{"bo": 2, "x": 3}'), (4, 'cy', 2, '{}')
            """);

    @TempDir
    static Path scratch;

    private static Connection duckDb;

    record Shape(String name, String sql, List<String> expected) {
        @Override
        public String toString() {
            return name;
        }
    }

    @BeforeAll
    static void fillTables() throws SQLException {
        duckDb = DriverManager.getConnection("jdbc:duckdb:");
        run("SET threads = 1; SET autoinstall_known_extensions = false; CREATE SCHEMA silver");
        for (var table : TABLES.entrySet()) {
            String columns = table.getValue().columns().stream()
                    .map(column -> column.name() + " " + DuckTypes.of(column.type()))
                    .collect(Collectors.joining(", "));
            run("CREATE TABLE %1$s (%2$s); INSERT INTO %1$s VALUES %3$s"
                    .formatted(table.getKey(), columns, ROWS.get(table.getKey().name())));
        }
    }

    @AfterAll
    static void close() throws SQLException {
        duckDb.close();
    }

    static Stream<Shape> shapes() throws IOException {
        try (InputStream in = AnalysisTest.class.getResourceAsStream("/lineage-shapes.txt")) {
            return Stream.of(new String(in.readAllBytes(), StandardCharsets.UTF_8).split("\n\n"))
                    .skip(1)
                    .map(block -> block.lines().toList())
                    .map(lines -> new Shape(
                            lines.get(0),
                            lines.get(1),
                            lines.stream()
                                    .skip(2)
                                    .map(line -> line.substring(2))
                                    .toList()));
        }
    }

    @ParameterizedTest
    @MethodSource("shapes")
    void aShapeHasItsLineageAndNoOtherColumnChangesItsResult(Shape shape) throws SQLException {
        Lineage lineage = lineage(shape.sql());
        List<String> found = new ArrayList<>();
        lineage.columns().forEach(column -> found.add(line(column.name(), column.origins())));
        if (!lineage.rows().isEmpty()) {
            found.add(line("rows", lineage.rows()));
        }
        assertThat(lineage.doubt()).isNull();
        assertThat(found).isEqualTo(shape.expected());

        // DuckDB is the judge of the expectation: with all other columns blanked, a column's values must not change.
        List<List<String>> whole = columnsOf(shape.sql());
        for (int i = 0; i < whole.size(); i++) {
            run("BEGIN");
            try {
                blankAllBut(Stream.concat(lineage.columns().get(i).origins().stream(), lineage.rows().stream())
                        .toList());
                assertThat(columnsOf(shape.sql()).get(i)).as(found.get(i)).isEqualTo(whole.get(i));
            } finally {
                run("ROLLBACK");
            }
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            SELECT min FROM (SUMMARIZE silver.c) | DESCRIBE or SUMMARIZE
            SELECT (SELECT y FROM (SELECT amount AS cid, cid AS y)) AS z FROM silver.o | the name cid
            SELECT q FROM (SELECT unnest(from_json(doc, '{"a":"TEXT","b":"TEXT"}')), name FROM silver.c) t(p, q) | an unnest of a computed struct, on line 1
            SELECT s.* FROM (SELECT from_json(doc, '{"a":"TEXT"}') AS s FROM silver.c) | s.*
            """)
    void whatCannotBeFollowedIsSaidAndEveryColumnIsSuspect(String sql, String why) {
        Lineage lineage = lineage(sql);
        assertThat(lineage.doubt()).contains(why);
        assertThat(lineage.columns().get(0).origins())
                .hasSize(11)
                .allMatch(
                        origin -> origin.role() == Role.UNKNOWN && origin.role().carriesValue());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "FROM silver.o WHERE\nstatus = 'due'",
                "FROM silver.o o WHERE\n'due' <> lower(o.STATUS)",
                "FROM silver.o WHERE status NOT IN ('new',\n'due')",
                "SELECT CASE status WHEN 'new' THEN 'due'\nWHEN 'due' THEN 'x' END FROM silver.o",
                "SELECT count(*) FILTER (\nstatus LIKE 'due') FROM silver.o",
                "WITH a AS (SELECT status AS s, addr FROM silver.o) FROM a WHERE addr.zip = 'due' AND\nlist_contains(['due'], s)",
                "FROM silver.o WHERE status =\nANY (['due'])",
                "WITH x(i, st) AS (SELECT id, status FROM silver.o) FROM x WHERE\nst = 'due'",
                "FROM (SELECT * RENAME (status AS st) FROM silver.o) WHERE\nst = 'due'",
                "FROM silver.o JOIN (VALUES\n('due')) v(s) ON status = s",
                "FROM silver.o WHERE status NOT LIKE 'x%' AND\nupper(status) LIKE 'D%'",
                "SELECT 1 FROM silver.o, (SELECT name AS status FROM silver.c) c WHERE c.status = 'due' AND\no.status = 'due'"
            })
    void aComparisonWithAValueIsFoundOnItsLine(String sql) {
        assertThat(lineage(sql).comparisons())
                .filteredOn(comparison -> comparison.column().overlaps(List.of("status")) && comparison.meets("due"))
                .map(Lineage.Comparison::line)
                .containsExactly(2);
    }

    @Test
    void aColumnThatIsNamedToNoEffectIsStillNeeded() {
        Lineage lineage = lineage("SELECT id FROM (SELECT * EXCLUDE (tags), lower(status) AS s FROM silver.o)");
        assertThat(lineage.named()).map(Origin::dottedPath).containsOnly("id", "tags", "status");
    }

    private static Lineage lineage(String sql) {
        return SqlLineage.of(new EngineSettings(scratch, "1GB"), sql, TABLES).lineage();
    }

    private static String line(String name, List<Origin> origins) {
        Map<Role, String> byRole = new TreeMap<>();
        origins.forEach(origin -> byRole.merge(
                origin.role(),
                " " + origin.table().name() + (origin.path().isEmpty() ? "" : "." + origin.dottedPath()),
                String::concat));
        return name + ":"
                + byRole.entrySet().stream()
                        .map(role -> " " + role.getKey().label() + role.getValue())
                        .collect(Collectors.joining(";"));
    }

    private static void blankAllBut(List<Origin> kept) throws SQLException {
        for (var table : TABLES.entrySet()) {
            String blanks = table.getValue().columns().stream()
                    .map(NestedField::name)
                    .filter(column -> kept.stream()
                            .noneMatch(origin ->
                                    origin.table().equals(table.getKey()) && origin.overlaps(List.of(column))))
                    .map(column -> column + " = NULL")
                    .collect(Collectors.joining(", "));
            if (!blanks.isEmpty()) {
                run("UPDATE " + table.getKey() + " SET " + blanks);
            }
        }
    }

    /** Each column's values, sorted. */
    private static List<List<String>> columnsOf(String sql) throws SQLException {
        try (Statement statement = duckDb.createStatement();
                ResultSet rows = statement.executeQuery(sql)) {
            List<List<String>> columns = Stream.<List<String>>generate(ArrayList::new)
                    .limit(rows.getMetaData().getColumnCount())
                    .toList();
            while (rows.next()) {
                for (int i = 0; i < columns.size(); i++) {
                    columns.get(i).add(String.valueOf(rows.getString(i + 1)));
                }
            }
            columns.forEach(column -> column.sort(null));
            assertThat(columns.get(0)).isNotEmpty();
            return columns;
        }
    }

    private static void run(String sql) throws SQLException {
        try (Statement statement = duckDb.createStatement()) {
            statement.execute(sql);
        }
    }

    private static NestedField field(int id, String name, Type type) {
        return NestedField.optional(id, name, type);
    }
}
