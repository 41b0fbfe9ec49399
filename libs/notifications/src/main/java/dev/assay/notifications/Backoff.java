package dev.assay.notifications;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;

/** Decides whether and when a failed attempt is followed by another. */
record Backoff(int maxAttempts, Duration firstRetry) {
    private static final int GROWTH = 3;
    private static final double JITTER = 0.1;
    private static final Duration LONGEST_WAIT = Duration.ofHours(6);
    private static final Duration LONGEST_ASKED_WAIT = Duration.ofDays(1);

    /** Empty to give up. */
    Optional<Duration> waitAfter(int attempt, SendFailure failure) {
        if (failure.isPermanent() || attempt >= maxAttempts) {
            return Optional.empty();
        }
        double millis =
                Math.min(firstRetry.toMillis() * Math.pow(GROWTH, attempt - 1), (double) LONGEST_WAIT.toMillis());
        Duration wait = Duration.ofMillis(
                (long) (millis * (1 + ThreadLocalRandom.current().nextDouble(JITTER))));
        Duration asked = askedWait(failure);
        return Optional.of(asked.compareTo(wait) > 0 ? asked : wait);
    }

    static Duration askedWait(SendFailure failure) {
        return failure.retryAfter().compareTo(LONGEST_ASKED_WAIT) > 0 ? LONGEST_ASKED_WAIT : failure.retryAfter();
    }
}
