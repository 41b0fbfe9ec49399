package dev.assay.registry.alerts;

import static dev.assay.registry.notices.ChangeNotices.date;

import dev.assay.api.Problem;
import dev.assay.api.batches.ModelOutcome;
import dev.assay.api.runs.Run;
import dev.assay.api.runs.RunReport;
import dev.assay.core.ErrorCode;
import dev.assay.core.TableName;
import dev.assay.kit.database.AdvisoryLocks;
import dev.assay.notifications.Details;
import dev.assay.notifications.Event;
import dev.assay.notifications.Outbox;
import dev.assay.registry.notices.Audience;
import dev.assay.registry.notices.ConsoleLinks;
import dev.assay.registry.state.Registry;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;

/** Tells owners of failed runs: at once, and then once a day for as long as the same failure goes on. */
public final class FailureAlerts {
    private static final Duration QUIET = Duration.ofDays(1);
    /** A source that fails every other time is not news every other time. */
    private static final Duration QUIET_AFTER_SUCCESS = Duration.ofHours(1);

    private final Jdbi jdbi;
    private final Clock clock;
    private final ConsoleLinks links;

    /** @param subject a dataset or a table */
    private record Failure(String subject, String code, String cause) {}

    private record Earlier(String lastRun, long untold, Instant toldAt, Instant quietUntil) {}

    public FailureAlerts(Jdbi jdbi, Clock clock, ConsoleLinks links) {
        this.jdbi = jdbi;
        this.clock = clock;
        this.links = links;
    }

    /** Reporting a run again changes nothing. */
    public void report(Registry registry, RunReport report) {
        RunSubjects subjects = new RunSubjects(registry);
        List<Failure> failures = failures(report);
        if (failures.isEmpty()) {
            jdbi.useHandle(handle -> shortenQuiet(handle, report));
        }
        for (Failure failure : failures) {
            jdbi.useTransaction(transaction -> alert(transaction, subjects, report.run(), failure));
        }
    }

    private static List<Failure> failures(RunReport report) {
        Problem error = report.run().error();
        if (error == null
                || report.run().status() != Run.Status.FAILED
                || error.code().equals(ErrorCode.CANCELLED.name())) {
            return List.of();
        }
        // A source's own trouble is told as an outage.
        if (Stream.of(ErrorCode.SOURCE_UNREACHABLE, ErrorCode.SOURCE_FAILED)
                .map(ErrorCode::name)
                .anyMatch(error.code()::equals)) {
            return List.of();
        }
        if (error.code().equals(ErrorCode.MODEL_FAILED.name())) {
            return report.run().models().stream()
                    .filter(model -> model.status() == ModelOutcome.Status.FAILED)
                    .map(model -> new Failure(model.table().toString(), error.code(), String.valueOf(model.reason())))
                    .toList();
        }
        return report.subjects().stream()
                .map(subject -> new Failure(subject, error.code(), error.detail()))
                .toList();
    }

    private void alert(Handle transaction, RunSubjects subjects, Run run, Failure failure) {
        // A first failure has no row to lock.
        AdvisoryLocks.holdFor(transaction, "alert " + failure.subject());
        Instant now = clock.instant();
        Optional<Earlier> earlier = earlier(transaction, failure);
        if (earlier.filter(last -> last.lastRun().equals(occasion(run))).isPresent()) {
            return;
        }
        Optional<Earlier> quiet = earlier.filter(last -> now.isBefore(last.quietUntil()));
        remember(
                transaction,
                failure,
                run,
                quiet.map(last -> new Earlier(occasion(run), last.untold() + 1, last.toldAt(), last.quietUntil()))
                        .orElse(new Earlier(occasion(run), 0, now, now.plus(QUIET))));
        if (quiet.isPresent()) {
            return;
        }

        List<TableName> tables = subjects.tablesOf(failure.subject());
        Audience audience = new Audience(subjects.registry());
        List<String> lines = new ArrayList<>(List.of(failure.cause(), audience.affected(tables)));
        earlier.filter(last -> last.untold() > 0)
                .ifPresent(last -> lines.add("Runs that failed like this since the alert of " + date(last.toldAt())
                        + ": " + (last.untold() + 1) + "."));
        lines.add(links.run(run.runId()));
        lines.add("Next: assay runs " + shellWord(run.runId()));
        Outbox.add(
                transaction,
                new Event(
                        Event.idOf("run.failed", occasion(run), failure.subject()),
                        "run.failed",
                        now,
                        tables.stream().map(TableName::stem).findFirst().orElse(null),
                        failure.subject() + ": a " + run.kind().label() + " run failed (" + failure.code() + ")",
                        lines,
                        new Details(null, null, run.batchId(), run.runId(), null)),
                tables.stream()
                        .flatMap(subjects::contractsOf)
                        .distinct()
                        .map(audience::owner)
                        .toList());
    }

    /** Whoever starts a run through Temporal may give it the id of an earlier one. */
    private static String occasion(Run run) {
        return run.runId() + " " + run.startedAt();
    }

    private static String shellWord(String text) {
        return text.matches("[A-Za-z0-9_:.-]+") ? text : "'" + text.replace("'", "'\\''") + "'";
    }

    private static Optional<Earlier> earlier(Handle transaction, Failure failure) {
        return transaction
                .select(
                        "SELECT * FROM failure_alerts WHERE subject = ? AND code = ?",
                        failure.subject(),
                        failure.code())
                .map((row, context) -> new Earlier(
                        row.getString("last_run"),
                        row.getLong("untold"),
                        row.getTimestamp("told_at").toInstant(),
                        row.getTimestamp("quiet_until").toInstant()))
                .findOne();
    }

    private static void remember(Handle transaction, Failure failure, Run run, Earlier state) {
        transaction.execute(
                """
                INSERT INTO failure_alerts VALUES (?, ?, ?, ?, ?, ?, ?)
                ON CONFLICT (subject, code) DO UPDATE SET (run_kind, last_run, untold, told_at, quiet_until) =
                    (excluded.run_kind, excluded.last_run, excluded.untold, excluded.told_at, excluded.quiet_until)
                """,
                failure.subject(),
                failure.code(),
                run.kind().label(),
                state.lastRun(),
                state.untold(),
                state.toldAt(),
                state.quietUntil());
    }

    /** A load by hand says nothing of a source, so only a run of the kind that failed counts; for a model, any build. */
    private static void shortenQuiet(Handle handle, RunReport report) {
        Stream<String> built = report.run().models().stream()
                .filter(model -> model.status() == ModelOutcome.Status.BUILT)
                .map(model -> model.table().toString());
        handle.createUpdate("""
                        UPDATE failure_alerts SET quiet_until = told_at + :seconds * interval '1 second'
                        WHERE subject = ANY (:built) OR (subject = ANY (:subjects) AND run_kind = :kind)
                        """)
                .bind("seconds", QUIET_AFTER_SUCCESS.toSeconds())
                .bindArray("built", String.class, built.toList())
                .bindArray("subjects", String.class, report.subjects())
                .bind("kind", report.run().kind().label())
                .execute();
    }
}
