package dev.assay.cli.runs;

import static dev.assay.cli.shell.Terminal.count;

import dev.assay.api.runs.Run;
import dev.assay.cli.shell.TextTable;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** What an erasure or the upkeep removed, told for a person. */
final class TidyText {
    private TidyText() {}

    static List<String> of(Run run) {
        if (run.kind() != Run.Kind.ERASE && run.kind() != Run.Kind.MAINTAIN) {
            return List.of();
        }
        boolean erasure = run.kind() == Run.Kind.ERASE;
        List<String> lines = new ArrayList<>();
        if (!run.tidied().isEmpty()) {
            TextTable table =
                    new TextTable(Set.of(1, 2, 3, 4)).add("removed from", "rows", "originals", "versions", "files");
            run.tidied()
                    .forEach(each -> table.add(
                            each.table(),
                            count(each.rows()),
                            count(each.originals()),
                            count(each.versions()),
                            count(each.files())));
            lines.addAll(table.lines("  "));
        }
        if (run.status() == Run.Status.PUBLISHED && run.tidied().isEmpty()) {
            lines.add(
                    erasure
                            ? "No table held this person. They are kept out of later loads all the same."
                            : "There is nothing to remove.");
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
}
