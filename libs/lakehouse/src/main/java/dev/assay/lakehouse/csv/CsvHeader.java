package dev.assay.lakehouse.csv;

import dev.assay.core.AssayException;
import dev.assay.core.ColumnNames;
import dev.assay.core.ErrorCode;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A file's delimiter and column names: the first line that names columns of the contract, split by the delimiter that
 * finds the most of them. With none named, it is the first line, split into the most cells.
 *
 * @param recordsAbove how many records come before it, blank ones included
 * @param titleLines how many of those are not blank
 */
record CsvHeader(char delimiter, List<String> names, int recordsAbove, int titleLines, long knownNames) {
    static final int MAX_COLUMNS = 2000;

    private static final List<Character> DELIMITERS = List.of(',', ';', '\t', '|');
    private static final int SEARCHED_LINES = 20;
    private static final Comparator<CsvHeader> BEST_FIRST = Comparator.comparingLong(
                    (CsvHeader header) -> -header.knownNames())
            .thenComparingInt(CsvHeader::titleLines)
            .thenComparingInt(header -> -header.names().size());

    /** @param known the contract's names for its columns, as match keys */
    static CsvHeader find(TextFile file, String name, @Nullable Character delimiter, Set<String> known)
            throws IOException {
        List<CsvHeader> candidates = new ArrayList<>();
        for (char each : delimiter == null ? DELIMITERS : List.of(delimiter)) {
            try (InputStream in = file.open()) {
                collect(new CsvRecords(in, each), each, known, candidates);
            } catch (CharacterCodingException e) {
                // With a header in hand, reading the rows will say which of them is at fault.
                if (candidates.isEmpty()) {
                    throw e;
                }
            }
        }
        return candidates.stream()
                .filter(header -> header.knownNames() > 0 || header.titleLines() == 0)
                .min(BEST_FIRST)
                .orElseThrow(() ->
                        refusal(name + " has no header: it is empty, or the quotes in its first line don't pair up."
                                + " The first line must name the columns."))
                .withUsableNames(name);
    }

    /** A line above the header must be less full than the header, so that no row of a table is taken for a title. */
    private static void collect(CsvRecords records, char delimiter, Set<String> known, List<CsvHeader> candidates)
            throws IOException {
        int titleLines = 0;
        long fullestAbove = -1;
        for (int above = 0; titleLines < SEARCHED_LINES && records.next(CsvRecords.ANY_WIDTH); above++) {
            if (records.isMalformed()) {
                titleLines++;
                continue;
            }
            List<String> names = records.cells();
            if (records.isBlank()
                    || (above == 0
                            && String.join(Character.toString(delimiter), names).matches("(?i)sep=."))) {
                continue;
            }
            long filled = names.stream().filter(name -> !name.isBlank()).count();
            long knownNames = names.stream()
                    .map(ColumnNames::matchKey)
                    .distinct()
                    .filter(known::contains)
                    .count();
            if (filled > fullestAbove) {
                candidates.add(new CsvHeader(delimiter, names, above, titleLines, knownNames));
            }
            if (knownNames > 0 && filled > 1) {
                return;
            }
            fullestAbove = Math.max(fullestAbove, filled);
            titleLines++;
        }
    }

    private CsvHeader withUsableNames(String file) {
        if (names.size() > MAX_COLUMNS) {
            throw refusal(file + " has " + names.size() + " columns; the limit is " + MAX_COLUMNS
                    + ". Check its line ends, or split it.");
        }
        List<String> usable = new ArrayList<>();
        Map<String, String> seen = new HashMap<>();
        for (String typed : names) {
            String name = ColumnNames.trim(typed).replaceAll("[\\p{Cntrl}]+", " ");
            if (name.isBlank()) {
                name = "_column_" + (usable.size() + 1);
            } else if (ColumnNames.isReserved(name)) {
                name += "_in_file";
            }
            String earlier = seen.put(ColumnNames.matchKey(name), name);
            if (earlier != null) {
                throw refusal(file + " has two columns of one name, \"" + earlier + "\" and \"" + name
                        + "\": letter case and spacing don't tell columns apart. Rename one, and load it again.");
            }
            usable.add(name);
        }
        return new CsvHeader(delimiter, List.copyOf(usable), recordsAbove, titleLines, knownNames);
    }

    private static AssayException refusal(String message) {
        return new AssayException(ErrorCode.FILE_UNREADABLE, message);
    }
}
