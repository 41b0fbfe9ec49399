package dev.assay.registry.notices;

import dev.assay.api.batches.Rebuilt;
import dev.assay.api.batches.Rejection;
import dev.assay.api.batches.Verdict;
import dev.assay.api.checks.Check;
import dev.assay.api.registry.DatasetMajor;
import dev.assay.core.Sha256;
import dev.assay.formats.values.Reasons;
import dev.assay.kit.database.Examples;
import dev.assay.notifications.Details;
import dev.assay.notifications.Dispatcher;
import dev.assay.notifications.Event;
import dev.assay.notifications.Outbox;
import dev.assay.notifications.Recipient;
import dev.assay.registry.state.Major;
import dev.assay.registry.state.Registry;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;

/** Tells the owner of a blocked batch and of drift, and the consumers too of each new reason for rejection. */
@Singleton
public class VerdictNotices {
    /** A reason that has not been seen for this long is news again. */
    private static final Duration FORGOTTEN_AFTER = Duration.ofDays(7);

    private static final int LISTED_REASONS = 20;

    private final Jdbi jdbi;
    private final Clock clock;
    private final Dispatcher dispatcher;

    VerdictNotices(Jdbi jdbi, Clock clock, Dispatcher dispatcher) {
        this.jdbi = jdbi;
        this.clock = clock;
        this.dispatcher = dispatcher;
    }

    /** Returns the names of those who can be reached. */
    public List<String> report(Registry registry, Verdict verdict) {
        List<String> drift = Stream.concat(
                        verdict.newColumns().stream()
                                .map(
                                        name -> name
                                                + " is not in the contract; bronze keeps it, and a version that adds it is filled from there."),
                        verdict.missingColumns().stream().map(name -> name + " is optional, and was not in the batch."))
                .toList();
        boolean quiet = verdict.status() == Verdict.Status.PUBLISHED
                && verdict.rejections().isEmpty()
                && drift.isEmpty()
                && verdict.checks().stream().allMatch(check -> check.status() == Check.Status.PASSED);
        if (quiet || verdict.status() == Verdict.Status.VOID || verdict.status() == Verdict.Status.EXPIRED) {
            return List.of();
        }
        DatasetMajor id = new DatasetMajor(verdict.dataset(), verdict.major());
        Details details =
                new Details(verdict.contractVersion(), verdict.major(), verdict.batchId(), verdict.runId(), null);
        String batch = verdict.dataset() + ", batch " + verdict.batchId();
        String seeRows = "See the rows: assay rejects " + id + " --batch " + verdict.batchId();
        return tell(registry, id, details, telling -> {
            if (verdict.status() == Verdict.Status.REVERTED) {
                telling.toAll(
                        "batch.reverted",
                        batch + " is reverted",
                        List.of(
                                verdict.table() + " and the models that read it are built again without it.",
                                "See the run: assay runs " + verdict.runId()));
                return;
            }
            if (verdict.heldBack()) {
                telling.ofHeldDelivery(List.of(
                        String.valueOf(verdict.blockedBecause()),
                        "Bronze keeps its batches. None of its tables has changed, nor have the models that read them.",
                        "See the run: assay runs " + verdict.runId()));
                return;
            }
            if (verdict.blocked()) {
                List<String> lines = new ArrayList<>(List.of(String.valueOf(verdict.blockedBecause())));
                verdict.furtherStops().forEach(check -> lines.add(check.summary()));
                lines.addAll(describe(verdict.rejections()));
                lines.add("Bronze keeps the batch. " + verdict.table() + " and the models that read it are unchanged.");
                lines.add(verdict.rejections().isEmpty() ? "See the run: assay runs " + verdict.runId() : seeRows);
                telling.toOwner("batch.blocked", batch + " is blocked", lines);
                return;
            }
            String subject = String.format(
                    Locale.ROOT,
                    "%s: %,d of %,d rows were rejected",
                    batch,
                    verdict.rows().rejected(),
                    verdict.rows().read());
            telling.newReasons(subject, verdict.rejections(), seeRows);
            telling.checksLetThrough(batch, verdict.checks());
            List<String> unusual = verdict.checks().stream()
                    .filter(Check::warnsOfBatch)
                    .map(Check::summary)
                    .toList();
            if (!unusual.isEmpty()) {
                String undo = "If it is wrong: assay revert " + verdict.dataset() + " " + verdict.batchId();
                telling.toOwner(
                        "batch.unusual",
                        batch + " is published, but is unusual",
                        Stream.concat(unusual.stream(), Stream.of(undo)).toList());
            }
            List<String> news = drift.stream()
                    .filter(line -> telling.isNews(line, Instant.EPOCH))
                    .toList();
            if (!news.isEmpty()) {
                telling.toOwner("dataset.drift", batch + ": its columns differ from the contract's", news);
            }
        });
    }

    public List<String> report(Registry registry, Rebuilt rebuilt) {
        DatasetMajor id =
                new DatasetMajor(rebuilt.table().stem(), rebuilt.table().major().orElseThrow());
        String subject = String.format(
                Locale.ROOT,
                "%s: under %s, %,d stored rows are rejected",
                rebuilt.table(),
                rebuilt.contractVersion(),
                rebuilt.rejected());
        return tell(registry, id, new Details(rebuilt.contractVersion(), id.major(), null, null, null), telling -> {
            if (rebuilt.blocked()) {
                List<String> lines = new ArrayList<>(rebuilt.checks().stream()
                        .filter(Check::blocks)
                        .map(Check::summary)
                        .toList());
                lines.add(
                        "Readers see the table as it was. `assay runs --dataset " + id.dataset() + "` shows the run.");
                telling.toOwner(
                        "table.blocked",
                        rebuilt.table() + ": a " + rebuilt.cause().wording() + " is blocked",
                        lines);
                return;
            }
            telling.newReasons(subject, rebuilt.rejections(), "See the rows: assay rejects " + id);
            telling.checksLetThrough(rebuilt.table().toString(), rebuilt.checks());
        });
    }

    /** What {@link #line} has quoted, before a dataset was known to be personal. */
    public void forgetExamples(List<String> datasets) {
        jdbi.useHandle(handle -> handle.createUpdate(
                        "UPDATE notification_events SET event = regexp_replace(event, :quoted, '', 'g') WHERE event ~ :quoted AND event ~ :about")
                .bind("quoted", "; e\\.g\\. \\\\\"" + Examples.IN_A_STRING)
                .bind("about", Examples.naming(datasets))
                .execute());
    }

    private List<String> tell(Registry registry, DatasetMajor id, Details details, Consumer<Telling> what) {
        List<Recipient> told = new ArrayList<>();
        registry.major(id)
                .ifPresent(major -> jdbi.useTransaction(transaction -> what.accept(
                        new Telling(transaction, new Audience(registry), major, details, clock.instant(), told))));
        dispatcher.wake();
        return told.stream()
                .filter(recipient -> !recipient.targets().isEmpty())
                .map(Recipient::name)
                .distinct()
                .toList();
    }

    private static List<String> describe(List<Rejection> rejections) {
        return rejections.stream()
                .limit(LISTED_REASONS)
                .map(VerdictNotices::line)
                .toList();
    }

    public static String line(Rejection rejection) {
        return String.format(
                Locale.ROOT,
                "%,d x %s%s; e.g. %s",
                rejection.rows(),
                rejection.column() == null ? "" : rejection.column() + ": ",
                rejection.reason(),
                rejection.evidence());
    }

    /** What is remembered as told and what is put in the outbox commit together. */
    private record Telling(
            Handle transaction, Audience audience, Major major, Details details, Instant now, List<Recipient> told) {

        void toOwner(String type, String subject, List<String> lines) {
            send(type, subject, lines, List.of(audience.owner(major.contractId())));
        }

        /** Once for each owner, however many of the delivery's datasets are theirs. */
        void ofHeldDelivery(List<String> lines) {
            Recipient owner = audience.owner(major.contractId());
            String id = Event.idOf("batch.blocked", "held back", String.valueOf(details.runId()), owner.name());
            String dataset = major.id().dataset();
            String subject = dataset + ", batch " + details.batchId() + " waits for the rest of its delivery";
            Outbox.add(
                    transaction, new Event(id, "batch.blocked", now, dataset, subject, lines, details), List.of(owner));
            told.add(owner);
        }

        void newReasons(String subject, List<Rejection> rejections, String seeRows) {
            List<Rejection> news = rejections.stream().filter(this::isNews).toList();
            if (news.isEmpty()) {
                return;
            }
            List<String> lines = new ArrayList<>(describe(news));
            lines.add("These rows are missing from " + major.id().silver() + "; the others are published.");
            lines.add(seeRows);
            toAll("rows.rejected", subject, lines);
        }

        void toAll(String type, String subject, List<String> lines) {
            send(
                    type,
                    subject,
                    lines,
                    audience.ownerAndReaders(
                            major.contractId(), List.of(major.id().silver())));
        }

        /** Each acceptance is told; a warning, once while it lasts. */
        void checksLetThrough(String subject, List<Check> checks) {
            List<String> lines = checks.stream()
                    .filter(check -> check.status() == Check.Status.ACCEPTED
                            || (check.status() == Check.Status.FAILED
                                    && check.severity() == Check.Severity.WARNING
                                    && !check.warnsOfBatch()
                                    && isNews("check " + check.name(), now.minus(FORGOTTEN_AFTER))))
                    .map(check -> check.summary()
                            + (check.acceptedBecause() == null
                                    ? "; a warning"
                                    : "; accepted: " + check.acceptedBecause()))
                    .toList();
            if (!lines.isEmpty()) {
                toOwner("checks.waived", subject + " is published although checks failed", lines);
            }
        }

        /** For an enum each value counts: a renamed status must not hide behind last week's typo. */
        private boolean isNews(Rejection rejection) {
            boolean news = isNews(rejection.kind(), now.minus(FORGOTTEN_AFTER));
            for (String value : rejection.strayValues()) {
                news |= isNews(rejection.kind() + "\n" + value, now.minus(FORGOTTEN_AFTER));
            }
            // Values that may be personal are not known here, so there it counts that the rows are ten times as many.
            if (rejection.strayValues().isEmpty() && rejection.reason().startsWith(Reasons.OUTSIDE_ENUM)) {
                news |= isNews(
                        rejection.kind() + "\n"
                                + Long.toString(rejection.rows()).length() + " digits",
                        now.minus(FORGOTTEN_AFTER));
            }
            return news;
        }

        /** Also remembers the fact as seen now. */
        boolean isNews(String fact, Instant since) {
            return transaction
                    .createQuery("""
                            WITH before AS (SELECT FROM told WHERE (dataset, major, fact) = (:dataset, :major, :fact)
                                                               AND last_seen_at > :since)
                            INSERT INTO told VALUES (:dataset, :major, :fact, :now)
                            ON CONFLICT (dataset, major, fact) DO UPDATE SET last_seen_at = :now
                            RETURNING NOT EXISTS (SELECT FROM before)
                            """)
                    .bindMethods(major.id())
                    .bind("fact", Sha256.of(fact))
                    .bind("since", since)
                    .bind("now", now)
                    .mapTo(Boolean.class)
                    .one();
        }

        private void send(String type, String subject, List<String> lines, List<Recipient> to) {
            String id = Event.idOf(
                    type, major.id().toString(), String.valueOf(details.runId()), subject, String.join("\n", lines));
            Outbox.add(transaction, new Event(id, type, now, major.id().dataset(), subject, lines, details), to);
            told.addAll(to);
        }
    }
}
