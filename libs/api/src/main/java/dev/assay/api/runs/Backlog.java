package dev.assay.api.runs;

/** The batches that have landed, and wait for silver's verdict. */
public record Backlog(long all, long ofDataset) {
    public static final Backlog NONE = new Backlog(0, 0);
}
