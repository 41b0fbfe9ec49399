package dev.assay.cli.project;

import static dev.assay.cli.shell.Terminal.count;

import dev.assay.api.batches.Preview;
import dev.assay.api.registry.Plan;
import dev.assay.cli.runs.RunText;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A plan, told for a person. */
final class PlanText {
    private PlanText() {}

    static List<String> of(Plan plan) {
        List<String> lines = new ArrayList<>();
        plan.renames().forEach(rename -> lines.add("%-9s  %s -> %s".formatted("rename", rename.from(), rename.to())));
        for (Plan.ContractStep step : plan.contracts()) {
            lines.add(line(step.action(), "contract " + step.id() + " " + versions(step)));
            step.changes().forEach(change -> lines.addAll(impact(change)));
            step.previews().forEach(preview -> lines.addAll(preview(preview)));
            if (step.action() == Plan.Action.NEW_MAJOR) {
                lines.add(
                        "  Unless it is a draft, it deprecates the older majors; `assay contract list` then shows when they retire.");
            }
            if (step.action() == Plan.Action.REVIEW) {
                lines.add("  It waits until its consumers acknowledge it; `assay contract list` shows who has not.");
            }
        }
        for (Plan.Step step : plan.models()) {
            lines.add(line(step.action(), "model " + step.name()));
            Stream.ofNullable(step.diff())
                    .flatMap(String::lines)
                    .forEach(line -> lines.add("  " + line.replace("\t", "    ")));
            step.notes().forEach(note -> lines.add("  " + note));
            Stream.ofNullable(step.builds()).forEach(builds -> lines.addAll(builds(builds)));
        }
        plan.sources().forEach(step -> lines.add(line(step.action(), "source " + step.name())));
        plan.consumers().forEach(step -> lines.add(line(step.action(), "consumer " + step.name())));
        return lines;
    }

    private static String line(Plan.Action action, String what) {
        return "%-9s  %s".formatted(action.label().replace('_', ' '), what);
    }

    private static List<String> builds(Plan.Builds builds) {
        return Stream.concat(
                        builds.incremental() ? Stream.of("  It is incremental.") : Stream.empty(),
                        builds.whole().stream()
                                .map(why ->
                                        "  It is built whole" + (builds.incremental() ? " " : ", since ") + why + "."))
                .toList();
    }

    private static String versions(Plan.ContractStep step) {
        return (step.from() == null ? "" : step.from() + " -> ") + step.version() + " ("
                + String.join(", ", step.datasets()) + ")";
    }

    private static List<String> impact(Plan.Impact change) {
        String place = Stream.of(change.dataset(), change.column())
                .filter(Objects::nonNull)
                .collect(Collectors.joining("."));
        List<String> lines = new ArrayList<>();
        lines.add("  %-5s  %s%s".formatted(change.bump(), place.isEmpty() ? "" : place + ": ", change.description()));
        boolean harmless = change.bump().equals("patch");
        if (!change.models().isEmpty() && !harmless) {
            lines.add("         models: "
                    + change.models().stream().map(Object::toString).collect(Collectors.joining(", ")));
        }
        if (!change.consumers().isEmpty() && !harmless) {
            lines.add("         consumers: " + String.join(", ", change.consumers()));
        }
        change.literals()
                .forEach(literal -> lines.add("         %s:%s: %s compares it with '%s'"
                        .formatted(literal.file(), literal.line(), literal.model(), literal.value())));
        return lines;
    }

    private static List<String> preview(Preview preview) {
        List<String> lines = new ArrayList<>();
        lines.add("  It would reject " + count(preview.rejected()) + " of the " + count(preview.rows(), "row") + " in "
                + preview.table() + ".");
        lines.addAll(RunText.rejections(preview.rejections()));
        if (preview.admitted() > 0) {
            lines.add("  It would admit " + count(preview.admitted(), "row") + " from quarantine.");
        }
        // Those that block are among the errors.
        lines.addAll(RunText.checks(
                preview.checks().stream().filter(check -> !check.blocks()).toList()));
        return lines;
    }
}
