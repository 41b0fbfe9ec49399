package dev.assay.registry.notices;

import dev.assay.api.batches.Rejection;
import dev.assay.api.batches.Verdict;
import dev.assay.api.registry.DatasetMajor;
import dev.assay.core.Json;
import dev.assay.core.Sha256;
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
        boolean quiet = !verdict.blocked()
                && verdict.rejections().isEmpty()
                && verdict.newColumns().isEmpty()
                && verdict.missingColumns().isEmpty();
        Major major = registry.major(new DatasetMajor(verdict.dataset(), verdict.major()))
                .orElse(null);
        if (quiet || major == null) {
            return List.of();
        }
        List<Recipient> told =
                jdbi.inTransaction(transaction -> tell(transaction, new Audience(registry), major, verdict));
        dispatcher.wake();
        return told.stream()
                .filter(recipient -> !recipient.targets().isEmpty())
                .map(Recipient::name)
                .distinct()
                .toList();
    }

    private List<Recipient> tell(Handle transaction, Audience audience, Major major, Verdict verdict) {
        List<Recipient> owner = List.of(audience.owner(major.contractId()));
        String batch = verdict.dataset() + ", batch " + verdict.batchId();
        String seeRows = "See the rows: assay rejects " + major.id() + " --batch " + verdict.batchId();
        if (verdict.blocked()) {
            List<String> lines = new ArrayList<>(List.of(String.valueOf(verdict.blockedBecause())));
            lines.addAll(describe(verdict.rejections()));
            lines.add("Bronze keeps the batch. " + verdict.table() + " and the models that read it are unchanged.");
            lines.add(verdict.rejections().isEmpty() ? "See the run: assay runs " + verdict.runId() : seeRows);
            return send(transaction, "batch.blocked", verdict, batch + " is blocked", lines, owner);
        }
        List<Recipient> told = new ArrayList<>();
        List<Rejection> news = verdict.rejections().stream()
                .filter(rejection -> isNews(transaction, verdict, fact(rejection), FORGOTTEN_AFTER))
                .toList();
        if (!news.isEmpty()) {
            List<String> lines = new ArrayList<>(describe(news));
            lines.add("The other rows are published in " + verdict.table() + "; these are missing from it.");
            lines.add(seeRows);
            String subject = String.format(
                    Locale.ROOT,
                    "%s: %,d of %,d rows were rejected",
                    batch,
                    verdict.rows().rejected(),
                    verdict.rows().read());
            List<Recipient> everyone = audience.ownerAndReaders(major.contractId(), List.of(verdict.table()));
            told.addAll(send(transaction, "rows.rejected", verdict, subject, lines, everyone));
        }
        List<String> drift = Stream.concat(
                        verdict.newColumns().stream()
                                .map(
                                        name -> name
                                                + " is not in the contract; bronze keeps it, and a version that adds it is filled from there."),
                        verdict.missingColumns().stream().map(name -> name + " is optional, and was not in the batch."))
                .filter(line -> isNews(transaction, verdict, line, Duration.ofDays(365_000)))
                .toList();
        if (!drift.isEmpty()) {
            told.addAll(send(
                    transaction,
                    "dataset.drift",
                    verdict,
                    batch + ": its columns differ from the contract's",
                    drift,
                    owner));
        }
        return told;
    }

    /** For an enum the value counts too: a renamed status must not hide behind last week's typo. */
    private static String fact(Rejection rejection) {
        boolean outsideEnum = rejection.reason().startsWith(Rejection.OUTSIDE_ENUM);
        return rejection.column() + "\n" + rejection.reason() + "\n" + (outsideEnum ? rejection.example() : "");
    }

    private boolean isNews(Handle transaction, Verdict verdict, String fact, Duration remembered) {
        Instant now = clock.instant();
        boolean known = transaction
                .createQuery("""
                        WITH before AS (SELECT FROM told WHERE (dataset, major, fact) = (:dataset, :major, :fact)
                                                           AND last_seen_at > :since)
                        INSERT INTO told VALUES (:dataset, :major, :fact, :now)
                        ON CONFLICT (dataset, major, fact) DO UPDATE SET last_seen_at = :now
                        RETURNING EXISTS (SELECT FROM before)
                        """)
                .bindMethods(verdict)
                .bind("fact", Sha256.of(fact))
                .bind("since", now.minus(remembered))
                .bind("now", now)
                .mapTo(Boolean.class)
                .one();
        return !known;
    }

    private List<Recipient> send(
            Handle transaction, String type, Verdict verdict, String subject, List<String> lines, List<Recipient> to) {
        String id = Event.idOf(
                type, verdict.table().toString(), Long.toString(verdict.batchId()), String.valueOf(verdict.runId()));
        Details details =
                new Details(verdict.contractVersion(), verdict.major(), verdict.batchId(), verdict.runId(), null);
        Outbox.add(transaction, new Event(id, type, clock.instant(), verdict.dataset(), subject, lines, details), to);
        return to;
    }

    private static List<String> describe(List<Rejection> rejections) {
        return rejections.stream()
                .limit(LISTED_REASONS)
                .map(rejection -> String.format(
                        Locale.ROOT,
                        "%,d x %s%s; first in row %d%s",
                        rejection.rows(),
                        rejection.column() == null ? "" : rejection.column() + ": ",
                        rejection.reason(),
                        rejection.firstRow(),
                        rejection.example() == null ? "" : ", " + Json.write(rejection.example())))
                .toList();
    }
}
