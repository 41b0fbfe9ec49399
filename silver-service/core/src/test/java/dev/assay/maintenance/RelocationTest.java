package dev.assay.maintenance;

import static dev.assay.storage.LocalFileIO.pathOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.assay.core.Cancellation;
import dev.assay.core.Folders;
import dev.assay.core.TableName;
import dev.assay.engine.Rewriter;
import dev.assay.storage.FolderStorage;
import dev.assay.tables.Catalog;
import dev.assay.tables.CatalogEntry;
import dev.assay.tables.ExpireSnapshots;
import dev.assay.tables.FaultyCatalog;
import dev.assay.tables.JointCommit;
import dev.assay.tables.Lake;
import dev.assay.tables.Relocation;
import dev.assay.tables.TableHistory;
import dev.assay.tables.TableTransaction;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RelocationTest {
    @TempDir
    Path folder;

    private Shop shop;
    private Path first;
    private Path second;

    @BeforeEach
    void loadUpdatesAndDeletes() {
        first = folder.resolve("it's a=lake");
        // With the names that a table's own folders have.
        second = folder.resolve("100% data/metadata/data/a longer path");
        shop = new Shop(folder, "history: true", "partitionBy: day", "deleteWhen: \"op = 'D'\"")
                .with("assay.snapshots-per-volume", "2");
        shop.load("1,2026-01-01,10,\n2,2026-01-01,20,\n3,2026-01-02,30,\n4,2026-01-02,40,\n");
        for (int i = 1; i <= 3; i++) {
            shop.load("1,2026-01-01,1%d,\n%d,2026-01-02,5,%s\n9,never,0,\n".formatted(i, 2 + i, i == 2 ? "D" : ""));
            shop.build();
        }
        assertThat(shop.silver().files().positionDeletes()).isNotEmpty();
        assertThat(shop.silver().property("assay.volumes")).isPresent();
    }

    @Test
    void aCopyHasEveryVersionUnderItsIdAndNeedsNothingOfTheOriginal() throws IOException {
        List<String> before = versions(shop.lake.lake, shop.tables());
        List<CatalogEntry> moved = relocate(shop.catalog(), first, second);
        Folders.deleteTree(first);

        Lake lake = open(moved, second);
        assertThat(versions(lake, tablesOf(moved))).isEqualTo(before);
        assertWhole(lake, moved);
    }

    @Test
    void aMoveThatIsCutShortIsFinishedWhereverTheLakeIsByThen() throws IOException {
        List<String> before = versions(shop.lake.lake, shop.tables());
        List<CatalogEntry> catalog = shop.catalog();
        Path between = Files.move(first, folder.resolve("between"));
        AtomicInteger files = new AtomicInteger();
        Relocation.Deletes real = Rewriter.relocating(shop.lake.engine);
        Relocation cutShort = new Relocation(
                between,
                new FolderStorage(between),
                (file, schema, rows, table, into) -> {
                    if (files.incrementAndGet() == 6) {
                        throw new IllegalStateException("the power is cut");
                    }
                    return real.relocate(file, schema, rows, table, into);
                },
                folder);
        assertThatThrownBy(() -> cutShort.relocate(catalog)).hasMessage("the power is cut");

        Folders.create(second.getParent());
        Files.move(between, second);
        List<CatalogEntry> moved = relocate(catalog, second, second);
        assertThat(relocate(moved, second, second)).isEqualTo(moved);
        Lake lake = open(moved, second);
        assertThat(versions(lake, tablesOf(moved))).isEqualTo(before);
        assertWhole(lake, moved);
    }

    @Test
    void aFollowersCommitThatWasStillToComeMovesToo() throws IOException {
        TableName quarantine = shop.lake.major.quarantine();
        long rejected = shop.lake.lake.get(quarantine).rows();
        shop.lake.catalog.atNextCommit(quarantine.toString(), commit -> {
            throw new IllegalStateException("killed");
        });
        assertThatThrownBy(() -> shop.load("7,2026-01-03,7,\n8,never,0,\n")).hasMessageContaining("killed");
        List<CatalogEntry> moved = relocate(shop.catalog(), first, second);
        Folders.deleteTree(first);

        Lake lake = open(moved, second);
        assertThat(lake.get(quarantine).rows()).isEqualTo(rejected);
        try (TableTransaction silver = lake.begin(shop.lake.major.silver())) {
            new JointCommit(lake, silver);
        }
        assertThat(shop.rows(lake.get(quarantine))).hasSize((int) rejected + 1);
    }

    @Test
    void damageStaysWithItsFileAndStopsNothing() throws IOException {
        List<CatalogEntry> catalog = shop.catalog();
        List<String> others = versions(shop.lake.lake, List.of(Shop.BRONZE, Shop.DAILY));
        Files.delete(pathOf(shop.silver().files().data().get(0)));
        Files.writeString(pathOf(shop.silver().files().positionDeletes().get(0)), "not Parquet");
        Files.writeString(pathOf(shop.lake.lake.get(Shop.TOTAL).metadataLocation()), "{");

        Lake lake = open(relocate(catalog, first, second), second);
        Folders.deleteTree(first);
        assertThat(versions(lake, List.of(Shop.BRONZE, Shop.DAILY))).isEqualTo(others);
        assertThatThrownBy(() -> check(lake, List.of(shop.lake.major.silver())))
                .hasMessageContaining("silver.t_v1")
                .hasMessageContaining(second.toString());
    }

    private List<CatalogEntry> relocate(List<CatalogEntry> catalog, Path from, Path to) throws IOException {
        return new Relocation(from, new FolderStorage(to), Rewriter.relocating(shop.lake.engine), folder)
                .relocate(catalog);
    }

    private static Lake open(List<CatalogEntry> entries, Path root) {
        FaultyCatalog catalog = new FaultyCatalog();
        entries.forEach(entry -> catalog.move(new Catalog.Move(entry.table(), null, entry.metadataFile())));
        return new Lake(catalog, new FolderStorage(root));
    }

    private static List<TableName> tablesOf(List<CatalogEntry> catalog) {
        return catalog.stream().map(CatalogEntry::table).toList();
    }

    /** Sizes are as the manifests say, and the sweep takes no file that a version needs. */
    private void assertWhole(Lake lake, List<CatalogEntry> catalog) {
        List<String> before = versions(lake, tablesOf(catalog));
        for (TableName table : tablesOf(catalog)) {
            assertThat(lake.get(table).metadataLocation()).startsWith("file://" + second + "/");
            try (TableTransaction transaction = lake.begin(table)) {
                ExpireSnapshots sweep = ExpireSnapshots.replacedBefore(transaction, Instant.EPOCH);
                transaction.publishShape();
                sweep.finish();
            }
        }
        check(lake, tablesOf(catalog));
        assertThat(versions(lake, tablesOf(catalog))).isEqualTo(before);
    }

    private void check(Lake lake, List<TableName> tables) {
        new FileCheck(lake, shop.lake.engine, new Cancellation()).requireWhole(tables);
    }

    private List<String> versions(Lake lake, List<TableName> tables) {
        List<String> all = new ArrayList<>();
        for (TableName table : tables) {
            TableHistory history = new TableHistory(lake.get(table));
            history.versions()
                    .forEach(version ->
                            all.add(table + " " + version + " " + shop.rows(history.version(version.version()))));
        }
        return all;
    }
}
