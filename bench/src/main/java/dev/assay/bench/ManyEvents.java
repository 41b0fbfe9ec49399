package dev.assay.bench;

import dev.assay.core.Service;
import dev.assay.stack.LocalStack;
import dev.assay.stack.StackAccess;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.LongStream;

/** Single events from fifty clients: against one client, and without a verdict against single rows into PostgreSQL. */
record ManyEvents() implements Measure {
    private static final int CLIENTS = 50;
    private static final int ALONE = 20;
    private static final int WAITING = ALONE * CLIENTS;
    private static final int NOT_WAITING = 20_000;
    private static final int LOOKS = 30;

    @Override
    public List<Figure> take(Workbench bench, int round) {
        Launcher assay = bench.assay();
        LocalStack local = assay.stack();
        StackAccess stack = local.access().orElseThrow();
        double one;
        double crowd;
        double stored;
        double inserted;
        try (AssayContender dataset = bench.contender();
                SingleInserts table = new SingleInserts(local.login(Service.GOLD), CLIENTS)) {
            Orders toAssay = new Orders(bench);
            one = toAssay.rate("one client", 1, ALONE, new PostedEvents(stack, true));
            crowd = toAssay.rate(CLIENTS + " clients", CLIENTS, WAITING, new PostedEvents(stack, true));
            stored = toAssay.rate("with wait=0", CLIENTS, NOT_WAITING, new PostedEvents(stack, false));
            Answer expected = toAssay.tally.answer();
            Answer found = dataset.answer();
            for (int look = 1; look < LOOKS && !found.equals(expected); look++) {
                found = dataset.answer();
            }
            Workbench.require("Assay after the events", found, expected);

            Orders toPostgres = new Orders(bench);
            inserted = toPostgres.rate("into PostgreSQL", CLIENTS, NOT_WAITING, table);
            table.requireRows(toPostgres.sent);
        } catch (SQLException e) {
            throw new IllegalStateException("PostgreSQL failed", e);
        }
        return List.of(
                new Figure.Amount("events with a verdict, " + CLIENTS + " clients against one", crowd / one, "times"),
                new Figure.Amount("  one client", one, "a second"),
                new Figure.Amount("  " + CLIENTS + " clients", crowd, "a second"),
                new Figure.Amount("events with wait=0, against single inserts", stored / inserted, "times"),
                new Figure.Amount("  events", stored, "a second"),
                new Figure.Amount("  inserts", inserted, "a second"));
    }

    /** New orders, each sent once. */
    private static final class Orders {
        private final Workbench bench;
        private final Tally tally = new Tally(2 * (ALONE + WAITING + NOT_WAITING));
        private long sent;

        Orders(Workbench bench) {
            this.bench = bench;
        }

        /** Events a second, after as many that are not timed. */
        double rate(String what, int clients, int events, Clients.Sending sending) {
            Clients.send(clients, next(events), sending);
            List<Order> timed = next(events);
            return events / bench.time(events + " events, " + what, () -> Clients.send(clients, timed, sending));
        }

        private List<Order> next(int events) {
            List<Order> orders = LongStream.range(sent, sent + events)
                    .mapToObj(serial -> new Order(serial, serial, (int) (serial % 365), false))
                    .toList();
            sent += events;
            orders.forEach(tally::add);
            return orders;
        }
    }
}
