package dev.assay.cli.runs;

import static dev.assay.cli.shell.Terminal.count;

import dev.assay.api.runs.Run;
import dev.assay.api.upkeep.Compacted;
import dev.assay.api.upkeep.Tidied;
import dev.assay.cli.shell.TextTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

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
        if (run.status() == Run.Status.PUBLISHED && run.tidied().isEmpty()) {
            lines.add(
                    erasure
                            ? "No table held this person. They are kept out of later loads all the same."
                            : "There is nothing to remove or to compact.");
        } else if (erasure && run.status() == Run.Status.PUBLISHED) {
            lines.add(
                    "Bronze keeps its rows, but their personal cells can never be opened. This person is kept out of later loads.");
            lines.add("Time travel to before now has ended on the other tables above.");
        } else if (erasure && run.status() != Run.Status.RUNNING) {
            lines.add(
                    "The erasure is NOT complete: a table or a copy that was not built again may still hold this person.");
        }
        return lines;
    }

    private static String restored(Tidied bronze) {
        return "  " + bronze.table() + ": " + count(bronze.files(), "damaged file") + " replaced from the originals"
                + (bronze.rows() == 0 ? "" : "; " + count(bronze.rows(), "row") + " with no original given up");
    }

    private static List<String> removed(List<Tidied> tidied) {
        List<Tidied> tables =
                tidied.stream().filter(each -> !each.removesNothing()).toList();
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
