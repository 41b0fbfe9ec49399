package dev.assay.cli.shell;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Rows in aligned columns. */
public final class TextTable {
    /** One long cell should not push every other row's columns off the screen. */
    private static final int WIDEST_PADDING = 70;

    private final List<List<String>> rows = new ArrayList<>();
    private final List<Integer> widths = new ArrayList<>();
    private final Set<Integer> rightAligned;

    public TextTable(Set<Integer> rightAligned) {
        this.rightAligned = rightAligned;
    }

    public static TextTable headed(String... names) {
        return new TextTable(Set.of()).add((Object[]) names);
    }

    /** A null is left blank. */
    public TextTable add(@Nullable Object... cells) {
        List<String> row = Arrays.stream(cells).map(TextTable::text).toList();
        for (int i = 0; i < row.size(); i++) {
            if (i == widths.size()) {
                widths.add(0);
            }
            widths.set(i, Math.min(WIDEST_PADDING, Math.max(widths.get(i), width(row.get(i)))));
        }
        rows.add(row);
        return this;
    }

    /** The rows that were added since the last call. */
    public List<String> lines() {
        List<String> lines = rows.stream().map(this::line).toList();
        rows.clear();
        return lines;
    }

    public List<String> lines(String indent) {
        return lines().stream().map(line -> indent + line).toList();
    }

    private String line(List<String> row) {
        StringBuilder line = new StringBuilder();
        for (int i = 0; i < row.size(); i++) {
            String padding = " ".repeat(Math.max(0, widths.get(i) - width(row.get(i))));
            line.append(i == 0 ? "" : "  ")
                    .append(rightAligned.contains(i) ? padding + row.get(i) : row.get(i) + padding);
        }
        return line.toString();
    }

    private static String text(@Nullable Object cell) {
        if (cell instanceof Instant instant) {
            return instant.truncatedTo(ChronoUnit.SECONDS).toString();
        }
        return cell == null ? "" : Terminal.printable(cell.toString()).replace("\n", "\\n");
    }

    private static int width(String text) {
        return text.codePointCount(0, text.length());
    }
}
