package dev.assay.formats.csv;

import dev.assay.contracts.model.ReadSettings;
import dev.assay.formats.input.Cells;
import dev.assay.formats.input.Limits;
import dev.assay.formats.input.RecordWindow;
import dev.assay.formats.input.Words;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Splits UTF-8 bytes into records, without making a string of any cell. No library is used because none gives the raw
 * text of a broken line and goes on with the next, which is what keeps every row accounted for.
 *
 * <p>A record whose quotes are broken is cut at the end of its first line: one stray quote costs one row, not the rest
 * of the file.
 */
public final class CsvRecords extends RecordWindow {
    private static final byte QUOTE = '"';

    /** Equal to no byte. */
    private static final int ABSENT = 256;

    private final Dialect dialect;
    private final byte delimiter;
    private final int quote;
    private final int escape;

    /** Where quotes are none, an escape works in every cell. */
    private final int bareEscape;

    private final boolean countable;

    /** Of each cell's text, without its quotes. */
    private int[] starts = new int[64];

    private int[] ends = new int[64];
    private boolean[] quoted = new boolean[64];
    private int cells;
    private boolean asWritten;
    private boolean beyondAscii;
    private boolean spansLines;
    private boolean onlyCounted;
    private @Nullable String fault;

    private enum Scan {
        COMPLETE,
        BROKEN,
        NEEDS_MORE
    }

    public CsvRecords(InputStream in, Dialect dialect) {
        this(in, dialect, USUAL_WINDOW);
    }

    CsvRecords(InputStream in, Dialect dialect, int windowBytes) {
        super(in, windowBytes);
        this.dialect = dialect;
        this.delimiter = (byte) dialect.delimiter();
        this.quote = dialect.quote() == ReadSettings.NONE ? ABSENT : dialect.quote();
        this.escape = dialect.escape() == ReadSettings.NONE ? ABSENT : dialect.escape();
        this.bareEscape = quote == ABSENT ? escape : ABSENT;
        this.countable = !dialect.spaced() && (quote == QUOTE || (quote == ABSENT && escape == ABSENT));
    }

    /** @throws CharacterCodingException if the record is not UTF-8 */
    public boolean next() throws IOException {
        start = next;
        if (start == limit && !fill()) {
            return false;
        }
        fault = null;
        spansLines = false;
        Scan scan = countable && countCells() ? Scan.COMPLETE : scan();
        while (scan == Scan.NEEDS_MORE && limit - start <= Limits.RECORD_BYTES) {
            fill();
            scan = scan();
        }
        if (scan != Scan.COMPLETE) {
            fault = fault == null ? neverClosed() : fault;
            cutAtFirstLineEnd();
        }
        if ((beyondAscii || fault != null) && !isUtf8()) {
            throw new CharacterCodingException();
        }
        return true;
    }

    /** What is wrong with the record's quotes. It then has no cells. */
    public Optional<String> brokenQuote() {
        return Optional.ofNullable(fault);
    }

    public int width() {
        return cells;
    }

    /** Nothing but delimiters, as a spreadsheet saves an empty row, or nothing but spaces. */
    boolean isBlank() {
        for (int i = start; i < end; i++) {
            if (buffer[i] != delimiter && ((cells > 1 && !dialect.spaced()) || buffer[i] != ' ')) {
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
        findCells();
        return cell < cells && ends[cell] > starts[cell];
    }

    /** Whether a quoted cell has a line end. */
    boolean spansLines() {
        return spansLines;
    }

    /** Whether a space follows each delimiter, the one before an empty last cell aside, and none goes before one. */
    boolean hasSpaceAfterEachDelimiter(boolean orQuote) {
        findCells();
        return IntStream.range(1, cells).allMatch(cell -> {
            int at = ends[cell - 1];
            while (buffer[at] != delimiter) {
                at++;
            }
            return (at + 1 == end || buffer[at + 1] == ' ' || (orQuote && buffer[at + 1] == quote))
                    && (at < start + 2 || buffer[at - 1] != ' ' || buffer[at - 2] == delimiter);
        });
    }

    public List<String> cells() {
        findCells();
        return IntStream.range(0, fault == null ? cells : 0)
                .mapToObj(this::text)
                .toList();
    }

    /**
     * Writes so many cells in RFC 4180, in which any strict reader agrees on them. Those that it lacks are NULL.
     */
    public void writeCells(OutputStream out, int width) throws IOException {
        if (asWritten && width == cells) {
            out.write(buffer, start, end - start);
            return;
        }
        findCells();
        for (int cell = 0; cell < width; cell++) {
            if (cell > 0) {
                out.write(delimiter);
            }
            if (cell >= cells || (!quoted[cell] && starts[cell] == ends[cell])) {
                continue;
            }
            if (quoted[cell] && dialect.hasStandardQuotes()) {
                out.write(buffer, starts[cell] - 1, ends[cell] - starts[cell] + 2);
            } else if (quoted[cell] || bareEscape != ABSENT) {
                Cells.writeQuoted(out, text(cell));
            } else {
                Cells.writeQuoted(out, buffer, starts[cell], ends[cell]);
            }
        }
    }

    private String text(int cell) {
        String text = new String(buffer, starts[cell], ends[cell] - starts[cell], StandardCharsets.UTF_8);
        return quoted[cell] || bareEscape != ABSENT ? dialect.unescaped(text) : text;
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
                asWritten = true;
                beyondAscii = false;
                onlyCounted = true;
                return isLineEnd(buffer[at]) && endLine(at);
            }
            delimiters += Long.bitCount(between);
        }
        return false;
    }

    private void findCells() {
        if (onlyCounted) {
            scan();
        }
    }

    private Scan scan() {
        onlyCounted = false;
        cells = 0;
        asWritten = !dialect.spaced() && bareEscape == ABSENT;
        beyondAscii = false;
        spansLines = false;
        fault = null;
        for (int from = start; ; ) {
            int opening = afterSpaces(from);
            int at = opening < limit && buffer[opening] == quote ? quotedCell(from, opening) : bareCell(from);
            if (at == limit && !exhausted) {
                fault = null;
                return Scan.NEEDS_MORE;
            }
            if (fault != null) {
                return Scan.BROKEN;
            }
            if (at == limit) {
                end = limit;
                next = limit;
                return Scan.COMPLETE;
            }
            if (buffer[at] != delimiter) {
                return endLine(at) ? Scan.COMPLETE : Scan.NEEDS_MORE;
            }
            from = dialect.spaced() && at + 1 < limit && buffer[at + 1] == ' ' ? at + 2 : at + 1;
        }
    }

    /** This and the next return where the cell ends. */
    private int bareCell(int from) {
        byte[] bytes = buffer;
        int at = from;
        for (; at < limit && bytes[at] != delimiter; at++) {
            byte b = bytes[at];
            if (b <= QUOTE) {
                if (isLineEnd(b)) {
                    break;
                }
                beyondAscii |= b < 0;
                asWritten &= b != QUOTE;
            } else if (b == bareEscape && at + 1 < limit) {
                beyondAscii |= bytes[++at] < 0;
            }
        }
        addCell(from, at, false);
        return at;
    }

    private int quotedCell(int from, int opening) {
        asWritten &= dialect.hasStandardQuotes() && opening == from;
        boolean lines = false;
        boolean hasDelimiter = false;
        boolean hasEscape = false;
        int closing = opening + 1;
        for (; closing < limit; closing++) {
            byte b = buffer[closing];
            beyondAscii |= b < 0;
            lines |= isLineEnd(b);
            if (lines && opening > from) {
                break;
            }
            if (b == escape && closing + 1 < limit && (buffer[closing + 1] == quote || buffer[closing + 1] == escape)) {
                hasEscape = true;
                closing++;
            } else if (b == quote && (escape != ABSENT || endsCell(afterSpaces(closing + 1)))) {
                break;
            }
            hasDelimiter |= b == delimiter;
        }
        // Spaces before a quote make it plain text, unless the file has them or the cell could not do without it.
        boolean padded = opening > from;
        int after = closing < limit ? afterSpaces(closing + 1) : limit;
        if (closing < limit && endsCell(after) && !(padded && (lines || !(dialect.spaced() || hasDelimiter)))) {
            asWritten &= after == closing + 1;
            spansLines |= lines;
            addCell(opening + 1, closing, true);
            return after;
        }
        if (padded && (lines || after < limit || exhausted)) {
            return bareCell(from);
        }
        if (closing == limit || lines) {
            fault = neverClosed();
            return after;
        }
        // A title such as "Blue" live album. With a quote at its end too, those two may or may not be its own.
        int cell = cells + 1;
        int at = bareCell(from);
        if (hasDelimiter || hasEscape || buffer[at - 1] == quote) {
            fault = "cell " + cell + " has a quote within its quotes; if the file does not double those, set `escape`"
                    + " to the character before them, or to none";
        }
        return at;
    }

    private String neverClosed() {
        return "the quote that opens cell " + (cells + 1)
                + " is not closed; if the file's quotes are plain text, set `quote` to none";
    }

    private boolean endsCell(int at) {
        return at == limit || buffer[at] == delimiter || isLineEnd(buffer[at]);
    }

    private int afterSpaces(int from) {
        int at = from;
        while (at < limit && (buffer[at] == ' ' || buffer[at] == '\t') && buffer[at] != delimiter) {
            at++;
        }
        return at;
    }

    private void addCell(int from, int to, boolean inQuotes) {
        if (cells == ends.length) {
            starts = Arrays.copyOf(starts, cells * 2);
            ends = Arrays.copyOf(ends, cells * 2);
            quoted = Arrays.copyOf(quoted, cells * 2);
        }
        starts[cells] = from;
        ends[cells] = to;
        quoted[cells++] = inQuotes;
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
