package dev.assay.api.batches;

import dev.assay.core.ColumnNames;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A batch as bronze holds it. Its rows are numbered from 1, on through its files in order; those that
 * settle rejects have the numbers of these.
 *
 * @param readWith the contract's settings for reading files, as they were
 * @param columns the bronze columns that any of its files has
 * @param commonColumns those of them that no file's header lacks
 * @param substitution null for a batch that comes in its own turn
 */
public record BronzeBatch(
        String dataset,
        long batchId,
        Instant ingestedAt,
        String readWith,
        long rows,
        List<String> columns,
        List<String> commonColumns,
        List<Source> files,
        Feed feed,
        @Nullable Substitution substitution) {

    private static final int LISTED_FILES = 100;

    /** Under the name that its dataset has now. */
    public BronzeBatch of(String name) {
        return new BronzeBatch(
                name, batchId, ingestedAt, readWith, rows, columns, commonColumns, files, feed, substitution);
    }

    /** With only a few of its files: first those that have notes. */
    BronzeBatch abridged() {
        List<Source> few = files.stream()
                .sorted(Comparator.comparing(file -> file.notes().isEmpty()))
                .limit(LISTED_FILES)
                .sorted(Comparator.comparing(Source::firstRow))
                .toList();
        return mayBeAbridged()
                ? new BronzeBatch(
                        dataset, batchId, ingestedAt, readWith, rows, columns, commonColumns, few, feed, substitution)
                : this;
    }

    /** Whether the ledger may have more files than this, if this came through a workflow. */
    public boolean mayBeAbridged() {
        return files.size() >= LISTED_FILES;
    }

    /** The batch that leaves silver when this one is accepted. */
    public Optional<Long> replaces() {
        return Optional.ofNullable(substitution).filter(it -> !it.amends()).map(Substitution::of);
    }

    /** Whether it holds corrections or dismissals of another batch's rejects, and so is no delivery of its own. */
    public boolean amends() {
        return substitution != null && substitution.amends();
    }

    /** Whether its rows are captured changes. */
    public boolean hasChanges() {
        return columns.contains(ColumnNames.OPERATION);
    }

    /** @param notes what was detected or skipped, where the file is not plain comma-separated UTF-8 */
    public record Source(String name, FileFormat format, long firstRow, long rows, List<String> notes) {}
}
