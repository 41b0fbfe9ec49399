package dev.assay.tables;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.core.Cancellation;
import dev.assay.core.TableName;
import dev.assay.maintenance.Cleanup;
import dev.assay.models.ModelTables;
import dev.assay.silver.TestLake;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Iceberg's own planner stands for the other engines: a file that it skips is rows that they lose. */
class BoundsTest {
    private static final TableName MODEL = TableName.parse("gold.m");

    private TestLake lake;

    @BeforeEach
    void build(@TempDir Path folder) {
        lake = new TestLake(folder);
        lake.build("gold.m", """
                SELECT range AS id,
                       CASE range WHEN 200000 THEN 'nan'::DOUBLE WHEN 200001 THEN 99 ELSE 1 END AS ratio,
                       CASE range WHEN 200000 THEN repeat('語', 90) WHEN 200001 THEN 'z' ELSE 'a' END AS note,
                       {part: ratio} AS nested,
                       CASE WHEN range < 10 THEN range END AS sparse
                FROM range(250000)
                """);
    }

    @Test
    void aRowGroupWithNoBoundsLeavesItsFileWithNone() throws IOException {
        assertThat(planned(Expressions.equal("ratio", 99.0))).isNotEmpty();
        assertThat(planned(Expressions.equal("nested.part", 99.0))).isNotEmpty();
        assertThat(planned(Expressions.isNaN("ratio"))).isNotEmpty();
        assertThat(planned(Expressions.equal("note", "z"))).isNotEmpty();
        assertThat(planned(Expressions.equal("note", "語".repeat(90)))).isNotEmpty();

        assertThat(planned(Expressions.greaterThan("id", 250_000))).isEmpty();
        assertThat(planned(Expressions.equal("sparse", 11))).isEmpty();
        assertThat(iceberg().properties()).containsEntry(TableProperties.GC_ENABLED, "false");
    }

    @Test
    void storedManifestsAreMendedWithoutANewVersion() throws IOException {
        storeAsTheFirstReleaseDid();
        assertThat(planned(Expressions.equal("ratio", 99.0))).isEmpty();
        TableVersion before = lake.lake.get(MODEL);

        new ModelTables(lake.lake, lake.engine).tidy(MODEL, Cleanup.before(Instant.EPOCH), new Cancellation());

        assertThat(planned(Expressions.equal("ratio", 99.0))).isNotEmpty();
        assertThat(planned(Expressions.greaterThan("id", 250_000))).isEmpty();
        assertThat(iceberg().properties()).containsEntry(TableProperties.GC_ENABLED, "false");
        TableVersion after = lake.lake.get(MODEL);
        assertThat(after.snapshotId()).isEqualTo(before.snapshotId());
        assertThat(after.files().data()).isEqualTo(before.files().data());
        assertThat(after.rows()).isEqualTo(250_000);
        assertThat(sequenceNumbers(after)).isEqualTo(sequenceNumbers(before));
    }

    private static List<Long> sequenceNumbers(TableVersion table) {
        return table.partitions().get(0).files().stream()
                .map(DataFile::dataSequenceNumber)
                .toList();
    }

    private void storeAsTheFirstReleaseDid() {
        Table table = iceberg();
        DataFile file = lake.lake.get(MODEL).partitions().get(0).files().get(0);
        Map<Integer, ByteBuffer> lower = new HashMap<>();
        Map<Integer, ByteBuffer> upper = new HashMap<>();
        int ratio = table.schema().findField("ratio").fieldId();
        int id = table.schema().findField("id").fieldId();
        lower.put(ratio, Conversions.toByteBuffer(Types.DoubleType.get(), 1.0));
        upper.put(ratio, Conversions.toByteBuffer(Types.DoubleType.get(), 1.0));
        lower.put(id, Conversions.toByteBuffer(Types.LongType.get(), 0L));
        upper.put(id, Conversions.toByteBuffer(Types.LongType.get(), 249_999L));
        table.newDelete().deleteFile(file).commit();
        table.newAppend()
                .appendFile(DataFiles.builder(table.spec())
                        .copy(file)
                        .withMetrics(new Metrics(file.recordCount(), null, null, null, null, lower, upper))
                        .build())
                .commit();
        table.updateProperties()
                .remove(TableProperties.GC_ENABLED)
                .remove("assay.bounds-checked")
                .commit();
    }

    private List<FileScanTask> planned(Expression filter) throws IOException {
        List<FileScanTask> files = new ArrayList<>();
        try (CloseableIterable<FileScanTask> tasks =
                iceberg().newScan().filter(filter).planFiles()) {
            tasks.forEach(files::add);
        }
        return files;
    }

    private Table iceberg() {
        return lake.iceberg(MODEL);
    }
}
