package dev.assay.formats.csv;

import dev.assay.contracts.model.ReadSettings;
import dev.assay.formats.input.Unreadable;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.stream.IntStream;

/** Refuses a file that may quote otherwise than RFC 4180, while its contract does not say. Its other rows are in doubt too. */
final class QuoteDoubts {
    private final Dialect dialect;
    private final ReadSettings settings;
    private final int width;
    private long firstInDoubt;
    private long inDoubt;
    private long beyondDoubt;

    QuoteDoubts(Dialect dialect, ReadSettings settings, int width) {
        this.dialect = dialect;
        this.settings = settings;
        this.width = width;
    }

    /** For a record of several lines. Two stray quotes make one cell of all the rows between them. */
    void onLines(CsvRecords record, long row) {
        if (settings.quote() != null || width == 1) {
            return;
        }
        List<String> cells = record.cells();
        if (IntStream.range(0, cells.size())
                .anyMatch(cell -> wouldBeRows(cells.get(cell), cell, cells.size() - cell - 1))) {
            firstInDoubt = inDoubt++ == 0 ? row : firstInDoubt;
        } else if (cells.size() == width) {
            beyondDoubt++;
        }
    }

    /** Among many cells of several lines, some look like rows by chance. */
    void atTheEnd() {
        if (inDoubt > 0 && inDoubt >= beyondDoubt) {
            throw new Unreadable("has a quoted cell in row " + firstInDoubt + " whose lines would each be a whole row."
                    + " Set the dataset's `quote`: to none if quotes are plain text in these files, or to '\"' if a cell"
                    + " may have several lines.");
        }
    }

    void onMalformed(String raw, long row) throws IOException {
        if (settings.escape() != null || !raw.contains("\\" + dialect.quote())) {
            return;
        }
        CsvRecords again = new CsvRecords(
                new ByteArrayInputStream(raw.getBytes(StandardCharsets.UTF_8)),
                new Dialect(dialect.delimiter(), dialect.spaced(), dialect.quote(), '\\'),
                raw.length());
        if (again.next() && again.brokenQuote().isEmpty() && again.width() == width) {
            throw new Unreadable("has a backslash before a quote in row " + row
                    + ", where RFC 4180 doubles the quote. Set the dataset's `escape` to '\\'.");
        }
    }

    private boolean wouldBeRows(String cell, int before, int after) {
        List<Long> widths = (cell + " ")
                .lines()
                .filter(line -> !line.isEmpty())
                .map(this::cellsIn)
                .toList();
        int last = widths.size() - 1;
        return last > 0
                && before + widths.get(0) == width
                && widths.get(last) + after == width
                && 2
                                * widths.subList(1, last).stream()
                                        .filter(cells -> cells != width)
                                        .count()
                        < last
                && !isProse(cell);
    }

    private long cellsIn(String line) {
        return 1 + line.chars().filter(c -> c == dialect.delimiter()).count();
    }

    /** As in an address, whose commas have a space after them. */
    private boolean isProse(String cell) {
        return !dialect.spaced() && cellsIn(cell.replace(dialect.delimiter() + " ", "")) == 1;
    }
}
