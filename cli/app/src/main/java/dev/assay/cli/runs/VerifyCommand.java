package dev.assay.cli.runs;

import dev.assay.api.maintenance.Verification;
import dev.assay.api.maintenance.Verification.Status;
import dev.assay.api.registry.TableDirectory;
import dev.assay.api.registry.TableEntry;
import dev.assay.api.runs.Run;
import dev.assay.cli.shell.Subcommand;
import dev.assay.cli.shell.Terminal;
import dev.assay.cli.shell.TextTable;
import dev.assay.core.Layer;
import dev.assay.core.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "verify",
        description =
                "Check that files are whole, that tables equal their rebuilds, and copies in PostgreSQL their tables; exit 1 if not. It changes nothing.")
public final class VerifyCommand extends Subcommand {
    @Parameters(arity = "0..1", paramLabel = "TABLE", description = "Only this table, such as silver.orders.")
    @Nullable
    String table;

    @Override
    public Integer call() {
        List<TableName> tables = tables();
        List<Verification> found = new ArrayList<>();
        try (ProgressBar progress = new ProgressBar(terminal())) {
            for (int i = 0; i < tables.size(); i++) {
                progress.show((double) i / tables.size(), "verifying " + tables.get(i), "");
                settled(tables.get(i), progress).stream()
                        .filter(each -> !found.contains(each))
                        .forEach(found::add);
            }
        }
        terminal().result(found, () -> lines(found));
        return found.stream().anyMatch(Verification::failed) ? SAID_NO : DONE;
    }

    /** Each after the layers that it is made from. A history and a quarantine go with their silver table. */
    private List<TableName> tables() {
        TableDirectory directory = api().registry().directory();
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
        List<Verification> first = api().tables().verify(name);
        if (first.stream().noneMatch(Verification::failed)) {
            return first;
        }
        api().runs().newest(null, 200).stream()
                .filter(run -> run.status() == Run.Status.RUNNING)
                .forEach(run -> new RunWatch(shell(), api()).await(run.runId(), progress));
        return api().tables().verify(name).stream()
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

    private static List<String> lines(List<Verification> found) {
        if (found.isEmpty()) {
            return List.of("Nothing is stored that could be verified.");
        }
        TextTable text = TextTable.headed("table", "files", "rows", "copy");
        found.stream()
                .map(Verification::table)
                .distinct()
                .sorted()
                .forEach(table -> text.add(Stream.concat(
                                Stream.of(table.toString()),
                                Stream.of(Verification.Subject.values()).map(subject -> status(found, table, subject)))
                        .toArray()));
        List<String> lines = new ArrayList<>(text.lines());
        found.stream()
                .filter(each -> each.detail() != null)
                .forEach(each -> lines.add(each.status().label() + "  "
                        + (each.subject() == Verification.Subject.COPY ? "the copy of " : "") + each.table() + ": "
                        + each.detail()));
        found.stream()
                .filter(Verification::failed)
                .flatMap(each -> Stream.ofNullable(each.mend()))
                .distinct()
                .forEach(command -> lines.add("To mend it: " + command));
        long skipped =
                found.stream().filter(each -> each.status() == Status.SKIPPED).count();
        if (found.stream().noneMatch(Verification::failed)) {
            lines.add("Nothing differs"
                    + (skipped == 0 ? "." : ", with " + Terminal.count(skipped, "comparison") + " skipped."));
        }
        return lines;
    }

    private static String status(List<Verification> found, TableName table, Verification.Subject subject) {
        return found.stream()
                .filter(each -> each.table().equals(table) && each.subject() == subject)
                .map(each -> each.status().label())
                .findFirst()
                .orElse("");
    }
}
