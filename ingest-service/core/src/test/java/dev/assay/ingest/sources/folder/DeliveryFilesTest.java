package dev.assay.ingest.sources.folder;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.assay.api.registry.DatasetEntry;
import dev.assay.api.registry.TableEntry;
import dev.assay.api.sources.Place;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.sources.DropRoots;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DeliveryFilesTest {
    @TempDir
    Path top;

    private void write(String... names) throws IOException {
        for (String name : names) {
            Files.createDirectories(top.resolve(name).getParent());
            Files.writeString(top.resolve(name), name.contains("empty") ? "" : "id\n1\n");
        }
    }

    private static DatasetEntry registered(String name) {
        if (!List.of("orders", "items").contains(name)) {
            throw new AssayException(ErrorCode.UNKNOWN_DATASET, "There is no dataset " + name + ".");
        }
        DatasetEntry.Major major = new DatasetEntry.Major(
                1, "1.0.0", 1, TableEntry.State.LIVE, false, null, null, List.of(), List.of(), List.of());
        return new DatasetEntry(name, name, "shop", null, List.of(major), List.of());
    }

    private DeliveryFiles files() {
        return new DeliveryFiles(DeliveryFiles.Links.REFUSED).addFolder(top);
    }

    private List<String> parts() {
        return files().parts(DeliveryFilesTest::registered).stream()
                .flatMap(part -> part.files().stream()
                        .map(file -> part.dataset() + "@" + part.major() + " " + top.relativize(file)))
                .toList();
    }

    private DropFolder folder() {
        return new DropFolder(
                new Place.Folder(top.toString(), null, Duration.ZERO), new DropRoots(List.of(top), List.of()));
    }

    @Test
    void whatSparkAndPeopleLeaveBesideTheDataIsPassedOver() throws IOException {
        write(
                "_SUCCESS",
                ".DS_Store",
                "Thumbs.db",
                "_notes.txt",
                "Items@1.CSV.gz",
                "orders/_SUCCESS",
                "orders/.part-0.parquet.crc",
                "orders/_temporary/0/part-9.parquet",
                "orders/day=2/part-0.parquet",
                "orders/_hour=1/part-0.parquet",
                "orders/part-empty.csv");

        assertThat(parts())
                .containsExactly(
                        "items@1 Items@1.CSV.gz",
                        "orders@null orders/_hour=1/part-0.parquet",
                        "orders@null orders/day=2/part-0.parquet");
    }

    @Test
    void oneRefusalNamesAllThatCannotBePlaced() throws IOException {
        write("ordres.csv", "Read me.txt", "items/part-0.csv", "items/_temporary/0/part-1.csv", "items/more.csv.part");
        Files.createDirectories(top.resolve("orders"));
        Files.createSymbolicLink(top.resolve("items/linked.csv"), top.resolve("ordres.csv"));

        assertThatThrownBy(this::parts)
                .hasMessageContainingAll(
                        "ordres.csv is for no known dataset",
                        "Read me.txt is for no known dataset",
                        "_temporary shows that its writer has not finished",
                        "more.csv.part shows",
                        "orders has no data file",
                        "linked.csv is a link");
    }

    @Test
    void aJobThatWroteNoRowsLeavesItsDatasetOutAndSaysSo() throws IOException {
        write("orders/_SUCCESS");
        assertThatThrownBy(this::parts).hasMessageContaining("There is no data file");

        write("items.csv");
        assertThat(parts()).containsExactly("items@null items.csv");
        assertThat(files().notes()).singleElement().asString().contains("orders stays as it is");
    }

    @Test
    void markedFoldersGoByNameIfDatedAlikeAndElseByTheirMarkers() throws IOException {
        write("20260618/_SUCCESS", "20260617/_SUCCESS", "20260619/orders.csv", "_old/_SUCCESS");
        Files.setLastModifiedTime(top.resolve("20260618/_SUCCESS"), FileTime.from(Instant.EPOCH));
        assertThat(folder().deliveries()).extracting(MarkedFolder::name).containsExactly("20260617", "20260618");

        write("zebra/_SUCCESS");
        assertThat(folder().deliveries())
                .extracting(MarkedFolder::name)
                .containsExactly("20260617", "20260618", "zebra");
    }

    @Test
    void aDropFolderMakesOneBatchOfAMarkedSubfolderAndWaitsForARunningJob() throws IOException {
        write(
                "_SUCCESS",
                "plain/a.csv",
                "plain/b.csv",
                "done/_SUCCESS",
                "done/part-1.csv",
                "done/day=1/part-0.csv",
                "done/day=1/_SUCCESS",
                "done/part-empty.csv",
                "running/_temporary/0/part-1.csv",
                "running/part-0.csv");

        assertThat(folder().drops(Drop.Waiting.NONE))
                .map(drop -> drop.files().stream().map(DroppedFile::name).toList()
                        + ((drop.state() == Drop.State.BEING_WRITTEN) ? " waits" : ""))
                .containsExactlyInAnyOrder(
                        "[plain/a.csv]",
                        "[plain/b.csv]",
                        "[done/day=1/part-0.csv, done/part-1.csv]",
                        "[running/part-0.csv] waits");
    }

    @Test
    void aPartOfNoBytesIsRefusedUnlessItsFolderIsMarkedAndThenItIsNamed() throws IOException {
        write("orders/part-0.csv", "orders/part-empty.csv");
        assertThatThrownBy(this::parts).hasMessageContaining("part-empty.csv has no bytes");

        write("orders/_SUCCESS");

        assertThat(parts()).containsExactly("orders@null orders/part-0.csv");
        assertThat(files().notes()).singleElement().asString().contains("Left out", "part-empty.csv");
        assertThat(new DeliveryFiles(DeliveryFiles.Links.FOLLOWED)
                        .add("orders", top.resolve("orders/part-0.csv"))
                        .add("orders", top.resolve("orders/part-empty.csv"))
                        .notes())
                .singleElement()
                .asString()
                .contains("part-empty.csv");
    }
}
