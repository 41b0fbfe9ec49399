package dev.assay.engine.duckdb.parquet;

import dev.assay.formats.input.Words;
import java.util.Arrays;

/** Numbers the distinct texts of a column that has few. */
final class Dictionary {
    /** A larger one costs time on every column of distinct values, and saves nothing that zstd does not. */
    private static final int MOST_ENTRIES = 4096;

    private static final int SLOT_BITS = 14;
    private static final long MIXER = 0x9E3779B97F4A7C15L;

    /** An entry's number plus one, or 0 where there is none. */
    private final short[] slots = new short[1 << SLOT_BITS];

    private final int[] firstRows = new int[MOST_ENTRIES];
    private int[] codes = new int[0];
    private int entries;

    /** False if the column has too many. */
    boolean learn(TextCells cells, int rows) {
        Arrays.fill(slots, (short) 0);
        entries = 0;
        if (codes.length < rows) {
            codes = new int[rows];
        }
        for (int row = 0; row < rows; row++) {
            if (cells.isNull(row)) {
                continue;
            }
            int slot = slotOf(cells, row);
            if (slots[slot] == 0) {
                if (entries == MOST_ENTRIES) {
                    return false;
                }
                firstRows[entries] = row;
                slots[slot] = (short) ++entries;
            }
            codes[row] = slots[slot] - 1;
        }
        return true;
    }

    int entries() {
        return entries;
    }

    int firstRowOf(int entry) {
        return firstRows[entry];
    }

    int entryOf(int row) {
        return codes[row];
    }

    private int slotOf(TextCells cells, int row) {
        byte[] bytes = cells.bytes;
        int from = cells.start(row);
        int to = from + cells.length(row);
        int slot = (int) (hash(bytes, from, to) >>> (Long.SIZE - SLOT_BITS));
        for (; slots[slot] != 0; slot = (slot + 1) % slots.length) {
            int other = firstRows[slots[slot] - 1];
            int start = cells.start(other);
            if (Arrays.equals(bytes, from, to, bytes, start, start + cells.length(other))) {
                break;
            }
        }
        return slot;
    }

    private static long hash(byte[] bytes, int from, int to) {
        long hash = (long) to - from;
        int i = from;
        for (; to - i >= Long.BYTES; i += Long.BYTES) {
            hash = Long.rotateLeft((hash ^ Words.at(bytes, i)) * MIXER, Integer.SIZE);
        }
        long rest = Words.at(bytes, i) & ((1L << ((to - i) * Byte.SIZE)) - 1);
        return (hash ^ rest) * MIXER;
    }
}
