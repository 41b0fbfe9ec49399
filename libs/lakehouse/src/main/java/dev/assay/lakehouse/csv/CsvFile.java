package dev.assay.lakehouse.csv;

import dev.assay.api.batches.FileFormat;
import dev.assay.contracts.model.ReadSettings;
import dev.assay.lakehouse.input.HeaderNames;
import dev.assay.lakehouse.input.HeaderSearch;
import dev.assay.lakehouse.input.HeaderSearch.Header;
import dev.assay.lakehouse.input.InputFile;
import dev.assay.lakehouse.input.PartWriter;
import dev.assay.lakehouse.input.TableNotes;
import dev.assay.lakehouse.input.TextFile;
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
    private final char delimiter;
    private final boolean spaced;
    private final Header header;
    private final List<String> columns;

    private record Dialect(char delimiter, boolean spaced, Header header) {}

    private CsvFile(TextFile text, Dialect dialect) {
        this.text = text;
        this.delimiter = dialect.delimiter();
        this.spaced = dialect.spaced();
        this.header = dialect.header();
        this.columns = HeaderNames.usable(header.names());
    }

    /** @param known the match keys of the contract's columns, by which the header is recognised */
    public static CsvFile open(TextFile text, ReadSettings settings, Set<String> known) throws IOException {
        List<Dialect> dialects = new ArrayList<>();
        for (char delimiter : delimiters(text, settings)) {
            for (boolean spaced : text.head().contains(delimiter + " ") ? List.of(true, false) : List.of(false)) {
                HeaderSearch search = new HeaderSearch(settings.headerRow(), known);
                try (InputStream in = text.open()) {
                    CsvRecords records = records(text, in, delimiter, spaced);
                    int row = 1;
                    while (records.next(CsvRecords.ANY_WIDTH)
                            && search.offer(row, records.isMalformed() ? List.of() : records.cells())) {
                        row++;
                    }
                } catch (CharacterCodingException e) {
                    // With a header in hand, reading the rows will say which of them is at fault.
                    if (dialects.isEmpty() && search.best().isEmpty()) {
                        throw text.wrongEncoding("its header", e);
                    }
                }
                Optional<Header> header = search.best();
                if (header.isPresent() && (!spaced || isSpaced(text, delimiter, header.get()))) {
                    dialects.add(new Dialect(delimiter, spaced, header.get()));
                }
            }
        }
        return new CsvFile(
                text,
                dialects.stream()
                        .min(Comparator.comparing(Dialect::header, HeaderSearch.BEST_FIRST))
                        .orElseThrow(() -> HeaderSearch.notFound(settings.headerRow())));
    }

    /** Text stays as typed, so a space is the delimiter's only if the header and all the first rows have it everywhere. */
    private static boolean isSpaced(TextFile text, char delimiter, Header header) throws IOException {
        boolean spaced = header.filled() > 1;
        try (InputStream in = text.open()) {
            CsvRecords records = records(text, in, delimiter, true);
            for (int row = 1;
                    spaced && row < header.row() + SAMPLED_ROWS && records.next(CsvRecords.ANY_WIDTH);
                    row++) {
                spaced = row < header.row()
                        || records.isMalformed()
                        || records.isBlank()
                        || records.hasSpaceAfterEachDelimiter(row > header.row());
            }
        } catch (CharacterCodingException toldByTheReading) {
            return false;
        }
        return spaced;
    }

    @Override
    public FileFormat format() {
        return FileFormat.CSV;
    }

    @Override
    public List<String> read(PartWriter rows) throws IOException {
        int width = columns.size();
        TableNotes around = new TableNotes(header);
        List<Integer> unused = IntStream.range(0, width)
                .filter(column -> header.names().get(column).isBlank())
                .boxed()
                .collect(Collectors.toCollection(ArrayList::new));
        rows.layOut(columns, width, delimiter);
        try (InputStream in = text.open()) {
            CsvRecords records = records(text, in, delimiter, spaced);
            for (int skipped = 0; skipped < header.row(); skipped++) {
                records.next(CsvRecords.ANY_WIDTH);
            }
            while (records.next(width)) {
                if (records.isMalformed()) {
                    rows.writeMalformed(records.raw());
                } else if (records.isBlank() && (width > 1 || records.length() == 0)) {
                    // In a single column, spaces are a value; only an empty line is no row.
                    around.blankRow();
                } else {
                    rows.write(records);
                    if (!unused.isEmpty()) {
                        unused.removeIf(records::hasValue);
                    }
                    if (records.isNearTheEnd()) {
                        around.row(records.cells());
                    }
                }
            }
        } catch (CharacterCodingException e) {
            throw text.wrongEncoding("row " + (rows.rows() + 1), e);
        }
        // A delimiter at the end of each line makes no column.
        rows.layOut(
                IntStream.range(0, width)
                        .mapToObj(column -> unused.contains(column) ? "" : columns.get(column))
                        .toList(),
                width,
                delimiter);
        List<String> notes = new ArrayList<>(text.notes());
        if (delimiter != ',') {
            notes.add("delimiter " + (delimiter == '\t' ? "tab" : delimiter));
        }
        if (spaced) {
            notes.add("a space after each delimiter");
        }
        notes.addAll(around.lines());
        return notes;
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
    private static CsvRecords records(TextFile text, InputStream in, char delimiter, boolean spaced)
            throws IOException {
        CsvRecords records = new CsvRecords(in, delimiter, spaced);
        if (hint(text).isPresent()) {
            records.next(CsvRecords.ANY_WIDTH);
        }
        return records;
    }
}
