package dev.assay.lakehouse.csv;

import dev.assay.lakehouse.input.Cells;
import dev.assay.lakehouse.input.Limits;
import dev.assay.lakehouse.input.RecordWindow;
import dev.assay.lakehouse.input.Row;
import dev.assay.lakehouse.input.Words;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Splits UTF-8 bytes into RFC 4180 records, without making a string of any cell. No library is used because none
 * gives the raw text of a broken line and goes on with the next, which is what keeps every row accounted for.
 *
 * <p>A record is malformed if it has another number of cells than expected, or if its quotes are broken. In that case it
 * is cut at the end of its first line: one stray quote costs one row, not the rest of the file.
 */
public final class CsvRecords extends RecordWindow implements Row {
    public static final int ANY_WIDTH = -1;

    private static final byte QUOTE = '"';

    private final byte delimiter;
    private final boolean spaced;
    private int[] cellEnds = new int[64];
    private int cells;
    private boolean hasQuotes;
    private boolean beyondAscii;
    private boolean malformed;
    private boolean onlyCounted;

    private enum Scan {
        COMPLETE,
        BROKEN,
        NEEDS_MORE
    }

    /** @param spaced whether a space after a delimiter belongs to it */
    public CsvRecords(InputStream in, char delimiter, boolean spaced) {
        super(in);
        this.spaced = spaced;
        this.delimiter = (byte) delimiter;
    }

    /** @throws CharacterCodingException if the record is not UTF-8 */
    public boolean next(int width) throws IOException {
        start = next;
        if (start == limit && !fill()) {
            return false;
        }
        Scan scan = !spaced && countCells() ? Scan.COMPLETE : scan();
        while (scan == Scan.NEEDS_MORE && limit - start <= Limits.RECORD_BYTES) {
            fill();
            scan = scan();
        }
        malformed = scan != Scan.COMPLETE || (width != ANY_WIDTH && cells != width && !isBlank());
        if (scan != Scan.COMPLETE) {
            cutAtFirstLineEnd();
        }
        if ((beyondAscii || malformed) && !isUtf8()) {
            throw new CharacterCodingException();
        }
        return true;
    }

    public boolean isMalformed() {
        return malformed;
    }

    /** Nothing but delimiters, as a spreadsheet saves an empty row, or nothing but spaces. */
    boolean isBlank() {
        for (int i = start; i < end; i++) {
            if (buffer[i] != delimiter && ((cells > 1 && !spaced) || buffer[i] != ' ')) {
                return false;
            }
        }
        return true;
    }

    /** Whether the end of the file is at most one buffer away. */
    boolean isNearTheEnd() {
        return exhausted;
    }

    boolean hasValue(int cell) {
        findCellEnds();
        int from = cell == 0 ? start : cellAfter(cellEnds[cell - 1]);
        return cellEnds[cell] - from > (from < end && buffer[from] == QUOTE ? 2 : 0);
    }

    /**
     * Whether a space follows each delimiter, the one before an empty last cell aside, and none goes before one.
     *
     * @param orQuote whether a quoted cell may follow at once
     */
    boolean hasSpaceAfterEachDelimiter(boolean orQuote) {
        findCellEnds();
        return IntStream.range(0, cells - 1)
                .map(cell -> cellEnds[cell])
                .allMatch(at -> (at + 1 == end || buffer[at + 1] == ' ' || (orQuote && buffer[at + 1] == QUOTE))
                        && (at < start + 2 || buffer[at - 1] != ' ' || buffer[at - 2] == delimiter));
    }

    public List<String> cells() {
        findCellEnds();
        List<String> texts = new ArrayList<>(cells);
        int from = start;
        for (int cell = 0; cell < cells; cell++) {
            String text = new String(buffer, from, cellEnds[cell] - from, StandardCharsets.UTF_8);
            texts.add(
                    text.startsWith("\"") ? text.substring(1, text.length() - 1).replace("\"\"", "\"") : text);
            from = cellAfter(cellEnds[cell]);
        }
        return texts;
    }

    /** Writes the cells so that any strict reader agrees on them: a quote appears only in a quoted cell. */
    @Override
    public void writeCells(OutputStream out) throws IOException {
        if (!hasQuotes && !spaced) {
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
                Cells.writeQuoted(out, buffer, from, to);
            }
            from = cellAfter(to);
        }
    }

    /** The quick way through a line of ASCII with no quote, whose cells need not be told apart. False for any other. */
    private boolean countCells() {
        int delimiters = 0;
        for (int i = start; i <= limit - Long.BYTES; i += Long.BYTES) {
            long word = Words.at(buffer, i);
            long between = Words.equalTo(word, delimiter);
            long stops = Words.equalTo(word, '\n')
                    | Words.equalTo(word, '\r')
                    | Words.equalTo(word, QUOTE)
                    | Words.beyondAscii(word);
            if (stops != 0) {
                int at = i + Words.first(stops);
                cells = 1 + delimiters + Long.bitCount(between & (Long.lowestOneBit(stops) - 1));
                hasQuotes = false;
                beyondAscii = false;
                onlyCounted = true;
                return isLineEnd(buffer[at]) && endLine(at);
            }
            delimiters += Long.bitCount(between);
        }
        return false;
    }

    private void findCellEnds() {
        if (onlyCounted) {
            scan();
        }
    }

    private Scan scan() {
        byte[] bytes = buffer;
        onlyCounted = false;
        cells = 0;
        hasQuotes = false;
        beyondAscii = false;
        int cellStart = start;
        for (int i = start; i < limit; i++) {
            byte b = bytes[i];
            if (b == delimiter) {
                endCell(i);
                cellStart = cellAfter(i);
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

    private int cellAfter(int delimiterAt) {
        return spaced && delimiterAt + 1 < limit && buffer[delimiterAt + 1] == ' ' ? delimiterAt + 2 : delimiterAt + 1;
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

            fill();
        }
    }

    private static boolean isLineEnd(byte b) {
        return b == '\n' || b == '\r';
    }
}
