package dev.assay.engine.duckdb;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.core.Cancellation;
import dev.assay.engine.EngineSettings;
import dev.assay.tables.PlannedFiles;
import java.nio.file.Path;
import java.util.List;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A table that is one large file, beside which an empty one is read. */
class ParquetSqlTest {
    private static final long ROWS = 500_000;
    private static final NestedField NOISE = NestedField.optional(1, "noise", Types.LongType.get());
    private static final Schema SCHEMA = new Schema(NOISE);

    @TempDir
    Path folder;

    private PlannedFiles table;

    @BeforeEach
    void write() {
        try (Session session = open()) {
            session.run(ParquetSql.write(
                    "(SELECT hash(range) >> 1 AS noise FROM range(" + ROWS + "))", SCHEMA, folder.resolve("table")));
        }
        table = new PlannedFiles(
                SCHEMA, List.of(folder.resolve("table/data_0.parquet").toString()), List.of());
    }

    @Test
    void eachRowIsReadOnceAndAtItsPosition() {
        try (Session session = open()) {
            String scan = ParquetSql.scanWithPositions(session, table);
            String column = ParquetSql.column(session, table, NOISE);
            session.confine(List.of());

            assertThat(List.of(scan, column)).allMatch(sql -> sql.contains("empty.parquet"));
            assertThat(session.count("SELECT count(*) FROM " + column)).isEqualTo(ROWS);
            assertThat(session.count("SELECT count(*) FROM " + scan)).isEqualTo(ROWS);
            assertThat(session.count(
                            "SELECT count(*) FROM " + scan + " WHERE _file = 0 AND noise = hash(_position) >> 1"))
                    .isEqualTo(ROWS);
        }
    }

    @Test
    void aSessionThatIsConfinedAlreadyReadsItAlone() {
        try (Session session = open()) {
            session.paths(table.data());
            session.confine(List.of());

            assertThat(session.count("SELECT count(*) FROM " + ParquetSql.scan(session, table)))
                    .isEqualTo(ROWS);
        }
    }

    private Session open() {
        return Session.open(new EngineSettings(folder.resolve("scratch"), "1GB"), new Cancellation());
    }
}
