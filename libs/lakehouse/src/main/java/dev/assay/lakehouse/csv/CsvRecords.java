package dev.assay.lakehouse.csv;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Splits UTF-8 bytes into RFC 4180 records, without making a string of any cell. No library is used because none
 * gives the raw text of a broken line and goes on with the next, which is what keeps every row accounted for.
 *
 * <p>A record is malformed if it has another number of cells than expected, or if its quotes are broken. In that case it
 * is cut at the end of its first line: one stray quote costs one row, not the rest of the file.
 */
final class CsvRecords {
    static final int MAX_RECORD_BYTES = 16 << 20;
    static final int ANY_WIDTH = -1;

    private static final byte QUOTE = '"';

    private final InputStream in;
    private final byte delimiter;
    private final CharsetDecoder utf8 = StandardCharsets.UTF_8.newDecoder();
    private byte[] buffer = new byte[1 << 18];
    private int limit;
    private boolean exhausted;

    private int start;
    private int end;
    private int next;
    private int[] cellEnds = new int[64];
    private int cells;
    private boolean hasQuotes;
    private boolean beyondAscii;
    private boolean malformed;

    /** A single line is longer than {@link #MAX_RECORD_BYTES}. */
    static final class LineTooLongException extends IOException {}

    private enum Scan {
        COMPLETE,
        BROKEN,
        NEEDS_MORE
    }

    CsvRecords(InputStream in, char delimiter) {
        this.in = in;
        this.delimiter = (byte) delimiter;
    }

    /** @throws CharacterCodingException if the record is not UTF-8 */
    boolean next(int width) throws IOException {
        start = next;
        if (start == limit && !fill()) {
            return false;
        }
        Scan scan = scan();
        while (scan == Scan.NEEDS_MORE && limit - start <= MAX_RECORD_BYTES) {
            fill();
            scan = scan();
        }
        malformed = scan != Scan.COMPLETE || (width != ANY_WIDTH && cells != width && !isBlank());
        if (scan != Scan.COMPLETE) {
            cutAtFirstLineEnd();
        }
        if (beyondAscii || malformed) {
            utf8.decode(ByteBuffer.wrap(buffer, start, end - start));
        }
        return true;
    }

    boolean isMalformed() {
        return malformed;
    }

    /** Nothing but delimiters, as a spreadsheet saves an empty row, or nothing but spaces. */
    boolean isBlank() {
        for (int i = start; i < end; i++) {
            if (buffer[i] != delimiter && (cells > 1 || buffer[i] != ' ')) {
                return false;
            }
        }
        return true;
    }

    int length() {
        return end - start;
    }

    List<String> cells() {
        List<String> texts = new ArrayList<>(cells);
        int from = start;
        for (int cell = 0; cell < cells; cell++) {
            String text = new String(buffer, from, cellEnds[cell] - from, StandardCharsets.UTF_8);
            texts.add(
                    text.startsWith("\"") ? text.substring(1, text.length() - 1).replace("\"\"", "\"") : text);
            from = cellEnds[cell] + 1;
        }
        return texts;
    }

    /** Writes the cells so that any strict reader agrees on them: a quote appears only in a quoted cell. */
    void writeCells(OutputStream out) throws IOException {
        if (!hasQuotes) {
            out.write(buffer, start, end - start);
            return;
        }
        int from = start;
        for (int cell = 0; cell < cells; cell++) {
            int to = cellEnds[cell];
            if (cell > 0) {
                out.write(delimiter);
            }
            if (from == to || buffer[from] == QUOTE) {
                out.write(buffer, from, to - from);
            } else {
                writeQuoted(out, from, to);
            }
            from = to + 1;
        }
    }

    /** Writes the whole record as one quoted cell. */
    void writeRaw(OutputStream out) throws IOException {
        writeQuoted(out, start, end);
    }

    private void writeQuoted(OutputStream out, int from, int to) throws IOException {
        out.write(QUOTE);
        for (int i = from; i < to; i++) {
            if (buffer[i] == QUOTE) {
                out.write(QUOTE);
            }
            out.write(buffer[i]);
        }
        out.write(QUOTE);
    }

    private Scan scan() {
        byte[] bytes = buffer;
        cells = 0;
        hasQuotes = false;
        beyondAscii = false;
        int cellStart = start;
        for (int i = start; i < limit; i++) {
            byte b = bytes[i];
            if (b == delimiter) {
                endCell(i);
                cellStart = i + 1;
            } else if (b <= QUOTE) {
                if (isLineEnd(b)) {
                    endCell(i);
                    return endLine(i) ? Scan.COMPLETE : Scan.NEEDS_MORE;
                }
                beyondAscii |= b < 0;
                hasQuotes |= b == QUOTE;
                if (b == QUOTE && i == cellStart) {
                    i = closingQuote(i + 1);
                    if (i == limit) {
                        return exhausted ? Scan.BROKEN : Scan.NEEDS_MORE;
                    }
                    if (i + 1 < limit && bytes[i + 1] != delimiter && !isLineEnd(bytes[i + 1])) {
                        return Scan.BROKEN;
                    }
                }
            }
        }
        endCell(limit);
        end = limit;
        next = limit;
        return exhausted ? Scan.COMPLETE : Scan.NEEDS_MORE;
    }

    private int closingQuote(int from) {
        for (int i = from; i < limit; i++) {
            beyondAscii |= buffer[i] < 0;
            if (buffer[i] == QUOTE) {
                if (i + 1 == limit || buffer[i + 1] != QUOTE) {
                    return i;
                }
                i++;
            }
        }
        return limit;
    }

    private void endCell(int at) {
        if (cells == cellEnds.length) {
            cellEnds = Arrays.copyOf(cellEnds, cells * 2);
        }
        cellEnds[cells++] = at;
    }

    /** False if it takes another byte to tell CR from CRLF. */
    private boolean endLine(int at) {
        end = at;
        next = at + 1;
        if (buffer[at] == '\r') {
            if (next == limit) {
                return exhausted;
            }
            if (buffer[next] == '\n') {
                next++;
            }
        }
        return true;
    }

    private void cutAtFirstLineEnd() throws IOException {
        while (true) {
            int at = start;
            while (at < limit && !isLineEnd(buffer[at])) {
                at++;
            }
            if (at < limit && endLine(at)) {
                return;
            }
            if (exhausted) {
                end = limit;
                next = limit;
                return;
            }
            if (limit - start > MAX_RECORD_BYTES) {
                throw new LineTooLongException();
            }
            fill();
        }
    }

    private static boolean isLineEnd(byte b) {
        return b == '\n' || b == '\r';
    }

    /** Moves the current record to the front and reads on; false if nothing came. */
    private boolean fill() throws IOException {
        if (exhausted) {
            return false;
        }
        int kept = limit - start;
        byte[] target = kept == buffer.length ? new byte[Math.min(kept * 2, MAX_RECORD_BYTES + 2)] : buffer;
        System.arraycopy(buffer, start, target, 0, kept);
        buffer = target;
        start = 0;
        limit = kept + in.readNBytes(buffer, kept, buffer.length - kept);
        exhausted = limit < buffer.length;
        return limit > kept;
    }
}
