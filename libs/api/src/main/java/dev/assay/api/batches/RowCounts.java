package dev.assay.api.batches;

/**
 * What became of a batch's rows. Each row that was read is in exactly one of the counts that follow, but for
 * {@code removed}, which counts keys.
 *
 * @param deleted it marks a delete, and its key was there
 * @param unchanged its key already was as the row says
 * @param superseded a greater version of its key is in the batch or in the table
 * @param erased it is of someone who has been erased
 * @param held it is good, but its batch is blocked
 * @param removed keys that were there, and that this snapshot lacks
 */
public record RowCounts(
        long read,
        long inserted,
        long updated,
        long deleted,
        long unchanged,
        long superseded,
        long rejected,
        long erased,
        long held,
        long removed) {
    public static final RowCounts NONE = blocked(0, 0);

    public static RowCounts blocked(long read, long rejected) {
        return new RowCounts(read, 0, 0, 0, 0, 0, rejected, 0, read - rejected, 0);
    }
}
