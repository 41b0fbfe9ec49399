package dev.assay.cli.contract;

import dev.assay.api.notifications.Delivery;
import dev.assay.cli.runs.Changed;
import dev.assay.cli.shell.Subcommand;
import dev.assay.cli.shell.TextTable;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "notifications", description = "Show who was told what, newest first, or send one again.")
public final class NotificationsCommand extends Subcommand {
    @Option(names = "--retry", paramLabel = "ID", description = "Try again a delivery that was given up.")
    @Nullable
    Long retry;

    @Option(names = "--limit", paramLabel = "N", defaultValue = "50", description = "How many deliveries (50).")
    int limit;

    @Override
    public Integer call() {
        if (retry != null) {
            return Changed.report(shell(), api().registry().retryNotification(retry));
        }
        List<Delivery> deliveries = api().registry().notifications(limit);
        TextTable table = TextTable.headed("id", "when", "status", "to", "target", "subject", "last error");
        deliveries.forEach(each -> table.add(
                each.id(),
                Objects.requireNonNullElse(each.deliveredAt(), each.createdAt()),
                each.status().label(),
                each.recipient(),
                each.target(),
                each.subject(),
                each.lastError()));
        terminal().result(deliveries, table::lines);
        return DONE;
    }
}
