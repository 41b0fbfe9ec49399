package dev.assay.cli.contract;

import dev.assay.api.registry.HistoryEntry;
import dev.assay.cli.shell.Subcommand;
import dev.assay.cli.shell.TextTable;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "history", description = "Show what was done to the registry, newest first.")
final class HistoryCommand extends Subcommand {
    @Parameters(
            arity = "0..1",
            paramLabel = "SUBJECT",
            description = "A contract's id, DATASET@MAJOR, a model or a consumer.")
    @Nullable
    String subject;

    @Option(names = "--limit", paramLabel = "N", defaultValue = "50", description = "How many entries (50).")
    int limit;

    @Override
    public Integer call() {

        List<HistoryEntry> entries = api().registry().history(subject, limit);
        TextTable table = TextTable.headed("when", "subject", "action", "detail");
        entries.forEach(entry -> table.add(entry.at(), entry.subject(), entry.action(), entry.detail()));
        terminal().result(entries, table::lines);
        return DONE;
    }
}
