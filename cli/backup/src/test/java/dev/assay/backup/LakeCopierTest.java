package dev.assay.backup;

import static dev.assay.storage.LocalFileIO.pathOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.assay.backup.DatabaseSnapshot.Original;
import dev.assay.core.Zone;
import dev.assay.maintenance.Shop;
import dev.assay.storage.FolderStorage;
import dev.assay.storage.Storage;
import dev.assay.tables.CatalogEntry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LakeCopierTest {
    @TempDir
    Path temporary;

    private Shop shop;
    private Storage lake;
    private BackupFolder folder;

    @BeforeEach
    void load() throws IOException {
        shop = new Shop(temporary).hasty();
        lake = new FolderStorage(temporary.resolve("it's a=lake"));
        folder = BackupFolder.forWriting(temporary.resolve("backup"));
        for (int i = 1; i <= 3; i++) {
            shop.load("1,2026-01-01,%d,\n%d,2026-01-02,5,\n".formatted(i, i + 1));
            shop.build();
        }
    }

    @AfterEach
    void close() throws IOException {
        folder.close();
    }

    @Test
    void aSnapshotWhoseFilesHaveSinceGoneIsNotKept() {
        List<CatalogEntry> stale = shop.catalog();
        shop.load("1,2026-01-01,9,\n");
        shop.build();
        shop.maintain(Shop.tomorrow(), false);

        LakeCopier copier = new LakeCopier(lake, folder, List.of());
        assertThat(copier.copy(stale, List.of())).isEmpty();
        assertThat(copier.copy(shop.catalog(), List.of()).orElseThrow().lost()).isEmpty();
    }

    @Test
    void theSecondTimeOnlyWhatIsNewIsCopied() {
        List<Contents.Item> first = copy(List.of()).tables();
        shop.load("7,2026-01-01,9,\n");

        LakeCopier copier = new LakeCopier(lake, folder, first);
        List<Contents.Item> second =
                copier.copy(shop.catalog(), List.of()).orElseThrow().tables();
        assertThat(second.stream().filter(copier::hasCopied))
                .isNotEmpty()
                .doesNotContainAnyElementsOf(first)
                .noneMatch(item -> item.file().startsWith("lake/gold"));
    }

    @Test
    void aLostFileIsNamedUnlessAnEarlierBackupHasIt() throws IOException {
        List<Contents.Item> whole = copy(List.of()).tables();
        Files.delete(pathOf(shop.lake.lake.get(Shop.SHARES).files().data().get(0)));

        assertThat(copy(whole)).isEqualTo(new LakeCopier.Copy(whole, List.of(), Set.of()));
        assertThat(copy(List.of()).lost()).containsExactly(Shop.SHARES);
    }

    @Test
    void lostMetadataFailsTheBackupRatherThanEmptyIt() throws IOException {
        List<CatalogEntry> catalog = shop.catalog();
        String file = shop.lake.lake.get(Shop.SHARES).metadataLocation();
        Files.delete(pathOf(file));

        LakeCopier copier = new LakeCopier(lake, folder, List.of());
        assertThat(copier.copy(catalog, List.of())).isEmpty();
        assertThatThrownBy(() -> copier.copy(catalog, List.of())).hasMessageContaining(file + " is missing");
    }

    @Test
    void anOriginalIsKeptInTheFormThatItsSnapshotCanOpen() {
        List<Original> plain = List.of(new Original("shop/1/t/a.csv", "abc", Optional.empty()));
        List<Original> sealed = List.of(new Original("shop/1/t/a.csv", "abc", Optional.of("7")));
        String file = lake.root(Zone.LANDING) + "/shop/1/t/a.csv";
        lake.write(file, written -> Files.writeString(written, "in the clear"));
        LakeCopier copier = new LakeCopier(lake, folder, List.of());
        assertThat(pathsOf(copier, plain)).containsExactly("shop/1/t/a.csv");

        lake.write(file + ".sealed", written -> Files.writeString(written, "sealed"));
        lake.delete(List.of(file));
        assertThat(copier.copy(List.of(), plain))
                .as("its key is not in that snapshot")
                .isEmpty();
        assertThat(pathsOf(copier, sealed)).containsExactly("shop/1/t/a.csv.sealed");

        lake.delete(List.of(file + ".sealed"));
        assertThat(copier.copy(List.of(), plain)).isEmpty();
        assertThat(pathsOf(copier, plain))
                .as("once it is erased, no earlier copy stays")
                .isEmpty();
    }

    private static Stream<String> pathsOf(LakeCopier copier, List<Original> originals) {
        return copier.copy(List.of(), originals).orElseThrow().originals().stream()
                .map(Contents.Original::path);
    }

    private LakeCopier.Copy copy(List<Contents.Item> earlier) {
        LakeCopier copier = new LakeCopier(lake, folder, earlier);
        return copier.copy(shop.catalog(), List.of())
                .or(() -> copier.copy(shop.catalog(), List.of()))
                .orElseThrow();
    }
}
