package dev.assay.cli.runs;

import static dev.assay.cli.shell.Terminal.count;

import dev.assay.api.batches.ModelOutcome;
import dev.assay.api.checks.Check;
import dev.assay.api.maintenance.Compacted;
import dev.assay.api.maintenance.Tidied;
import dev.assay.api.runs.Run;
import dev.assay.api.serving.ServedCopy;
import dev.assay.cli.shell.TextTable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** What an erasure or the upkeep did, told for a person. */
final class TidyText {
    private TidyText() {}

    static List<String> of(Run run) {
        if (run.kind() == Run.Kind.REBUILD) {
            return run.tidied().stream().map(TidyText::restored).toList();
        }
        if (run.kind() != Run.Kind.ERASE && run.kind() != Run.Kind.MAINTAIN) {
            return List.of();
        }
        boolean erasure = run.kind() == Run.Kind.ERASE;
        List<String> lines = new ArrayList<>();
        lines.addAll(removed(run.tidied()));
        lines.addAll(compacted(run.tidied()));
        if (erasure) {
            lines.addAll(ofErasure(run));
        } else if (run.status() == Run.Status.PUBLISHED && run.tidied().isEmpty()) {
            lines.add("There is nothing to remove or to compact.");
        }
        return lines;
    }

    private static List<String> ofErasure(Run run) {
        List<String> lines = new ArrayList<>();
        for (ModelOutcome model : run.models()) {
            Tidied left = model.tidied();
            if (model.status() != ModelOutcome.Status.BUILT && left != null && left.versions() > 0) {
                lines.add(
                        model.table()
                                + " was not built again. This person is taken out of its rows, but its totals count them until it is.");
            }
        }
        List<String> places = new ArrayList<>();
        for (Tidied table : run.tidied()) {
            Check found = table.remains();
            if (found != null && found.name().equals(Check.SHARED_VALUES)) {
                lines.add(
                        "Another person has " + found.value()
                                + " of their addresses or numbers too. Those stay in that person's rows, and in rows with no subject.");
            } else if (found != null) {
                places.add("  " + table.table() + ": " + found.detail() + " (" + found.value() + ")");
            }
        }
        run.models().stream()
                .flatMap(model -> model.copies().stream())
                .filter(copy -> copy.state() != ServedCopy.State.CURRENT)
                .forEach(copy -> places.add("  the copy of " + copy.name() + " in PostgreSQL"));
        if (run.status() == Run.Status.RUNNING) {
            return lines;
        }
        if (run.status() != Run.Status.PUBLISHED) {
            lines.add("The erasure is NOT complete" + (places.isEmpty() ? "." : ". This person is still in:"));
        } else if (run.tidied().isEmpty()) {
            lines.add(
                    "The erasure is complete: no table held this person. They are kept out of later loads all the same.");
        } else {
            lines.add(
                    "Bronze keeps its rows without their personal cells. Time travel to before now has ended on the tables above.");
            lines.add(
                    places.isEmpty()
                            ? "The erasure is complete: a search of every version found this person nowhere. They are kept out of later loads."
                            : "The erasure has ended. It was accepted that this person is still in:");
        }
        lines.addAll(places);
        if (run.status() == Run.Status.BLOCKED) {
            lines.add("Once that is mended: assay retry " + run.runId());
        }
        if (run.status() == Run.Status.BLOCKED && run.tidied().stream().anyMatch(Tidied::blocks)) {
            lines.add("To replace what other people's rows say of them: assay retry " + run.runId() + " --accept "
                    + Check.REPLACE_MENTIONS + " --reason TEXT");
            lines.add("If it may stay, or is not about them: assay retry " + run.runId() + " --accept "
                    + Check.PERSON_REMAINS + " --reason TEXT");
        }
        return lines;
    }

    private static String restored(Tidied bronze) {
        return "  " + bronze.table() + ": " + count(bronze.files(), "damaged file") + " replaced from the originals"
                + (bronze.rows() == 0 ? "" : "; " + count(bronze.rows(), "row") + " with no original given up");
    }

    private static List<String> removed(List<Tidied> tidied) {
        Collection<Tidied> tables = tidied.stream()
                .filter(each -> !each.removesNothing())
                .collect(Collectors.toMap(Tidied::table, each -> each, Tidied::plus, LinkedHashMap::new))
                .values();
        TextTable table = new TextTable(Set.of(1, 2, 3, 4, 5))
                .add("removed from", "rows", "originals", "versions", "files", "branches");
        tables.forEach(each -> table.add(
                each.table(),
                count(each.rows()),
                count(each.originals()),
                count(each.versions()),
                count(each.files()),
                count(each.branches())));
        return tables.isEmpty() ? List.of() : table.lines("  ");
    }

    private static List<String> compacted(List<Tidied> tidied) {
        List<Tidied> tables = tidied.stream()
                .filter(each -> !each.compacted().equals(Compacted.NOTHING))
                .toList();
        TextTable table = new TextTable(Set.of(1, 2, 3)).add("compacted in", "files", "into", "manifests");
        tables.forEach(each -> table.add(
                each.table(),
                count(each.compacted().files()),
                count(each.compacted().into()),
                count(each.compacted().manifests())));
        return tables.isEmpty() ? List.of() : table.lines("  ");
    }
}
