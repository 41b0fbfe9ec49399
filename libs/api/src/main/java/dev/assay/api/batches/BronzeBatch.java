package dev.assay.api.batches;

import java.time.Instant;
import java.util.List;

/**
 * A batch as bronze holds it. Its rows are numbered from 1, on through its files in order.
 *
 * @param readWith the contract's settings for reading files, as they were
 * @param columns the bronze columns that any of its files has
 * @param commonColumns those of them that no file's header lacks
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
        Feed feed) {

    /** @param notes what was detected or skipped, where the file is not plain comma-separated UTF-8 */
    public record Source(String name, FileFormat format, long firstRow, long rows, List<String> notes) {}
}
