package dev.assay.dbt.compare;

import dev.assay.core.Labelled;
import dev.assay.core.TableName;
import dev.assay.engine.duckdb.TwinRows;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * dbt's models and snapshots, each held against Assay's.
 *
 * @param published whether Assay's side is what a stack has published, and not a build for the occasion
 */
public record Comparison(boolean equal, boolean published, List<Outcome> models) {
    public enum Status implements Labelled {
        EQUAL,
        DIFFERS,
        /** One side has no such table, or it cannot be built or read. */
        NOT_COMPARED,
        /** dbt keeps no table of it, so it shows in its readers. */
        EPHEMERAL
    }

    public record Outcome(
            String model,
            @Nullable TableName table,
            Status status,
            @Nullable String reason,
            TwinRows.@Nullable Result rows) {}

    public List<String> lines() {
        List<String> lines = new ArrayList<>(
                List.of(
                        published
                                ? "Comparing dbt's tables with those that the stack has published."
                                : "Comparing dbt's tables with a build of the project, from its seeds and from the sources in dbt's database."));
        models.stream().filter(model -> model.status() != Status.EPHEMERAL).forEach(model -> describe(model, lines));
        long compared = models.size() - count(Status.EPHEMERAL);
        lines.add(count(Status.EQUAL) + " of " + compared + " tables are equal, row for row"
                + also(Status.DIFFERS, "differ") + also(Status.NOT_COMPARED, "could not be compared") + "."
                + (compared == models.size()
                        ? ""
                        : " Ephemeral models (" + count(Status.EPHEMERAL) + ") have no table in dbt."));
        return lines;
    }

    private static void describe(Outcome model, List<String> lines) {
        TwinRows.Result rows = model.rows();
        String head = "  %-12s  %s: "
                .formatted(
                        model.status().label().replace('_', ' '),
                        model.table() == null ? model.model() : model.table());
        if (rows == null || rows.equal()) {
            lines.add(head
                    + Stream.of(rows == null ? null : rows(rows.ours().rows()), model.reason())
                            .filter(Objects::nonNull)
                            .collect(Collectors.joining(", ")));
            return;
        }
        lines.add(head + rows(rows.ours().rows()) + " here, "
                + rows(rows.theirs().rows()) + " in dbt"
                + (rows.differing().isEmpty() ? "" : "; other values in " + String.join(", ", rows.differing())));
        describe(rows.ours(), "only here", lines);
        describe(rows.theirs(), "only in dbt", lines);
        if (model.reason() != null) {
            lines.add("      " + model.reason());
        }
    }

    private static void describe(TwinRows.Side side, String where, List<String> lines) {
        if (!side.unmatchedColumns().isEmpty()) {
            lines.add("      columns " + where + ": " + String.join(", ", side.unmatchedColumns()));
        }
        if (side.unmatchedRows() > 0) {
            lines.add("      " + rows(side.unmatchedRows()) + " " + where + ", such as");
            side.examples().forEach(row -> lines.add("        " + row.replace("\n", "\\n")));
        }
    }

    private String also(Status status, String words) {
        return count(status) == 0
                ? ""
                : "; " + count(status) + " " + (count(status) == 1 && status == Status.DIFFERS ? "differs" : words);
    }

    private long count(Status status) {
        return models.stream().filter(model -> model.status() == status).count();
    }

    private static String rows(long count) {
        return String.format(Locale.ROOT, "%,d %s", count, count == 1 ? "row" : "rows");
    }
}
