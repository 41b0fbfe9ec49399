package dev.assay.formats.input;

import dev.assay.core.ColumnNames;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Is shown a table's first rows, and picks the header: the row that {@code headerRow} names, else the first that names
 * columns of the contract, else the first that is fuller than a title.
 */
public final class HeaderSearch {
    public static final Comparator<Header> BEST_FIRST = Comparator.comparingLong(
                    (Header header) -> -header.knownNames())
            .thenComparing(header -> header.names().size() == 1)
            .thenComparing(header -> header.knownNames() == 0 && !header.looksLikeNames())
            .thenComparingLong(header -> -header.cellsBelow())
            .thenComparingInt(Header::titles)
            .thenComparingInt(header -> -header.names().size());

    private static final int SEARCHED_ROWS = 20;

    /** A number, a date or a label. */
    private static final Pattern NO_NAME = Pattern.compile("(?s)\\P{L}*+(?<=\\S.{0,40})|.*:\\s*");

    private final @Nullable Integer headerRow;
    private final Set<String> known;
    private final List<Header> candidates = new ArrayList<>();
    private final List<Header> seen = new ArrayList<>();
    private int titles;
    private long fullestAbove;

    /**
     * @param row from 1, blank rows counted; 0 where the file has none
     * @param titles how many of the rows above are not blank
     * @param cellsBelow in the next rows of its width; counted only where no contract names the columns
     */
    public record Header(List<String> names, int row, int titles, long knownNames, long cellsBelow) {
        public long filled() {
            return names.stream().filter(name -> !name.isBlank()).count();
        }

        /** Up to its last cell that is not blank. */
        public int extent() {
            int extent = names.size();
            while (extent > 0 && names.get(extent - 1).isBlank()) {
                extent--;
            }
            return extent;
        }

        boolean looksLikeNames() {
            return filled() > 1 && names.stream().noneMatch(NO_NAME.asMatchPredicate());
        }
    }

    /** @param known the contract's names for its columns, as match keys */
    public HeaderSearch(@Nullable Integer headerRow, Set<String> known) {
        this.headerRow = headerRow;
        this.known = known;
    }

    /**
     * @param cells none for a row that cannot be split
     * @return whether to go on
     */
    public boolean offer(int row, List<String> cells) {
        if (headerRow == null || headerRow > 0) {
            return consider(row, cells);
        }
        boolean blank = cells.stream().allMatch(String::isBlank);
        if (!blank) {
            consider(
                    0,
                    IntStream.rangeClosed(1, cells.size())
                            .mapToObj(place -> HeaderNames.usable("", place))
                            .toList());
        }
        return blank;
    }

    private boolean consider(int row, List<String> cells) {
        long knownNames = cells.stream()
                .map(ColumnNames::matchKey)
                .distinct()
                .filter(known::contains)
                .count();
        Header header = new Header(cells, row, titles, knownNames, 0);
        long filled = header.filled();
        // A row above the header must be less full than it, so that no row of a table is taken for a title. A row
        // of nothing but the contract's names outweighs that, since a title may have commas.
        if (headerRow == null
                ? filled > fullestAbove || (knownNames > 1 && filled == knownNames)
                : row == headerRow && filled > 0) {
            candidates.add(header);
        }
        if (filled > 0) {
            seen.add(header);
        }
        if (cells.isEmpty() || filled > 0) {
            titles++;
        }
        fullestAbove = Math.max(fullestAbove, filled);
        if (headerRow == null && known.isEmpty()) {
            return titles < 3 * SEARCHED_ROWS;
        }
        return headerRow == null
                ? titles < SEARCHED_ROWS && (knownNames == 0 || filled == 1 || isLabel(header))
                : row < headerRow;
    }

    /** "Region: North" in two cells, above a table that has a region. */
    private boolean isLabel(Header header) {
        return header.knownNames() == 1 && header.filled() == 2 && known.size() > 2;
    }

    public Optional<Header> best() {
        return headerRow == null && known.isEmpty()
                ? belowAPreamble().or(this::bestCandidate).map(this::weighed)
                : bestCandidate();
    }

    private Header weighed(Header header) {
        int width = header.names().size();
        long rows = seen.stream()
                .filter(other -> other.row() > header.row() && other.names().size() == width)
                .count();
        return new Header(header.names(), header.row(), header.titles(), 0, rows * header.filled());
    }

    /** A bank's export begins with labels and their values, and then has a table of another shape. */
    private Optional<Header> belowAPreamble() {
        return IntStream.range(0, seen.size())
                .filter(index -> !isPreamble(index))
                .mapToObj(seen::get)
                .findFirst()
                .filter(header -> header.looksLikeNames() && header.titles() < SEARCHED_ROWS);
    }

    private boolean isPreamble(int index) {
        Header row = seen.get(index);
        List<Header> below = seen.subList(index + 1, seen.size());
        long unlike = below.stream()
                .filter(other ->
                        other.extent() > row.extent() || (other.names().size() < row.extent() && !row.looksLikeNames()))
                .count();
        return row.filled() == 1
                || 2 * unlike > below.size()
                || (!row.looksLikeNames() && below.stream().anyMatch(this::beginsABlock))
                || below.stream().filter(this::beginsABlock).anyMatch(names -> names.extent() > row.extent());
    }

    /** Names after an empty row, with rows below them. */
    private boolean beginsABlock(Header row) {
        int index = seen.indexOf(row);
        return row.looksLikeNames()
                && index + 1 < seen.size()
                && seen.get(index - 1).row() < row.row() - 1;
    }

    private Optional<Header> bestCandidate() {
        return candidates.stream()
                .filter(header ->
                        headerRow != null || header.knownNames() > 0 || header.titles() == 0 || known.isEmpty())
                .min(known.isEmpty() ? Comparator.comparing((Header header) -> header.filled() == 1) : BEST_FIRST);
    }

    public static Unreadable notFound(@Nullable Integer headerRow) {
        return new Unreadable(
                headerRow == null
                        ? "has no header: nothing is in it, or the quotes in its first line don't pair up."
                                + " The first line must name the columns."
                        : "has no header in row " + headerRow + ", where the dataset's `headerRow` puts it."
                                + " Correct the setting, or remove it.");
    }
}
