package dev.assay.cli.reading;

import dev.assay.api.freshness.Freshness;
import dev.assay.api.freshness.SlaHistory;
import dev.assay.cli.shell.Subcommand;
import dev.assay.cli.shell.Terminal;
import dev.assay.cli.shell.TextTable;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "freshness", description = "Hold tables against their promises of freshness; exit 1 if one is stale.")
public final class FreshnessCommand extends Subcommand {
    @Parameters(arity = "0..1", paramLabel = "TABLE", description = "Only this table.")
    @Nullable
    String table;

    @Option(names = "--history", description = "Show the table's periods in and out of SLA instead.")
    boolean history;

    @Option(names = "--days", paramLabel = "N", defaultValue = "30", description = "How far the history goes (30).")
    int days;

    @Override
    public Integer call() {
        if (history) {
            if (table == null) {
                throw new AssayException(
                        ErrorCode.BAD_REQUEST,
                        "--history needs a table, as in `assay freshness silver.orders --history`.");
            }
            SlaHistory found = api().tables().slaHistory(table, days);
            terminal().result(found, () -> lines(found));
            return DONE;
        }
        List<Freshness> tables = api().tables().freshness(table == null ? List.of() : List.of(table));
        terminal().result(tables, () -> lines(tables));
        return tables.stream().anyMatch(each -> each.state() == Freshness.State.STALE) ? SAID_NO : DONE;
    }

    private static List<String> lines(List<Freshness> tables) {
        if (tables.isEmpty()) {
            return List.of("No contract promises a freshness. Give one a `latency` in slaProperties, or expectedBy.");
        }
        TextTable text = TextTable.headed("table", "state", "as of", "due", "in SLA", "promise");
        for (Freshness each : tables) {
            Freshness.Deadline deadline = each.deadline();
            text.add(
                    each.table(),
                    each.state().label(),
                    deadline == null ? null : deadline.asOf(),
                    deadline == null ? null : deadline.dueAt(),
                    percent(each.shareInSla()),
                    deadline == null ? null : promise(each, deadline));
        }
        List<String> lines = new ArrayList<>(text.lines());
        tables.stream()
                .flatMap(each -> Stream.ofNullable(each.breach()))
                .map(breach -> breach.detail() + "   Next: " + breach.nextCommand())
                .distinct()
                .forEach(lines::add);
        return lines;
    }

    private static String promise(Freshness table, Freshness.Deadline deadline) {
        return deadline.promise().inWords()
                + (deadline.promisedBy().equals(table.table()) ? "" : ", from " + deadline.promisedBy());
    }

    private static List<String> lines(SlaHistory history) {
        String days = " the last " + Terminal.count(history.days(), "day");
        if (history.items().isEmpty()) {
            return List.of(history.table() + " was not watched in" + days + ".");
        }
        TextTable text = TextTable.headed("from", "to", "state", "why");
        history.items()
                .forEach(period ->
                        text.add(period.from(), period.to(), period.inSla() ? "in SLA" : "breached", period.detail()));
        List<String> lines = new ArrayList<>(text.lines());
        if (history.next() != null) {
            lines.add("Older periods are left out; the share counts them.");
        }
        lines.add(history.table() + " was in SLA for " + percent(history.shareInSla())
                + " of the time that it was watched in" + days + ".");
        return lines;
    }

    /** Rounded down, so that 100% means it. */
    private static String percent(@Nullable Double share) {
        return share == null ? "" : BigDecimal.valueOf(share).movePointRight(2).setScale(2, RoundingMode.DOWN) + "%";
    }
}
