package dev.assay.engine.duckdb.parquet;

import dev.assay.formats.input.TextPart;
import dev.assay.formats.input.Words;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;

/** Splits a {@link TextPart} into cells, a row group at a time. It relies on the part's strict form. */
final class PartBlocks implements Closeable {
    static final int LONGEST_LINE_BYTES = 1 << 20;

    private static final int BLOCK_BYTES = 12 << 20;
    private static final int BLOCK_ROWS = 122_880;
    private static final int BLOCK_CELLS = 2_000_000;
    /** The JDK reads through a native buffer of the size that is asked for. */
    private static final int READ_BYTES = 1 << 18;

    private static final byte QUOTE = '"';

    private final TextPart part;
    private final InputStream in;
    private final byte[] bytes;
    private final long[] numbers;
    /** The raw line and its reason, and then the cells. */
    private final TextCells[] fields;

    private long unread;
    private int at;
    private int limit;
    private int rows;

    PartBlocks(TextPart part) throws IOException {
        this.part = part;
        this.unread = Files.size(part.file());
        this.bytes = new byte[(int) Math.min(unread, BLOCK_BYTES) + Long.BYTES];
        this.fields = new TextCells[2 + part.width()];
        this.numbers = new long[Math.min(BLOCK_ROWS, Math.min(BLOCK_CELLS, bytes.length) / fields.length)];
        for (int field = 0; field < fields.length; field++) {
            fields[field] = new TextCells(bytes, numbers.length);
        }
        this.in = Files.newInputStream(part.file());
    }

    /** False at the end of the part. */
    boolean next() throws IOException {
        fill();
        // Only lines that are sure to be whole, since reading a quoted cell changes its bytes.
        long lastStart = unread == 0 ? limit - 1 : limit - part.longestLineBytes();
        for (rows = 0; rows < numbers.length && at <= lastStart; rows++) {
            readLine();
        }
        return rows > 0;
    }

    int rows() {
        return rows;
    }

    long[] rowNumbers() {
        return numbers;
    }

    TextCells raw() {
        return fields[0];
    }

    TextCells rawReasons() {
        return fields[1];
    }

    TextCells cells(int column) {
        return fields[2 + column];
    }

    private void fill() throws IOException {
        System.arraycopy(bytes, at, bytes, 0, limit - at);
        limit -= at;
        at = 0;
        for (int room; (room = (int) Math.min(unread, bytes.length - Long.BYTES - limit)) > 0; ) {
            int count = in.read(bytes, limit, Math.min(room, READ_BYTES));
            if (count < 0) {
                throw notStrict();
            }
            limit += count;
            unread -= count;
        }
    }

    private void readLine() {
        byte delimiter = (byte) part.delimiter();
        int i = at;
        long number = 0;
        while (bytes[i] != delimiter) {
            number = number * 10 + bytes[i++] - '0';
        }
        numbers[rows] = number;
        for (TextCells field : fields) {
            if (bytes[i++] != delimiter) {
                throw notStrict();
            }
            i = bytes[i] == QUOTE ? readQuoted(field, i + 1) : readPlain(field, i, delimiter);
        }
        if (bytes[i] != '\n' || i >= limit) {
            throw notStrict();
        }
        at = i + 1;
    }

    private int readPlain(TextCells field, int from, byte delimiter) {
        for (int i = from; ; i += Long.BYTES) {
            long word = Words.at(bytes, i);
            long stops = Words.equalTo(word, delimiter) | Words.equalTo(word, '\n');
            if (stops != 0) {
                int to = i + Words.first(stops);
                if (to == from) {
                    field.setNull(rows);
                } else {
                    field.set(rows, from, to);
                }
                return to;
            }
        }
    }

    /** Makes each doubled quote a single one, in place. */
    private int readQuoted(TextCells field, int from) {
        int to = from;
        int i = from;
        while (bytes[i] != QUOTE || bytes[++i] == QUOTE) {
            bytes[to++] = bytes[i++];
        }
        field.set(rows, from, to);
        return i;
    }

    private IllegalStateException notStrict() {
        return new IllegalStateException(part.file() + " is not as it was written");
    }

    @Override
    public void close() throws IOException {
        in.close();
    }
}
