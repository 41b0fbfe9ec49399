package dev.assay.api.batches;

/**
 * What became of a batch's rows. Each row that was read is in exactly one of the other counts.
 *
 * @param unchanged its key already had these values
 * @param superseded a greater version of its key is in the batch or in the table
 * @param held it is good, but its batch is blocked
 */
public record RowCounts(
        long read, long inserted, long updated, long unchanged, long superseded, long rejected, long held) {
    public static final RowCounts NONE = blocked(0, 0);

    public static RowCounts blocked(long read, long rejected) {
        return new RowCounts(read, 0, 0, 0, 0, rejected, read - rejected);
    }

    public long accountedFor() {
        return inserted + updated + unchanged + superseded + rejected + held;
    }
}
