package dev.assay.registry.freshness;

import dev.assay.api.freshness.Freshness;
import dev.assay.api.freshness.Freshness.Breach;
import dev.assay.api.freshness.Freshness.Deadline;
import dev.assay.api.freshness.Sla;
import dev.assay.api.freshness.SlaHistory.Period;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.core.Layer;
import dev.assay.core.TableName;
import dev.assay.registry.notices.ConsoleLinks;
import dev.assay.registry.state.Registry;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;

/**
 * Turns measurements into history and news. A period and its notification commit together, so each breach and each
 * recovery is told once, however often a look is repeated.
 */
public final class SlaMonitor {
    /** Runs and deadlines bring the looks about. These two catch what comes another way. */
    private static final Duration LONGEST_PAUSE = Duration.ofMinutes(15);

    private static final Duration PAUSE_IN_BREACH = Duration.ofMinutes(1);
    private static final Duration PAUSE_AFTER_FAILURE = Duration.ofSeconds(5);
    /** Longer than a restart. */
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    private static final int TABLES_AT_ONCE = 25;

    private final Jdbi jdbi;
    private final Clock clock;
    private final ConsoleLinks links;
    private final Function<List<TableName>, List<Freshness>> measure;

    public SlaMonitor(Jdbi jdbi, Clock clock, ConsoleLinks links, Function<List<TableName>, List<Freshness>> measure) {
        this.jdbi = jdbi;
        this.clock = clock;
        this.links = links;
        this.measure = measure;
    }

    /** Looks at the changed tables and at those whose time has come. Returns the time of the next look. */
    public Optional<Instant> check(Registry registry, List<Sla> slas, List<TableName> changed) {
        Instant now = clock.instant();
        List<TableName> due = jdbi.withHandle(handle -> {
            new SlaStates(handle).watchOnly(slas.stream().map(Sla::table).toList(), now);
            return new SlaStates(handle).toLookAt(changed, now);
        });
        SlaNotices notices = new SlaNotices(registry, links);
        for (int first = 0; first < due.size(); first += TABLES_AT_ONCE) {
            look(due.subList(first, Math.min(due.size(), first + TABLES_AT_ONCE)), notices);
        }
        return jdbi.withHandle(handle -> new SlaStates(handle).nextLook());
    }

    private void look(List<TableName> tables, SlaNotices notices) {
        List<Freshness> measured;
        try {
            measured = measure.apply(tables);
        } catch (AssayException e) {
            if (tables.size() > 1 && e.code() != ErrorCode.UNREACHABLE) {
                // One table that cannot be read must not hide the others.
                tables.forEach(table -> look(List.of(table), notices));
            } else {
                tables.forEach(table -> jdbi.useTransaction(handle -> couldNotLook(handle, table, e, notices)));
            }
            return;
        }
        for (Freshness found : measured) {
            jdbi.useTransaction(handle -> {
                if (new SlaStates(handle).measured(found, nextLook(found))) {
                    record(handle, found, notices);
                }
            });
        }
    }

    /** A service that is down stops the data too, so it must not also stop the alarm. */
    private void couldNotLook(Handle transaction, TableName table, AssayException cause, SlaNotices notices) {
        Instant now = clock.instant();
        Breach unmeasured = new Breach(
                Freshness.Cause.UNMEASURED,
                table,
                null,
                "Its deadline has passed, and it cannot be looked at: " + cause.getMessage(),
                "assay status");
        new SlaStates(transaction)
                .unmeasured(table, now, now.plus(PAUSE_AFTER_FAILURE), now.minus(PATIENCE))
                .filter(last -> last.breach() == null
                        && last.deadline() != null
                        && now.isAfter(last.deadline().dueAt()))
                .map(last ->
                        new Freshness(table, last.alias(), Freshness.State.STALE, last.deadline(), unmeasured, null))
                .filter(presumed -> new SlaStates(transaction).measured(presumed, now.plus(PAUSE_AFTER_FAILURE)))
                .ifPresent(presumed -> record(transaction, presumed, notices));
    }

    private void record(Handle transaction, Freshness found, SlaNotices notices) {
        Instant now = clock.instant();
        SlaPeriods periods = new SlaPeriods(transaction);
        Breach breach = found.breach();
        Deadline deadline = found.deadline();
        Period period = periods.current(found.table()).orElseGet(() -> periods.begin(found.table(), now, breach));
        if (period.inSla() != (breach == null)) {
            // A breach counts from its deadline, even if the stack was down then.
            Instant turn =
                    breach != null && deadline != null && deadline.dueAt().isAfter(period.from())
                            ? deadline.dueAt()
                            : now;
            boolean told = periods.end(period, turn);
            if (told && deadline != null && deadline.asOf() != null) {
                notices.recovered(transaction, found, deadline, period, now);
            }
            period = periods.begin(found.table(), turn, breach);
        }
        if (breach != null && deadline != null && isOwnPromise(found.table(), deadline) && periods.markTold(period)) {
            notices.breached(transaction, found, deadline, breach, period, now);
        }
    }

    /** Bronze, history and the models downstream are late with their silver table, whose notification speaks for them. */
    private static boolean isOwnPromise(TableName table, Deadline deadline) {
        boolean isHistory = table.layer() == Layer.SILVER && !table.dataset().equals(table.stem());
        return table.layer() != Layer.BRONZE
                && !isHistory
                && deadline.promisedBy().equals(table);
    }

    private Instant nextLook(Freshness found) {
        if (found.breach() != null) {
            return clock.instant().plus(PAUSE_IN_BREACH);
        }
        Instant latest = clock.instant().plus(LONGEST_PAUSE);
        Deadline deadline = found.deadline();
        return deadline != null && deadline.dueAt().isBefore(latest) ? deadline.dueAt() : latest;
    }
}
