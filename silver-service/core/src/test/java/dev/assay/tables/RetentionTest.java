package dev.assay.tables;

import static dev.assay.storage.LocalFileIO.pathOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.assay.api.maintenance.Tidied;
import dev.assay.core.Cancellation;
import dev.assay.core.Folders;
import dev.assay.core.TableName;
import dev.assay.maintenance.Cleanup;
import dev.assay.silver.Order;
import dev.assay.silver.TestLake;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RetentionTest {
    private static final TableName BRONZE = TableName.bronze("t");

    @TempDir
    Path folder;

    private TestLake lake;

    @BeforeEach
    void loadTwice() {
        lake = new TestLake(folder)
                .lenient("name: id, logicalType: integer, primaryKey: true", "name: n, logicalType: integer");
        lake.load("id,n\n1,1\n2,1\nx,1\n");
        lake.load("id,n\n2,1\n3,2\n");
    }

    private List<Tidied> tidy(Instant replacedBefore, boolean dryRun) {
        return lake.silver().tidy(lake.major, new Cleanup(layer -> replacedBefore, dryRun), Order.plain("maintain"));
    }

    @Test
    void aVersionStaysWhileTimeTravelWouldReadItAndStrayFilesGo() {
        Instant whileTheSecondWasCurrent =
                lake.lake.get(lake.major.silver()).publishedAt().orElseThrow();
        lake.silver().rebuild(lake.major, Order.plain("rebuild"));
        lake.catalog.atNextCommit("silver.t_v1", commit -> {
            throw new IllegalStateException("crash");
        });
        assertThatThrownBy(() -> lake.load("id,n\n9,9\n")).hasMessage("crash");

        List<Tidied> expected = tidy(whileTheSecondWasCurrent, true);
        assertThat(tidy(whileTheSecondWasCurrent, false)).isEqualTo(expected);
        assertThat(expected.get(0).versions()).isOne();
        assertThat(new TableHistory(lake.lake.get(lake.major.silver()))
                        .asOf(whileTheSecondWasCurrent)
                        .files()
                        .data())
                .hasSize(2)
                .allMatch(file -> Files.exists(pathOf(file)));

        tidy(Instant.now().plusSeconds(1), false);
        assertThat(Folders.children(folder.resolve("it's a=lake/silver/t_v1/data")))
                .hasSize(1);
        assertThat(lake.rows("SELECT id FROM silver.t_v1 ORDER BY id")).containsExactly("1", "2", "3");
        assertThat(lake.load("id,n\n3,3\n").rows().updated()).isOne();
    }

    @Test
    void aLoadThatIsOvertakenByTheUpkeepLosesItsFilesAndStartsAgain() {
        lake.catalog.atNextCommit("silver.t_v1", commit -> {
            assertThat(tidy(Instant.EPOCH, false).get(0).files()).isPositive();
            commit.run();
        });
        lake.load("id,n\n4,4\nx,4\n");
        assertThat(lake.rows("SELECT count(*), (SELECT count(*) FROM quarantine.t_v1) FROM silver.t_v1"))
                .containsExactly("4|2");
    }

    @Test
    void expiredBatchesLeaveEveryTableAndAShortRebuildIsRefused() {
        assertThat(lake.bronze()
                        .tidy(BRONZE, 1, new Cleanup(layer -> Instant.EPOCH, true), new Cancellation())
                        .rows())
                .isEqualTo(3);
        assertThat(lake.rows("FROM bronze.t")).hasSize(5);
        lake.bronze().tidy(BRONZE, 1, Cleanup.before(Instant.EPOCH), new Cancellation());
        assertThat(lake.rows("FROM bronze.t")).hasSize(2);
        assertThatThrownBy(() -> lake.silver().rebuild(lake.major, Order.plain("rebuild")))
                .hasMessageContaining("bronze no longer has");

        lake.silver().expire(lake.major, 1, Order.plain("maintain"));
        lake.silver().rebuild(lake.major, Order.plain("rebuild"));
        assertThat(lake.rows("SELECT id, _batch_id FROM silver.t_v1 ORDER BY id"))
                .containsExactly("2|2", "3|2");
        assertThat(lake.rows("FROM quarantine.t_v1")).isEmpty();
    }
}
