package dev.assay.lakehouse.input;

import dev.assay.core.ColumnNames;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Is shown a table's first rows, and picks the header: the row that {@code headerRow} names, else the first that names
 * columns of the contract, else the first that is fuller than a title.
 */
public final class HeaderSearch {
    public static final Comparator<Header> BEST_FIRST = Comparator.comparingLong(
                    (Header header) -> -header.knownNames())
            .thenComparing(header -> header.names().size() == 1)
            .thenComparingInt(Header::titles)
            .thenComparingInt(header -> -header.names().size());

    private static final int SEARCHED_ROWS = 20;

    private final @Nullable Integer headerRow;
    private final Set<String> known;
    private final List<Header> candidates = new ArrayList<>();
    private int titles;
    private long fullestAbove;

    /**
     * @param row from 1, blank rows counted
     * @param titles how many of the rows above are not blank
     */
    public record Header(List<String> names, int row, int titles, long knownNames) {
        public long filled() {
            return names.stream().filter(name -> !name.isBlank()).count();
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
        long knownNames = cells.stream()
                .map(ColumnNames::matchKey)
                .distinct()
                .filter(known::contains)
                .count();
        Header header = new Header(cells, row, titles, knownNames);
        long filled = header.filled();
        // A row above the header must be less full than it, so that no row of a table is taken for a title. A row
        // of nothing but the contract's names outweighs that, since a title may have commas.
        if (headerRow == null
                ? filled > fullestAbove || (knownNames > 1 && filled == knownNames)
                : row == headerRow && filled > 0) {
            candidates.add(header);
        }
        if (cells.isEmpty() || filled > 0) {
            titles++;
        }
        fullestAbove = Math.max(fullestAbove, filled);
        return headerRow == null
                ? titles < SEARCHED_ROWS && (knownNames == 0 || filled == 1 || isLabel(header))
                : row < headerRow;
    }

    /** "Region: North" in two cells, above a table that has a region. */
    private boolean isLabel(Header header) {
        return header.knownNames() == 1 && header.filled() == 2 && known.size() > 2;
    }

    public Optional<Header> best() {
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
