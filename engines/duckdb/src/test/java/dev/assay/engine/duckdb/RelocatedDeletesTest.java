package dev.assay.engine.duckdb;

import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.core.Cancellation;
import dev.assay.core.TableName;
import dev.assay.engine.EngineSettings;
import dev.assay.engine.Rewriter;
import dev.assay.storage.FolderStorage;
import dev.assay.storage.LocalFileIO;
import dev.assay.tables.CatalogEntry;
import dev.assay.tables.Lake;
import dev.assay.tables.Relocation;
import dev.assay.tables.TableTransaction;
import dev.assay.tables.TableVersion;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RelocatedDeletesTest {
    private static final TableName TABLE = TableName.parse("gold.t");
    private static final Schema SCHEMA = new Schema(
            optional(1, "id", Types.BinaryType.get()),
            optional(2, "an amount", Types.DecimalType.of(38, 3)),
            optional(3, "at", Types.TimestampType.withZone()),
            optional(4, "time", Types.TimeType.get()),
            optional(5, "tags", Types.ListType.ofOptional(7, Types.StringType.get())),
            optional(6, "counts", Types.MapType.ofOptional(8, 9, Types.StringType.get(), Types.LongType.get())));
    private static final String ROW = """
            {id: 'seven'::BLOB, "an amount": 1.005, "at": timestamptz '2026-01-01 10:00:00Z',
             "time": time '10:00:01', tags: ['a', NULL], counts: MAP {'k': 1}}""";

    @Test
    void theyKeepTheRowsThatIncrementalBuildsReadUnderTheirFieldIds(@TempDir Path folder) throws IOException {
        EngineSettings settings = new EngineSettings(folder, "256MB");
        Lake lake = Lake.temporary(folder.resolve("first"));
        try (Session session = Session.open(settings, new Cancellation())) {
            try (TableTransaction rows = lake.begin(TABLE)) {
                rows.reshape(SCHEMA);
                Staging.rows(session, rows, "(SELECT unnest(" + ROW + ") FROM range(2))");
                rows.publish(Map.of());
            }
            try (TableTransaction deletes = lake.begin(TABLE)) {
                Staging.deletes(
                        session, deletes, "(SELECT 0 AS _file, 1::BIGINT AS _position, " + ROW + " AS _values)", true);
                deletes.publish(Map.of());
            }
            TableVersion table = lake.get(TABLE);
            new Relocation(
                            folder.resolve("first"),
                            new FolderStorage(folder.resolve("second")),
                            Rewriter.relocating(new DuckDbEngine(settings)),
                            folder)
                    .relocate(List.of(new CatalogEntry("assay", TABLE, table.metadataLocation())));

            String before =
                    LocalFileIO.pathOf(table.files().positionDeletes().get(0)).toString();
            assertThat(described(session, before.replace("/first/", "/second/")))
                    .anyMatch(line -> line.contains("/second/gold/t/data/") && line.contains("1.005"))
                    .isEqualTo(described(session, before).stream()
                            .map(line -> line.replace("/first/", "/second/"))
                            .toList());
        }
    }

    private static List<String> described(Session session, String file) {
        return session.list("""
                SELECT x::VARCHAR FROM read_parquet(%1$s) x
                UNION ALL SELECT concat_ws(' ', name, field_id, type, logical_type) FROM parquet_schema(%1$s) ORDER BY 1
                """.formatted(Sql.text(file)), row -> row.getString(1));
    }
}
