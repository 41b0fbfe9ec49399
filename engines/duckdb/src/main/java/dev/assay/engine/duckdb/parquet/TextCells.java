package dev.assay.engine.duckdb.parquet;

/**
 * One column of a block of rows, as stretches of its bytes, in arrays that the next block reuses. At least a word of
 * bytes follows each cell.
 */
final class TextCells {
    private static final int NULL = -1;

    final byte[] bytes;
    private final int[] starts;
    private final int[] lengths;

    TextCells(byte[] bytes, int capacity) {
        this.bytes = bytes;
        this.starts = new int[capacity];
        this.lengths = new int[capacity];
    }

    void set(int row, int from, int to) {
        starts[row] = from;
        lengths[row] = to - from;
    }

    void setNull(int row) {
        lengths[row] = NULL;
    }

    boolean isNull(int row) {
        return lengths[row] == NULL;
    }

    int start(int row) {
        return starts[row];
    }

    int length(int row) {
        return lengths[row];
    }
}
