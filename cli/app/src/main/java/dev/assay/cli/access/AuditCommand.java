package dev.assay.cli.access;

import dev.assay.api.access.AuditEntry;
import dev.assay.cli.shell.Subcommand;
import dev.assay.cli.shell.TextTable;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "audit", description = "Show who changed, erased or forced what, and who was refused, newest first.")
public final class AuditCommand extends Subcommand {
    @Option(names = "--limit", paramLabel = "N", defaultValue = "50", description = "How many entries to show (50).")
    int limit;

    @Override
    public Integer call() {
        List<AuditEntry> entries = api().access().audit(limit);
        TextTable table = TextTable.headed("at", "who", "role", "request", "status", "");
        entries.forEach(entry -> table.add(
                entry.at(), entry.who(), entry.role().label(), entry.request(), entry.status(), entry.detail()));
        terminal().result(entries, table::lines);
        return DONE;
    }
}
