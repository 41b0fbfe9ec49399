package dev.assay.cli.runs;

import dev.assay.api.maintenance.Verification;
import dev.assay.api.maintenance.Verification.Status;
import dev.assay.api.registry.TableDirectory;
import dev.assay.api.registry.TableEntry;
import dev.assay.api.runs.Run;
import dev.assay.cli.shell.Shell;
import dev.assay.core.Layer;
import dev.assay.core.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Has each table verified by its service. */
public record Verifier(Shell shell) {

    /** @param table null for all */
    public List<Verification> verify(@Nullable String table) {
        List<TableName> tables = tables(table);
        List<Verification> found = new ArrayList<>();
        try (ProgressBar progress = new ProgressBar(shell.terminal())) {
            for (int i = 0; i < tables.size(); i++) {
                progress.show((double) i / tables.size(), "verifying " + tables.get(i), "");
                settled(tables.get(i), progress).stream()
                        .filter(each -> !found.contains(each))
                        .forEach(found::add);
            }
        }
        return found;
    }

    /** Those that are under way now. */
    public void awaitRuns() {
        try (ProgressBar progress = new ProgressBar(shell.terminal())) {
            awaitRuns(progress);
        }
    }

    private void awaitRuns(ProgressBar progress) {
        shell.api().runs().newest(null, 200).stream()
                .filter(run -> run.status() == Run.Status.RUNNING)
                .forEach(run -> new RunWatch(shell, shell.api()).await(run.runId(), progress));
    }

    /** Each after the layers that it is made from. A history and a quarantine go with their silver table. */
    private List<TableName> tables(@Nullable String table) {
        TableDirectory directory = shell.api().registry().directory();
        Stream<TableEntry> chosen = table == null
                ? directory.entries().stream().filter(entry -> entry.state() != TableEntry.State.RETIRED)
                : Stream.of(directory.resolve(TableName.parse(table)));
        return chosen.filter(entry -> !entry.view())
                .map(entry -> leaderOf(entry.table(), directory))
                .distinct()
                .sorted()
                .toList();
    }

    private static TableName leaderOf(TableName table, TableDirectory directory) {
        if (table.layer() == Layer.QUARANTINE) {
            return new TableName(Layer.SILVER, table.name());
        }
        if (table.layer() != Layer.SILVER || table.major().isEmpty()) {
            return table;
        }
        TableName quarantine = TableName.versioned(
                Layer.QUARANTINE, table.dataset(), table.major().getAsInt());
        return directory.find(quarantine).isPresent() ? leaderOf(quarantine, directory) : table;
    }

    /** A run under way may be about to bring the table level, so a fault counts only if it outlasts those runs. */
    private List<Verification> settled(TableName name, ProgressBar progress) {
        List<Verification> first = shell.api().tables().verify(name);
        if (first.stream().noneMatch(Verification::failed)) {
            return first;
        }
        awaitRuns(progress);
        return shell.api().tables().verify(name).stream()
                .map(again -> unlessCatchingUp(again, first))
                .toList();
    }

    /** Under a steady stream of batches a table is often behind, and moves on all the same. */
    static Verification unlessCatchingUp(Verification again, List<Verification> first) {
        boolean stuck = first.stream()
                .anyMatch(before -> before.failed()
                        && before.table().equals(again.table())
                        && before.subject() == again.subject()
                        && (before.status() == Status.DIFFERS || Objects.equals(before.version(), again.version())));
        return again.status() == Status.BEHIND && !stuck
                ? Verification.skipped(again.table(), again.subject(), "it is following batches that came meanwhile")
                : again;
    }
}
