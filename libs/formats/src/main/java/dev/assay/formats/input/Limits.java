package dev.assay.formats.input;

/** What a file may not exceed. Each is far above real use. */
public final class Limits {
    public static final int COLUMNS = 2000;
    public static final int RECORD_BYTES = 16 << 20;

    /** Of objects and arrays within one cell. */
    public static final int NESTING = 100;

    /** How many times its own size a compressed file may grow to, once it is past {@link #FREE_BYTES}. */
    public static final int EXPANSION = 500;

    public static final long FREE_BYTES = 64L << 20;

    /** A workbook's table of texts is held in memory. */
    public static final long WORKBOOK_TEXT_BYTES = 160L << 20;

    private Limits() {}

    public static void checkColumns(int columns) {
        if (columns > COLUMNS) {
            throw new Unreadable(
                    "has " + columns + " columns; the limit is " + COLUMNS + ". Check its line ends, or split it.");
        }
    }

    public static Unreadable recordTooLong() {
        return new Unreadable("has a line longer than " + (RECORD_BYTES >> 20)
                + " MiB, which is the limit. Check that it is a table, with a line for each row.");
    }

    public static long mostExpanded(long compressedBytes) {
        return Math.max(FREE_BYTES, compressedBytes * EXPANSION);
    }

    public static Unreadable expandsTooFar(String wayOut) {
        return new Unreadable("expands to more than " + EXPANSION + " times its size, which is the limit. " + wayOut);
    }
}
