package dev.assay.maintenance;

import static dev.assay.storage.LocalFileIO.pathOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.assay.api.batches.BronzeBatch;
import dev.assay.api.batches.ModelOutcome;
import dev.assay.api.batches.Recomputed;
import dev.assay.api.maintenance.Compacted;
import dev.assay.api.maintenance.Tidied;
import dev.assay.api.query.PublishedVersion;
import dev.assay.core.Folders;
import dev.assay.ingest.bronze.BronzeTables;
import dev.assay.tables.PlannedFiles;
import dev.assay.tables.PublishedMetadata;
import dev.assay.tables.Stamp;
import dev.assay.tables.TableHistory;
import dev.assay.tables.TableVersion;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.expressions.Expressions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CompactionTest {
    @TempDir
    Path folder;

    private static void loadThrice(Shop shop) {
        shop.load("1,2026-05-01,1,\n2,2026-05-01,2,\n3,2026-05-02,3,\nbad,,,\n");
        shop.load("2,2026-05-02,20,\nworse,,,\n");
        shop.load("3,2026-05-02,30,\n4,2026-05-01,4,\n");
    }

    private static TableMetadata metadataOf(TableVersion table) throws IOException {
        return TableMetadataParser.fromJson(Files.readString(pathOf(table.metadataLocation())));
    }

    @Test
    void aCompactionIsNoNewVersionAndDoesWhatItsDryRunSaid() throws IOException {
        Shop shop = new Shop(folder, "partitionBy: day", "history: true");
        loadThrice(shop);
        shop.build();
        TableVersion before = shop.silver();
        List<PublishedVersion> versions = new TableHistory(before).versions();

        List<Tidied> expected = shop.maintain(Instant.EPOCH, true);
        assertThat(shop.silver().metadataLocation()).isEqualTo(before.metadataLocation());
        assertThat(shop.maintain(Instant.EPOCH, false)).isEqualTo(expected);
        assertThat(expected.get(0).compacted()).isEqualTo(new Compacted(7, 2, 3));

        TableVersion after = shop.silver();
        assertThat(after.files().data()).hasSize(2);
        assertThat(after.files().positionDeletes()).isEmpty();
        assertThat(shop.rows(after)).isEqualTo(shop.rows(before)).hasSize(4);
        assertThat(metadataOf(after).currentSnapshot().operation()).isEqualTo("replace");
        assertThat(PublishedMetadata.of(after, true).path("snapshots")).hasSize(4);
        assertThat(new TableHistory(after).versions()).isEqualTo(versions);
        assertThat(shop.build()).allMatch(outcome -> outcome.status() == ModelOutcome.Status.CURRENT);
        assertThat(shop.maintain(Instant.EPOCH, false)).allMatch(Tidied::changesNothing);

        shop.maintain(Shop.tomorrow(), false);
        assertThat(metadataOf(shop.silver()).snapshots()).hasSize(1);
        assertThat(new TableHistory(shop.silver()).versions()).isEqualTo(versions.subList(0, 1));
        assertThat(new TableHistory(shop.silver())
                        .asOf(versions.get(0).publishedAt())
                        .rows())
                .isEqualTo(4);
        assertThat(shop.lake.lake.get(Shop.BRONZE).ofBatch(3, Stamp.IDEMPOTENCY_KEY))
                .contains("key-3");
    }

    @Test
    void anIncrementalModelSeesTheChangesOnBothSidesOfACompactionAndNoOthers() {
        Shop shop = new Shop(folder);
        loadThrice(shop);
        shop.build();
        shop.load("5,2026-05-05,5,\n");
        shop.maintain(Instant.EPOCH, false);
        shop.load("1,2026-05-06,1,\n");

        assertThat(shop.lake.build(shop.models.get(0)).recomputed())
                .isEqualTo(Recomputed.of(3, 1, List.of("day=2026-05-01", "day=2026-05-05", "day=2026-05-06")));
        assertThat(shop.lake.rows("FROM gold.daily ORDER BY day"))
                .containsExactly("2026-05-01|4", "2026-05-02|50", "2026-05-05|5", "2026-05-06|1");
    }

    @Test
    void aReaderThatPlannedBeforeACompactionFinishesThoughNoOldVersionIsKept() {
        Shop shop = new Shop(folder);
        loadThrice(shop);
        PlannedFiles planned = shop.silver().files();
        shop.maintain(Instant.now(), false);
        shop.maintain(Instant.now(), false);
        assertThat(shop.silver().files().data()).doesNotContainAnyElementsOf(planned.data());
        assertThat(shop.rows(planned)).hasSize(4);

        shop.maintain(Shop.tomorrow(), false);
        assertThat(planned.data()).noneMatch(file -> Files.exists(pathOf(file)));
    }

    @Test
    void aLargeFileStaysUntilItHasLostATwentiethOfItsRows() {
        Shop shop = new Shop(folder).with(CompactionPlanner.TARGET_BYTES, "20000");
        Random random = new Random(1);
        shop.load(IntStream.range(0, 3000)
                .mapToObj(id -> id + ",2026-05-01," + random.nextLong() + ",\n")
                .collect(Collectors.joining()));
        String large = shop.silver().files().data().get(0);
        shop.load("1,,1,\n2,,2,\n");
        shop.load("2,,3,\n3,,3,\n");
        List<String> rows = shop.rows(shop.silver());

        shop.maintain(Instant.EPOCH, false);
        assertThat(shop.silver().files().data()).hasSize(2).contains(large);
        assertThat(shop.silver().files().positionDeletes()).hasSize(1);
        assertThat(shop.rows(shop.silver())).isEqualTo(rows);

        shop.load(IntStream.range(100, 250).mapToObj(id -> id + ",,0,\n").collect(Collectors.joining()));
        shop.maintain(Instant.EPOCH, false);
        assertThat(shop.silver().files().data()).doesNotContain(large);
        assertThat(shop.silver().files().positionDeletes()).isEmpty();
        assertThat(shop.rows(shop.silver())).hasSize(3000);
    }

    @Test
    void filesAndSnapshotsDoNotAddUpAndEveryVersionCanStillBeRead() throws IOException {
        Shop shop = new Shop(folder).hasty();
        BronzeTables.Landed first =
                shop.lake.landed(List.of((Shop.HEADER + "0,,0,\n").getBytes(StandardCharsets.UTF_8)));
        BronzeBatch appended = shop.lake.append(first);
        shop.lake.promote(appended);
        for (int batch = 2; batch <= 10; batch++) {
            shop.load("0,," + batch + ",\n" + batch + ",,0,\n");
        }
        for (TableVersion table : List.of(shop.silver(), shop.lake.lake.get(Shop.BRONZE))) {
            assertThat(table.files().data()).hasSizeLessThan(5);
            assertThat(metadataOf(table).snapshots()).hasSizeLessThan(4);
        }
        assertThat(shop.lake.append(first)).isEqualTo(appended);
        List<PublishedVersion> versions = new TableHistory(shop.silver()).versions();
        assertThat(versions)
                .extracting(PublishedVersion::version)
                .containsExactly(10L, 9L, 8L, 7L, 6L, 5L, 4L, 3L, 2L, 1L);

        assertThat(shop.maintain(versions.get(6).publishedAt(), false).get(0).versions())
                .isEqualTo(3);
        TableHistory history = new TableHistory(shop.silver());
        assertThat(history.versions()).isEqualTo(versions.subList(0, 7));
        for (PublishedVersion version : history.versions()) {
            TableVersion then = history.asOf(version.publishedAt());
            assertThat(shop.rows(then)).hasSize((int) version.version());
            assertThat(new TableHistory(then).versions()).isEqualTo(versions.subList(versions.indexOf(version), 7));
        }

        shop.maintain(Shop.tomorrow(), false);
        assertThat(Folders.children(pathOf(shop.silver().metadataLocation()).getParent()))
                .noneMatch(file -> file.getFileName().toString().startsWith("versions-"));
        assertThatThrownBy(() -> shop.lake.append(first)).hasMessageContaining("already");
        assertThat(shop.lake.rows("SELECT count(*) FROM bronze.t")).containsExactly("19");
    }

    @Test
    void aFoldThatFailsLeavesItsLoadPublished() {
        Shop shop = new Shop(folder).hasty();
        loadThrice(shop);
        shop.lake.catalog.atNextCommit("silver.t_v1", load -> {
            load.run();
            shop.lake.catalog.atNextCommit("silver.t_v1", fold -> {
                throw new IllegalStateException("crash");
            });
        });
        assertThat(shop.load("5,,5,\n").rows().inserted()).isOne();
        assertThat(shop.lake.catalog.faultsFired()).isEqualTo(2);

        shop.load("6,,6,\n");
        assertThat(shop.silver().files().data()).hasSize(1);
        assertThat(shop.rows(shop.silver())).hasSize(6);
    }

    @Test
    void aBranchGoesWithItsSnapshotAndMainStays() {
        Shop shop = new Shop(folder);
        shop.load("1,,1,\n");
        Table table = shop.lake.iceberg(shop.lake.major.silver());
        table.newDelete()
                .deleteFromRowFilter(Expressions.alwaysTrue())
                .toBranch("left")
                .commit();

        assertThat(shop.maintain(Instant.EPOCH, false).get(0).branches()).isZero();
        assertThat(shop.maintain(Shop.tomorrow(), false).get(0).branches()).isOne();
        table.refresh();
        assertThat(table.refs()).containsOnlyKeys("main");
        assertThat(table.snapshots()).hasSize(1);
        assertThat(shop.rows(shop.silver())).hasSize(1);
    }
}
