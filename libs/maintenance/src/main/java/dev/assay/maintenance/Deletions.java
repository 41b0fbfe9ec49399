package dev.assay.maintenance;

import dev.assay.engine.Rewriter;
import dev.assay.tables.StoredPartition;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;

/** Which position-delete files take how many rows from which data files. */
final class Deletions {
    private final Map<String, List<Rewriter.Deleted>> byDataFile;

    Deletions(Rewriter rewriter, Stream<StoredPartition> partitions) {
        this.byDataFile =
                rewriter
                        .deleted(partitions
                                .flatMap(partition -> Rewrite.locations(partition.deletes()).stream())
                                .toList())
                        .stream()
                        .collect(Collectors.groupingBy(Rewriter.Deleted::dataFile));
    }

    long deletedRows(DataFile file) {
        return of(file).mapToLong(Rewriter.Deleted::rows).sum();
    }

    long liveRows(List<DataFile> files) {
        return files.stream()
                .mapToLong(file -> file.recordCount() - deletedRows(file))
                .sum();
    }

    Set<String> filesNaming(List<DataFile> files) {
        return files.stream()
                .flatMap(this::of)
                .map(Rewriter.Deleted::deleteFile)
                .collect(Collectors.toSet());
    }

    /** No delete may outlive its data file, since a table's rows are counted as its records less its deletes. */
    Rewrite completing(Rewrite rewrite) {
        Set<String> merged = new HashSet<>(filesNaming(rewrite.data()));
        merged.addAll(Rewrite.locations(rewrite.deletes()));
        return new Rewrite(
                rewrite.partition(),
                rewrite.groups(),
                rewrite.partition().deletes().stream()
                        .filter(file -> merged.contains(file.location()))
                        .toList());
    }

    /** The data files that stay, and that the merged position deletes name. */
    List<String> stillNamed(Rewrite rewrite) {
        Set<String> gone = Set.copyOf(Rewrite.locations(rewrite.data()));
        Set<String> merged = Set.copyOf(Rewrite.locations(rewrite.deletes()));
        return rewrite.partition().files().stream()
                .filter(file -> !gone.contains(file.location())
                        && of(file).anyMatch(deleted -> merged.contains(deleted.deleteFile())))
                .map(DataFile::location)
                .toList();
    }

    private Stream<Rewriter.Deleted> of(DataFile file) {
        return byDataFile.getOrDefault(file.location(), List.of()).stream();
    }
}
