package dev.assay.query.freshness;

import dev.assay.api.freshness.Sla;
import dev.assay.contracts.model.DeliveryCalendar;
import dev.assay.contracts.model.Span;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;

/** When a promise falls due. */
public final class Deadlines {
    /** A contract is applied before its first load, and that is no news. */
    private static final Duration LEAST_WAIT_FOR_A_FIRST_BATCH = Duration.ofHours(1);

    private Deadlines() {}

    /** For data that reaches to this time. */
    public static Instant after(Sla.Promise promise, Instant asOf) {
        return promise.expectedBy() == null
                ? Span.parse(Objects.requireNonNull(promise.maxAge())).after(asOf)
                : calendar(promise.expectedBy()).dueAfter(asOf);
    }

    static Instant ofFirstBatch(Sla.Promise promise, Instant promisedAt) {
        Instant earliest = promisedAt.plus(LEAST_WAIT_FOR_A_FIRST_BATCH);
        if (promise.expectedBy() != null) {
            return calendar(promise.expectedBy()).deadlineAfter(earliest);
        }
        Instant due = after(promise, promisedAt);
        return due.isAfter(earliest) ? due : earliest;
    }

    private static DeliveryCalendar calendar(String expectedBy) {
        return DeliveryCalendar.tryParse(expectedBy).orElseThrow();
    }
}
