package dev.assay.tables;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.api.batches.ModelOutcome;
import dev.assay.api.batches.ModelOutcome.Status;
import dev.assay.core.Cancellation;
import dev.assay.core.TableName;
import dev.assay.engine.duckdb.UserSql;
import dev.assay.silver.Order;
import dev.assay.silver.TestLake;
import dev.assay.storage.LocalFileIO;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.StaticTableOperations;
import org.apache.iceberg.expressions.Literal;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.transforms.Transform;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.NestedField;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PartitioningTest {
    private static final String[] COLUMNS = {
        "name: id, logicalType: integer, primaryKey: true",
        "name: day, logicalType: date",
        "name: note, logicalType: string"
    };
    private static final String AWKWARD_VALUES = """
            SELECT n::BIGINT AS n, (n % 1000)::INTEGER AS small, s, d::DATE AS d, t::TIMESTAMP AS t,
                   t::TIMESTAMPTZ AS z, m::DECIMAL(9,2) AS m, n > 0 AS b, 7 AS rowid, 8 AS k0
            FROM (VALUES (0, '', '1970-01-01', '1970-01-01 00:00:00', 0),
                         (-1, 'NULL', '1969-12-31', '1969-12-31 23:59:59.999999', -0.5),
                         (-10, 'é👩x/../''', '0001-01-01', '1900-03-01 01:00:00', 0.05),
                         (19, 'infinite', '2024-02-29', '2024-02-29 23:00:00', 1234567.89),
                         (9223372036854775807, repeat('long', 100), '9999-12-31', '2026-01-01 00:59:59', -14.2),
                         (-9223372036854775808, 'a' || chr(0) || 'b', '2026-12-31', '1969-12-31 23:00:00', 14.2),
                         (NULL, NULL, NULL, NULL, NULL)) v(n, s, d, t, m)""";

    @TempDir
    Path folder;

    private TestLake lake;

    @BeforeEach
    void makeLake() {
        lake = new TestLake(folder);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "[n, small, s, d, t, z, m, b]",
                "[year(d), year(t), year(z), truncate(10, n), truncate(7, small), truncate(2, s)]",
                "[month(d), month(t), month(z)]",
                "[day(d), day(t), day(z)]",
                "[hour(t), hour(z)]",
                "[bucket(997, n), bucket(997, small), bucket(997, s), bucket(997, d), bucket(997, z), bucket(997, m)]"
            })
    void eachRowIsInThePartitionThatIcebergComputesForIt(String partitionBy) throws IOException {
        ModelOutcome outcome = lake.build(
                lake.model(
                        "gold.m",
                        AWKWARD_VALUES,
                        "partitionBy: " + partitionBy,
                        "n: long, small: int, s: text, d: date, t: timestamp_ntz, z: timestamp, m: {type: decimal, precision: 9, scale: 2}, b: boolean"));
        assertThat(outcome.reason()).isNull();
        assertThat(lake.rows("FROM gold.m")).containsExactlyInAnyOrderElementsOf(lake.rows(AWKWARD_VALUES));
        assertReadsAsIcebergPlansIt("gold.m");
    }

    @Test
    void updatesMoveRowsBetweenPartitionsAndANewVersionRewritesThem() throws IOException {
        lake.contract("1.0.0", List.of("partitionBy: [day]", "history: true"), COLUMNS);
        lake.load("id,day,note\n1,2026-05-01,a\n2,2026-05-01,b\n3,2026-05-02,c\n4,,d\n");
        lake.load("id,day,note\n1,2026-05-02,a\n3,,c\n4,2026-06-01,d\n");
        lake.load("id,day,note\n2,2026-05-01,B\n1,2026-05-02,A\n");
        List<String> expected = List.of("1|2026-05-02|A", "2|2026-05-01|B", "3|NULL|c", "4|2026-06-01|d");
        assertThat(lake.rows("SELECT id, day, note FROM silver.t_v1 ORDER BY id"))
                .isEqualTo(expected);
        assertThat(table("silver.t_v1").partitions()).hasSize(4);
        assertReadsAsIcebergPlansIt("silver.t_v1");
        assertReadsAsIcebergPlansIt("silver.t_history_v1");

        int minor = 0;
        for (String partitionBy : List.of("[month(day)]", "[]", "[day]")) {
            lake.contract("1." + ++minor + ".0", List.of("partitionBy: " + partitionBy, "history: true"), COLUMNS);
            assertThat(lake.silver().conform(lake.major, Order.plain("apply"))).isPresent();
            lake.load("id,day,note\n3,2027-01-01,c\n");
            lake.load("id,day,note\n3,,c\n");
            assertThat(table("silver.t_v1").partitioning().terms()).hasToString(partitionBy);
            assertThat(lake.rows("SELECT id, day, note FROM silver.t_v1 ORDER BY id"))
                    .isEqualTo(expected);
            assertReadsAsIcebergPlansIt("silver.t_v1");
        }
    }

    @Test
    void aPartitionColumnMayChangeItsTypeOrGoAndOldVersionsStayReadable() throws IOException {
        lake.build(lake.model("gold.m", "SELECT DATE '2026-05-01' AS p", "partitionBy: p", "p: date"));
        assertThat(lake.build(lake.model("gold.m", "SELECT 'x' AS p", "partitionBy: p", "p: text"))
                        .reason())
                .isNull();
        assertThat(lake.build(lake.model("gold.m", "SELECT 'x' AS p", "partitionBy: []", "p: text"))
                        .status())
                .isEqualTo(Status.BUILT);
        assertThat(lake.build(lake.model("gold.m", "SELECT 2 AS q", "partitionBy: q", "q: int"))
                        .reason())
                .isNull();
        assertThat(lake.build("gold.m", "SELECT 3 AS r").reason()).isNull();
        assertReadsAsIcebergPlansIt("gold.m");
        TableHistory history = new TableHistory(table("gold.m"));
        assertThat(rows(history.version(1).files(), "*")).containsExactly(List.of("2026-05-01"));
        assertThat(rows(history.version(4).files(), "*")).containsExactly(List.of("2"));
    }

    @Test
    void whatCannotBePartitionedFailsWithItsReason() {
        assertThat(lake.build(lake.model("gold.m", "SELECT DATE 'infinity' AS p", "partitionBy: year(p)", "p: date"))
                        .reason())
                .contains("p is infinity");

        assertThat(lake.build(lake.model("gold.m", "FROM range(10001) t(p)", "partitionBy: p", "p: long"))
                        .reason())
                .contains("over 10001 partitions", "bucket(16, c)");
        assertThat(lake.lake.find(TableName.parse("gold.m"))).isEmpty();
    }

    /** Assay's own reader applies every delete to every file; others take only those that Iceberg plans for it. */
    private void assertReadsAsIcebergPlansIt(String name) throws IOException {
        TableVersion table = table(name);
        BaseTable iceberg = new BaseTable(new StaticTableOperations(table.metadata(), new LocalFileIO()), name);
        long live = 0;
        try (CloseableIterable<FileScanTask> tasks = iceberg.newScan().planFiles()) {
            for (FileScanTask task : tasks) {
                PlannedFiles file = new PlannedFiles(
                        table.schema(),
                        List.of(task.file().location()),
                        task.deletes().stream().map(ContentFile::location).toList());
                List<PartitionField> fields = task.spec().fields();
                List<NestedField> sources = fields.stream()
                        .map(field -> table.schema().findField(field.sourceId()))
                        .toList();
                assertThat(task.spec().specId()).isEqualTo(iceberg.spec().specId());
                for (List<String> row : rows(
                        file,
                        sources.stream().map(source -> source.name() + ", ").collect(Collectors.joining()) + "1")) {
                    live++;
                    for (int i = 0; i < fields.size(); i++) {
                        assertThat(Objects.toString(task.partition().get(i, Object.class)))
                                .as(fields.get(i).name())
                                .isEqualTo(Objects.toString(transformed(
                                        fields.get(i).transform(),
                                        sources.get(i).type(),
                                        row.get(i))));
                    }
                }
            }
        }
        assertThat(live).isPositive().isEqualTo(table.rows());
    }

    @SuppressWarnings("unchecked")
    private static <S> Object transformed(Transform<S, ?> transform, Type type, String text) {
        if (text == null) {
            return null;
        }
        Object value = switch (type.typeId()) {
            case STRING -> text;
            case BOOLEAN -> Boolean.valueOf(text);
            case INTEGER -> Integer.valueOf(text);
            case LONG -> Long.valueOf(text);
            default ->
                Literal.of(text.replace(' ', 'T').replace("+00", "Z")).to(type).value();
        };
        return transform.bind(type).apply((S) value);
    }

    private List<List<String>> rows(PlannedFiles files, String columns) {
        List<List<String>> rows = new ArrayList<>();
        try (UserSql select = UserSql.bind(
                lake.settings,
                new Cancellation(),
                "SELECT " + columns + " FROM gold.f",
                Map.of(TableName.parse("gold.f"), files))) {
            select.forEachRow(rows::add);
        }
        return rows;
    }

    private TableVersion table(String name) {
        return lake.lake.get(TableName.parse(name));
    }
}
