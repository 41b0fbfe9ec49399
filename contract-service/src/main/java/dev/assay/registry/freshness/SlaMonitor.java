package dev.assay.registry.freshness;

import dev.assay.api.freshness.Freshness;
import dev.assay.api.freshness.Freshness.Breach;
import dev.assay.api.freshness.Freshness.Deadline;
import dev.assay.api.freshness.Sla;
import dev.assay.api.freshness.SlaHistory.Period;
import dev.assay.core.Layer;
import dev.assay.core.TableName;
import dev.assay.registry.notices.ConsoleLinks;
import dev.assay.registry.state.Registry;
import dev.assay.workflows.api.FreshnessMeter.Due;
import dev.assay.workflows.api.FreshnessMeter.Failure;
import dev.assay.workflows.api.FreshnessMeter.Measured;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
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

    /** Bounds what one look adds to the workflow's history. */
    private static final int TABLES_AT_ONCE = 25;

    private final Jdbi jdbi;
    private final Clock clock;
    private final ConsoleLinks links;

    public SlaMonitor(Jdbi jdbi, Clock clock, ConsoleLinks links) {
        this.jdbi = jdbi;
        this.clock = clock;
        this.links = links;
    }

    /** Of the changed tables and those whose time has come. */
    public Due due(List<Sla> slas, List<TableName> changed) {
        // No finer than PostgreSQL and a payload keep it.
        Instant now = clock.instant().truncatedTo(ChronoUnit.MILLIS);
        return jdbi.withHandle(handle -> {
            new SlaStates(handle).watchOnly(slas.stream().map(Sla::table).toList(), now);
            return new Due(now, new SlaStates(handle).toLookAt(changed, now, TABLES_AT_ONCE));
        });
    }

    /** Returns the time of the next look. */
    public Optional<Instant> record(Registry registry, Measured measured) {
        SlaNotices notices = new SlaNotices(registry, links);
        for (Freshness found : measured.found()) {
            ifStillDue(found.table(), measured.at(), handle -> record(handle, found, nextLook(found), notices));
        }
        for (Failure failure : measured.failures()) {
            ifStillDue(failure.table(), measured.at(), handle -> couldNotLook(handle, failure, notices));
        }
        return jdbi.withHandle(handle -> new SlaStates(handle).nextLook());
    }

    /** An attempt that Temporal has given up on must not write its measurement over a newer one. */
    private void ifStillDue(TableName table, Instant at, Consumer<Handle> work) {
        jdbi.useTransaction(handle -> {
            if (new SlaStates(handle).isStillDue(table, at)) {
                work.accept(handle);
            }
        });
    }

    /** A service that is down stops the data too, so it must not also stop the alarm. */
    private void couldNotLook(Handle transaction, Failure failure, SlaNotices notices) {
        TableName table = failure.table();
        Instant now = clock.instant();
        Breach unmeasured = new Breach(
                Freshness.Cause.UNMEASURED,
                table,
                null,
                "Its deadline has passed, and it cannot be looked at: " + failure.cause(),
                "assay status");
        new SlaStates(transaction)
                .unmeasured(table, now, now.plus(PAUSE_AFTER_FAILURE), now.minus(PATIENCE))
                .filter(last -> last.breach() == null
                        && last.deadline() != null
                        && now.isAfter(last.deadline().dueAt()))
                .map(last ->
                        new Freshness(table, last.alias(), Freshness.State.STALE, last.deadline(), unmeasured, null))
                .ifPresent(presumed -> record(transaction, presumed, now.plus(PAUSE_AFTER_FAILURE), notices));
    }

    private void record(Handle transaction, Freshness found, Instant lookAt, SlaNotices notices) {
        new SlaStates(transaction).measured(found, lookAt);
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
