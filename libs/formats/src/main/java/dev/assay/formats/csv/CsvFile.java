package dev.assay.formats.csv;

import dev.assay.api.batches.FileFormat;
import dev.assay.contracts.model.ReadSettings;
import dev.assay.formats.input.HeaderNames;
import dev.assay.formats.input.HeaderSearch;
import dev.assay.formats.input.HeaderSearch.Header;
import dev.assay.formats.input.InputFile;
import dev.assay.formats.input.PartWriter;
import dev.assay.formats.input.Row;
import dev.assay.formats.input.TableNotes;
import dev.assay.formats.input.TextFile;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Delimited text. Its delimiter is the one under which the best header is found. */
public final class CsvFile implements InputFile {
    private static final List<Character> DELIMITERS = List.of(',', ';', '\t', '|');
    private static final Pattern EXCEL_HINT = Pattern.compile("(?i)\"?sep=([\\t -!#-~])\"?\\R");

    private static final int SAMPLED_ROWS = 100;

    private final TextFile text;
    private final ReadSettings settings;
    private final Dialect dialect;
    private final Header header;
    private final List<String> columns;

    private record Table(Dialect dialect, Header header) {}

    private CsvFile(TextFile text, ReadSettings settings, Table table) {
        this.text = text;
        this.settings = settings;
        this.dialect = table.dialect();
        this.header = table.header();
        this.columns = HeaderNames.usable(header.names());
    }

    /** @param known the match keys of the contract's columns, by which the header is recognised */
    public static CsvFile open(TextFile text, ReadSettings settings, Set<String> known) throws IOException {
        List<Table> tables = new ArrayList<>();
        try {
            for (char delimiter : delimiters(text, settings)) {
                for (boolean spaced : text.head().contains(delimiter + " ") ? List.of(true, false) : List.of(false)) {
                    Dialect dialect = Dialect.of(delimiter, spaced, settings);
                    Optional<Header> header = findHeader(text, dialect, new HeaderSearch(settings.headerRow(), known));
                    if (header.isPresent() && (!spaced || isSpaced(text, dialect, header.get()))) {
                        tables.add(new Table(dialect, header.get()));
                    }
                }
            }
        } catch (CharacterCodingException e) {
            throw text.wrongEncoding(e);
        }
        return new CsvFile(
                text,
                settings,
                tables.stream()
                        .min(Comparator.comparing(Table::header, HeaderSearch.BEST_FIRST))
                        .orElseThrow(() -> HeaderSearch.notFound(settings.headerRow())));
    }

    private static Optional<Header> findHeader(TextFile text, Dialect dialect, HeaderSearch search) throws IOException {
        try (InputStream in = text.open()) {
            CsvRecords records = recordsAfter(0, text, in, dialect);
            int row = 1;
            while (records.next() && search.offer(row, records.cells())) {
                row++;
            }
        }
        return search.best();
    }

    /** Text stays as typed, so a space is the delimiter's only if the header and all the first rows have it everywhere. */
    private static boolean isSpaced(TextFile text, Dialect dialect, Header header) throws IOException {
        boolean spaced = header.filled() > 1;
        try (InputStream in = text.open()) {
            CsvRecords records = recordsAfter(Math.max(0, header.row() - 1), text, in, dialect);
            for (int row = 0; spaced && row < SAMPLED_ROWS && records.next(); row++) {
                spaced = records.brokenQuote().isPresent()
                        || records.isBlank()
                        || records.hasSpaceAfterEachDelimiter(row > 0);
            }
        }
        return spaced;
    }

    @Override
    public FileFormat format() {
        return FileFormat.CSV;
    }

    @Override
    public List<String> read(PartWriter rows) throws IOException {
        TableNotes around = new TableNotes(header);
        try {
            copy(rows, around);
        } catch (CharacterCodingException e) {
            throw text.wrongEncoding(e);
        }
        List<String> notes = new ArrayList<>(text.notes());
        if (dialect.delimiter() != ',') {
            notes.add("delimiter " + (dialect.delimiter() == '\t' ? "tab" : dialect.delimiter()));
        }
        if (dialect.spaced()) {
            notes.add("a space after each delimiter");
        }
        notes.addAll(around.lines());
        return notes;
    }

    private void copy(PartWriter rows, TableNotes around) throws IOException {
        int width = columns.size();
        List<Integer> unused = IntStream.range(0, width)
                .filter(column -> header.names().get(column).isBlank())
                .boxed()
                .collect(Collectors.toCollection(ArrayList::new));
        RowWidths widths = new RowWidths(header);
        try (InputStream in = text.open()) {
            widths.sample(recordsAfter(header.row(), text, in, dialect));
        }
        QuoteDoubts doubts = new QuoteDoubts(dialect, settings, width);
        rows.layOut(columns, width, dialect.delimiter());
        try (InputStream in = text.open()) {
            CsvRecords records = recordsAfter(header.row(), text, in, dialect);
            Row row = out -> records.writeCells(out, width);
            while (records.next()) {
                // In a single column, spaces are a value; only an empty line is no row.
                if (records.isBlank() && (width > 1 || records.length() == 0)) {
                    around.blankRow();
                    continue;
                }
                if (records.spansLines()) {
                    doubts.onLines(records, rows.rows() + 1);
                }
                Optional<String> fault =
                        records.brokenQuote().isPresent() ? records.brokenQuote() : widths.misfit(records);
                if (fault.isPresent()) {
                    String raw = records.raw();
                    doubts.onMalformed(raw, rows.rows() + 1);
                    rows.writeMalformed(raw, fault.get());
                    continue;
                }
                rows.write(row);
                if (!unused.isEmpty()) {
                    unused.removeIf(records::hasValue);
                }
                if (records.isNearTheEnd()) {
                    around.row(records.cells());
                }
            }
        }
        doubts.atTheEnd();
        // A delimiter at the end of each line makes no column.
        rows.layOut(
                IntStream.range(0, width)
                        .mapToObj(column -> unused.contains(column) ? "" : columns.get(column))
                        .toList(),
                width,
                dialect.delimiter());
    }

    private static List<Character> delimiters(TextFile text, ReadSettings settings) {
        return hint(text)
                .or(() -> Optional.ofNullable(settings.delimiter()))
                .map(List::of)
                .orElse(DELIMITERS);
    }

    private static Optional<Character> hint(TextFile text) {
        Matcher hint = EXCEL_HINT.matcher(text.head());
        return hint.lookingAt() ? Optional.of(hint.group(1).charAt(0)) : Optional.empty();
    }

    /** Excel shows no row for its {@code sep=} line, so none is counted. */
    private static CsvRecords recordsAfter(int rows, TextFile text, InputStream in, Dialect dialect)
            throws IOException {
        CsvRecords records = new CsvRecords(in, dialect);
        for (int skipped = hint(text).isPresent() ? -1 : 0; skipped < rows; skipped++) {
            records.next();
        }
        return records;
    }
}
