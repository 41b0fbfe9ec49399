package dev.assay.cli.project;

import static dev.assay.cli.shell.Terminal.count;

import dev.assay.api.batches.ModelOutcome;
import dev.assay.api.environments.Difference;
import dev.assay.api.environments.Environment;
import dev.assay.api.query.ModelTrial;
import dev.assay.cli.runs.RunText;
import dev.assay.cli.shell.TextTable;
import dev.assay.core.Layer;
import dev.assay.core.TableName;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Environments, told for a person. */
final class EnvironmentText {
    private EnvironmentText() {}

    static List<String> of(Environment.Applied applied) {
        String name = applied.environment().name();
        List<String> lines = new ArrayList<>(PlanText.of(applied.plan()));
        Set<TableName> models =
                applied.builds().stream().map(ModelOutcome::table).collect(Collectors.toSet());
        applied.environment().tables().stream()
                .filter(table -> table.layer() == Layer.SILVER && !models.contains(table))
                .forEach(table -> lines.add("  " + table + ": built from bronze"));
        for (ModelOutcome model : applied.builds()) {
            Long rows = model.rows();
            lines.add("  " + model.table() + ": " + model.status().label() + ", "
                    + (rows == null ? model.reason() : count(rows, "row")));
            lines.addAll(RunText.checks(model.checks()));
        }
        lines.add(
                applied.environment().changes().isEmpty()
                        ? "The project does not differ from production, so " + name + " has nothing of its own."
                        : "The environment " + name + " has this until "
                                + time(applied.environment().expiresAt()) + ". Production is unchanged.");
        boolean stopped =
                applied.builds().stream().anyMatch(model -> model.status().stopsDownstream());
        lines.add(("Next: assay query --env %1$s SQL | assay env diff %1$s"
                        + (stopped ? "" : " | assay env promote %1$s"))
                .formatted(name));
        return lines;
    }

    static List<String> of(List<Environment> all) {
        if (all.isEmpty()) {
            return List.of("There is no environment. `assay apply DIR --env NAME` makes one.");
        }
        TextTable table = new TextTable(Set.of());
        table.add("name", "owner", "applied", "expires", "changes", "stopped", "production has since changed");
        all.forEach(each -> table.add(
                each.name(),
                each.owner(),
                time(each.appliedAt()),
                time(each.expiresAt()),
                few(each.changes()),
                few(each.stopped().stream().map(TableName::toString).toList()),
                few(each.moved())));
        return table.lines("");
    }

    static List<String> of(Difference difference) {
        Instant asOf = difference.asOf();
        if (asOf == null || difference.tables().isEmpty()) {
            return List.of(difference.environment() + " has no table of its own.");
        }
        List<String> lines = new ArrayList<>(
                List.of("production -> " + difference.environment() + ", on the data of " + time(asOf)));
        for (Difference.Table table : difference.tables()) {
            ModelTrial.Movement movement = table.movement();
            if (movement == null) {
                lines.add("  " + table.table() + ": " + Objects.requireNonNullElse(table.trouble(), "not built"));
                continue;
            }
            lines.addAll(TrialText.of(table.table(), "", movement));
            Optional.ofNullable(table.trouble()).ifPresent(why -> lines.add("    " + why));
            if (!table.sameBatches()) {
                lines.add(
                        "    Production's table is of other batches, so the difference may be theirs and not the change's.");
            }
        }
        return lines;
    }

    private static String few(List<String> all) {
        return all.size() <= 2 ? String.join(", ", all) : all.get(0) + " and " + (all.size() - 1) + " more";
    }

    private static String time(Instant time) {
        return time.truncatedTo(ChronoUnit.SECONDS).toString();
    }
}
