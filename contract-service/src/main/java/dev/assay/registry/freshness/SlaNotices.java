package dev.assay.registry.freshness;

import static dev.assay.registry.notices.ChangeNotices.date;

import dev.assay.api.freshness.Freshness;
import dev.assay.api.freshness.Freshness.Breach;
import dev.assay.api.freshness.Freshness.Deadline;
import dev.assay.api.freshness.SlaHistory.Period;
import dev.assay.api.registry.TableEntry;
import dev.assay.core.TableName;
import dev.assay.notifications.Details;
import dev.assay.notifications.Event;
import dev.assay.notifications.Outbox;
import dev.assay.registry.notices.Audience;
import dev.assay.registry.notices.ConsoleLinks;
import dev.assay.registry.state.Registry;
import java.time.Instant;
import java.util.List;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** Words and sends what a table's owner and consumers hear of its freshness. */
record SlaNotices(Registry registry, ConsoleLinks links) {

    void breached(Handle transaction, Freshness found, Deadline deadline, Breach breach, Period period, Instant now) {
        TableName table = found.table();
        send(
                transaction,
                new News("freshness.breached", table, period, breach.batchId()),
                table + (found.state() == Freshness.State.EMPTY ? " is overdue and empty" : " is stale"),
                List.of(
                        breach.detail(),
                        "Its contract promises: " + deadline.promise().inWords() + ". That fell due on "
                                + date(deadline.dueAt()) + ".",
                        new Audience(registry).affected(List.of(table)),
                        links.table(table),
                        "Next: " + breach.nextCommand()),
                now);
    }

    void recovered(Handle transaction, Freshness found, Deadline deadline, Period breach, Instant now) {
        TableName table = found.table();
        send(
                transaction,
                new News("freshness.recovered", table, breach, null),
                table + " is fresh again",
                List.of(
                        "It was out of its SLA from " + date(breach.from()) + " to " + date(now) + ".",
                        "Its next deadline is " + date(deadline.dueAt()) + ".",
                        new Audience(registry).affected(List.of(table)),
                        links.table(table),
                        "Its history: assay freshness " + table + " --history"),
                now);
    }

    private record News(
            String type,
            TableName table,
            Period breach,
            @Nullable Long batchId) {
        String id() {
            return Event.idOf(type, table.toString(), breach.id() + " " + breach.from());
        }
    }

    private void send(Handle transaction, News news, String subject, List<String> lines, Instant now) {
        TableName table = news.table();
        TableEntry entry = registry.graph().directory().resolve(table);
        Integer major =
                table.major().isPresent() ? Integer.valueOf(table.major().getAsInt()) : null;
        Details details = new Details(entry.contractVersion(), major, news.batchId(), null, null);
        Audience audience = new Audience(registry);
        Outbox.add(
                transaction,
                new Event(news.id(), news.type(), now, table.stem(), subject, lines, details),
                entry.contract() == null
                        ? audience.readers(List.of(table))
                        : audience.ownerAndReaders(entry.contract(), List.of(table)));
    }
}
