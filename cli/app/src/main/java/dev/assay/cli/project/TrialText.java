package dev.assay.cli.project;

import static dev.assay.cli.shell.Terminal.count;

import dev.assay.api.query.ModelTrial;
import dev.assay.cli.runs.RunText;
import dev.assay.cli.shell.TextTable;
import dev.assay.core.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What {@code plan --build} found, told for a person. */
final class TrialText {
    private TrialText() {}

    static List<String> of(List<ModelTrial> trials) {
        List<String> lines = new ArrayList<>(List.of(
                "",
                trials.isEmpty()
                        ? "No model changes, so none was built."
                        : "Built on the published data, and discarded:"));
        for (ModelTrial trial : trials) {
            ModelTrial.Movement movement = trial.movement();
            if (movement == null) {
                lines.add("  " + trial.table() + ": " + trial.status().label() + ", " + trial.reason());
                continue;
            }
            lines.addAll(of(trial.table(), trial.reason() == null ? "" : "blocked, ", movement));
            lines.addAll(RunText.checks(trial.checks()));
        }
        return lines;
    }

    static List<String> of(TableName table, String remark, ModelTrial.Movement movement) {
        List<String> lines = new ArrayList<>();
        lines.add("  " + table + ": " + remark + rows(movement));
        movement.columnsGone().forEach(column -> lines.add("    - " + column.name() + " " + column.type()));
        movement.columnsNew().forEach(column -> lines.add("    + " + column.name() + " " + column.type()));
        TextTable totals = new TextTable(Set.of(1, 3));
        movement.totals()
                .forEach(total -> totals.add(
                        "sum(" + total.column() + ")",
                        shown(total.before()),
                        "->",
                        shown(total.after()),
                        change(total)));
        lines.addAll(totals.lines("    "));
        return lines;
    }

    private static String rows(ModelTrial.Movement movement) {
        Long before = movement.rowsBefore();
        if (before == null) {
            return "new, " + count(movement.rowsAfter(), "row");
        }
        return count(before) + " -> " + count(movement.rowsAfter(), "row")
                + (movement.rowsNew() + movement.rowsGone() == 0
                        ? ", none differs"
                        : "; " + count(movement.rowsGone()) + " would go and " + count(movement.rowsNew()) + " come");
    }

    private static String shown(@Nullable String total) {
        return total == null ? "none" : total;
    }

    private static String change(ModelTrial.Total total) {
        double before = number(total.before());
        double percent = 100 * (number(total.after()) - before) / Math.abs(before);
        return Double.isFinite(percent) && percent != 0 ? String.format(Locale.ROOT, "%+.2f%%", percent) : "";
    }

    private static double number(@Nullable String total) {
        return total != null && total.matches("-?\\.?[0-9].*") ? Double.parseDouble(total) : Double.NaN;
    }
}
