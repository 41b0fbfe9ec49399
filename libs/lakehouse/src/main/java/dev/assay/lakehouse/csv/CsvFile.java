package dev.assay.lakehouse.csv;

import dev.assay.api.batches.FileFormat;
import dev.assay.contracts.model.ReadSettings;
import dev.assay.lakehouse.input.HeaderNames;
import dev.assay.lakehouse.input.HeaderSearch;
import dev.assay.lakehouse.input.HeaderSearch.Header;
import dev.assay.lakehouse.input.InputFile;
import dev.assay.lakehouse.input.PartWriter;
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

/** Delimited text. Its delimiter is the one under which the best header is found. */
public final class CsvFile implements InputFile {
    private static final List<Character> DELIMITERS = List.of(',', ';', '\t', '|');
    private static final Pattern EXCEL_HINT = Pattern.compile("(?i)\"?sep=([\\t -!#-~])\"?\\R");

    private final TextFile text;
    private final char delimiter;
    private final Header header;
    private final List<String> columns;

    private record Dialect(char delimiter, Header header) {}

    private CsvFile(TextFile text, Dialect dialect) {
        this.text = text;
        this.delimiter = dialect.delimiter();
        this.header = dialect.header();
        this.columns = HeaderNames.usable(header.names());
    }

    /** @param known the match keys of the contract's columns, by which the header is recognised */
    public static CsvFile open(TextFile text, ReadSettings settings, Set<String> known) throws IOException {
        List<Dialect> dialects = new ArrayList<>();
        for (char delimiter : delimiters(text, settings)) {
            HeaderSearch search = new HeaderSearch(settings.headerRow(), known);
            try (InputStream in = text.open()) {
                CsvRecords records = records(text, in, delimiter);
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
            search.best().ifPresent(header -> dialects.add(new Dialect(delimiter, header)));
        }
        return new CsvFile(
                text,
                dialects.stream()
                        .min(Comparator.comparing(Dialect::header, HeaderSearch.BEST_FIRST))
                        .orElseThrow(() -> HeaderSearch.notFound(settings.headerRow())));
    }

    @Override
    public FileFormat format() {
        return FileFormat.CSV;
    }

    @Override
    public List<String> read(PartWriter rows) throws IOException {
        int width = columns.size();
        long blanks = 0;
        rows.layOut(columns, width, delimiter);
        try (InputStream in = text.open()) {
            CsvRecords records = records(text, in, delimiter);
            for (int skipped = 0; skipped < header.row(); skipped++) {
                records.next(CsvRecords.ANY_WIDTH);
            }
            while (records.next(width)) {
                if (records.isMalformed()) {
                    rows.writeMalformed(records.raw());
                } else if (records.isBlank() && (width > 1 || records.length() == 0)) {
                    // In a single column, spaces are a value; only an empty line is no row.
                    blanks++;
                } else {
                    rows.write(records);
                }
            }
        } catch (CharacterCodingException e) {
            throw text.wrongEncoding("row " + (rows.rows() + 1), e);
        }
        List<String> notes = new ArrayList<>(text.notes());
        if (delimiter != ',') {
            notes.add("delimiter " + (delimiter == '\t' ? "tab" : delimiter));
        }
        notes.addAll(header.notes(blanks));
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
    private static CsvRecords records(TextFile text, InputStream in, char delimiter) throws IOException {
        CsvRecords records = new CsvRecords(in, delimiter);
        if (hint(text).isPresent()) {
            records.next(CsvRecords.ANY_WIDTH);
        }
        return records;
    }
}
