package dev.assay.tables;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.core.TableName;
import dev.assay.silver.TestLake;
import java.nio.file.Path;
import java.util.List;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PublishedMetadataTest {
    private static final TableName SILVER = TableName.parse("silver.t_v1");

    private TestLake lake;

    @BeforeEach
    void loadTwice(@TempDir Path folder) {
        lake = new TestLake(folder).lenient("name: id, logicalType: integer");
        lake.load("id\n1\nrejected-cell\n");
        lake.load("id\n2\n");
    }

    private TableMetadata offered(boolean withHistory) {
        return TableMetadataParser.fromJson(
                PublishedMetadata.of(lake.lake.get(SILVER), withHistory).toString());
    }

    @Test
    void aBranchAndAStagedSnapshotAreLeftOut() {
        List<Snapshot> published = lake.lake.get(SILVER).metadata().snapshots();
        Table table = lake.iceberg(SILVER);
        table.newDelete()
                .deleteFromRowFilter(org.apache.iceberg.expressions.Expressions.alwaysTrue())
                .toBranch("attempt")
                .commit();
        table.newAppend().stageOnly().commit();
        assertThat(lake.lake.get(SILVER).metadata().snapshots()).hasSize(published.size() + 2);

        TableMetadata offered = offered(true);
        assertThat(offered.refs()).containsOnlyKeys("main");
        assertThat(offered.snapshots()).isEqualTo(published);
        assertThat(offered.previousFiles()).isEmpty();
        assertThat(offered(false).snapshots()).containsExactly(published.get(published.size() - 1));
    }

    @Test
    void assaysRecordsAreLeftOutSinceTheyQuoteRejectedRows() {
        assertThat(TableMetadataParser.toJson(lake.lake.get(SILVER).metadata())).contains("rejected-cell");

        TableMetadata offered = offered(true);
        assertThat(TableMetadataParser.toJson(offered)).doesNotContain("rejected-cell", "assay.last-change");
        assertThat(offered.currentSnapshot().summary())
                .containsEntry("assay.batch-id", "2")
                .containsEntry("assay.contract-version", "1.0.0")
                .containsEntry("total-records", "2");
    }
}
