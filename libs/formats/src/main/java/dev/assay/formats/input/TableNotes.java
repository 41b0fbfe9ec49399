package dev.assay.formats.input;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** What the run should say of the rows around a table's data, in a text file or a sheet. */
public final class TableNotes {
    private static final String WORDS =
            "((grand |sub)?total[set]?|totaal|sum|summ[ae]|gesamt(summe|ergebnis)?|razem|итого|всего|合計|合计|总计|합계)";

    public static final Pattern TOTAL = Pattern.compile("(?i)\\s*" + WORDS + ":?\\s*");

    /** As in "Total EUR" or "Monthly total", but also in "Total Recall". */
    public static final Pattern LIKE_A_TOTAL =
            Pattern.compile("(?i)(.*\\PL)?" + WORDS + "(\\PL.*)?|\\s*(over)?all:?\\s*");

    private final HeaderSearch.Header header;
    private long blankRows;
    private List<String> lastRow = List.of();

    public TableNotes(HeaderSearch.Header header) {
        this.header = header;
    }

    public void blankRow() {
        blankRows++;
    }

    /** It is enough to tell of the last row. */
    public void row(List<String> cells) {
        lastRow = cells;
    }

    public List<String> lines() {
        List<String> notes = new ArrayList<>();
        if (header.titles() > 0) {
            notes.add("lines skipped above the header: " + header.titles());
        }
        if (blankRows > 0) {
            notes.add("blank lines skipped: " + blankRows);
        }
        lastRow.stream()
                .filter(TOTAL.asMatchPredicate())
                .findFirst()
                .ifPresent(label -> notes.add("the last row says \"" + label.strip()
                        + "\", and is a row unless it equals the sums above it"));
        return notes;
    }
}
