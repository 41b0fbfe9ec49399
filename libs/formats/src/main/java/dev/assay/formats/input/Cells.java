package dev.assay.formats.input;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;

/** A row that is filled cell by cell, in any order, and whose columns may grow. A cell that is not set is NULL. */
public final class Cells implements Row {
    public static final char DELIMITER = ',';

    /** What the file itself says that a cell is. */
    public enum Kind {
        TEXT,
        /** A number, date or time, which the reader has put in standard notation. */
        TYPED
    }

    private byte[] bytes = new byte[1 << 12];
    private int length;
    private int named = -1;
    private int width;
    private final int[] starts = new int[Limits.COLUMNS];
    private final int[] ends = new int[Limits.COLUMNS];
    private final Kind[] kinds = new Kind[Limits.COLUMNS];

    public Cells() {
        Arrays.fill(starts, -1);
    }

    /** Tells the writer of any columns that are new since the last call. */
    public void layOut(PartWriter rows, List<String> columns) throws IOException {
        if (columns.size() > named) {
            named = columns.size();
            if (width == 0 || named > width) {
                // A wider row begins a new part, so once a row has grown it gets room to spare.
                width = width == 0 ? Math.max(1, named) : Math.min(named * 2, Limits.COLUMNS);
            }
            rows.layOutTyped(columns, width);
        }
    }

    public void clear(int columns) {
        Arrays.fill(starts, 0, columns, -1);
        length = 0;
    }

    public void set(int column, Kind kind, String text) {
        byte[] encoded = text.getBytes(StandardCharsets.UTF_8);
        set(column, kind, encoded, 0, encoded.length);
    }

    public void set(int column, Kind kind, byte[] utf8, int from, int to) {
        reserve(to - from);
        System.arraycopy(utf8, from, bytes, length, to - from);
        end(column, kind, to - from);
    }

    /** False, with nothing set, if the text is not ASCII. */
    public boolean setAscii(int column, Kind kind, char[] text, int from, int count) {
        reserve(count);
        int bits = 0;
        for (int i = 0; i < count; i++) {
            bits |= text[from + i];
            bytes[length + i] = (byte) text[from + i];
        }
        if (bits < 0x80) {
            end(column, kind, count);
        }
        return bits < 0x80;
    }

    @Override
    public void writeCells(OutputStream out) throws IOException {
        for (int column = 0; column < width; column++) {
            if (starts[column] >= 0) {
                writeQuoted(out, bytes, starts[column], ends[column]);
            }
            out.write(DELIMITER);
        }
        for (int column = 0; column < named; column++) {
            out.write(starts[column] >= 0 && kinds[column] == Kind.TYPED ? '1' : '0');
        }
    }

    public static void writeQuoted(OutputStream out, String text) throws IOException {
        byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
        writeQuoted(out, bytes, 0, bytes.length);
    }

    public static void writeQuoted(OutputStream out, byte[] bytes, int from, int to) throws IOException {
        out.write('"');
        int written = from;
        for (int i = from; i < to; i++) {
            if (bytes[i] == '"') {
                // Up to and with the quote, which the next stretch then begins with again.
                out.write(bytes, written, i + 1 - written);
                written = i;
            }
        }
        out.write(bytes, written, to - written);
        out.write('"');
    }

    private void reserve(int count) {
        if (length + count > Limits.RECORD_BYTES) {
            throw Limits.recordTooLong();
        }
        if (length + count > bytes.length) {
            bytes = Arrays.copyOf(bytes, Math.max(length + count, bytes.length * 2));
        }
    }

    private void end(int column, Kind kind, int count) {
        starts[column] = length;
        length += count;
        ends[column] = length;
        kinds[column] = kind;
    }
}
