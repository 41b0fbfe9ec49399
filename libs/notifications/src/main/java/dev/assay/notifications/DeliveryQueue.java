package dev.assay.notifications;

import dev.assay.api.notifications.Delivery.Status;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jdbi.v3.core.Jdbi;
import org.jspecify.annotations.Nullable;

/** Leases due deliveries and records how they went. Any number of processes may share it. */
final class DeliveryQueue {
    static final Duration LEASE = Duration.ofSeconds(30);
    static final String BROKEN_OFF = "the service stopped during the attempt, which may have arrived";

    private final Jdbi jdbi;
    private final int maxAttempts;
    private final Clock clock;

    DeliveryQueue(Jdbi jdbi, int maxAttempts, Clock clock) {
        this.jdbi = jdbi;
        this.maxAttempts = maxAttempts;
        this.clock = clock;
    }

    /** Leases the oldest due delivery whose target has no other attempt under way. */
    Optional<Attempt> claim() {
        Instant now = clock.instant();
        return jdbi.withHandle(handle -> handle.createQuery("""
                        WITH due AS MATERIALIZED (
                            SELECT id FROM notification_deliveries
                            WHERE status = 'pending' AND due_at <= :now AND leased_until IS NULL
                              AND target_hash NOT IN (
                                  SELECT target_hash FROM notification_deliveries
                                  WHERE status = 'pending' AND leased_until IS NOT NULL)
                            ORDER BY id LIMIT 1 FOR UPDATE SKIP LOCKED)
                        UPDATE notification_deliveries d SET attempts = attempts + 1, leased_until = :until
                        FROM due, notification_events e
                        WHERE d.id = due.id AND e.id = d.event_id
                        RETURNING d.id, attempts, attempts_before_retry, event, e.created_at, recipient, target, target_hash""")
                .bind("now", now)
                .bind("until", now.plus(LEASE))
                .map((row, context) -> new Attempt(
                        row.getLong("id"),
                        row.getInt("attempts"),
                        row.getInt("attempts") - row.getInt("attempts_before_retry"),
                        EventFormat.EVENT.read(row.getString("event")),
                        row.getTimestamp("created_at").toInstant(),
                        row.getString("recipient"),
                        Target.parse(row.getString("target")),
                        row.getString("target_hash")))
                .findOne());
    }

    void renew(List<Attempt> attempts) {
        if (attempts.isEmpty()) {
            return;
        }
        jdbi.useHandle(handle -> handle.createUpdate("""
                        UPDATE notification_deliveries SET leased_until = :until
                        WHERE (id, attempts) IN (SELECT * FROM unnest(:ids, :numbers)) AND leased_until IS NOT NULL""")
                .bind("until", clock.instant().plus(LEASE))
                .bindArray(
                        "ids",
                        Long.class,
                        attempts.stream().map(Attempt::deliveryId).toList())
                .bindArray(
                        "numbers",
                        Integer.class,
                        attempts.stream().map(Attempt::number).toList())
                .execute());
    }

    /** Frees what a dead process held. Its attempt counts, so a delivery that kills its sender does not come back for ever. */
    void releaseExpired() {
        jdbi.useHandle(handle -> handle.createUpdate("""
                        UPDATE notification_deliveries
                        SET leased_until = NULL,
                            status = CASE WHEN attempts - attempts_before_retry >= :most THEN 'failed' ELSE 'pending' END,
                            last_error = :error
                        WHERE id IN (
                            SELECT id FROM notification_deliveries
                            WHERE status = 'pending' AND leased_until <= :now FOR UPDATE SKIP LOCKED)""")
                .bind("most", maxAttempts)
                .bind("error", BROKEN_OFF)
                .bind("now", clock.instant())
                .execute());
    }

    void delivered(Attempt attempt) {
        settle(attempt, Status.DELIVERED, null, Duration.ZERO);
    }

    void giveUp(Attempt attempt, String reason) {
        settle(attempt, Status.FAILED, reason, Duration.ZERO);
    }

    void postpone(Attempt attempt, String reason, Duration wait) {
        settle(attempt, Status.PENDING, reason, wait);
    }

    /** Holds back all that waits for the attempt's target. */
    void pauseTarget(Attempt attempt, Duration pause) {
        jdbi.useHandle(handle -> handle.createUpdate("""
                        UPDATE notification_deliveries SET due_at = :due
                        WHERE status = 'pending' AND target_hash = :hash AND due_at < :due""")
                .bind("due", clock.instant().plus(pause))
                .bind("hash", attempt.targetHash())
                .execute());
    }

    /** An attempt that lost its lease has no say, unless it got through. */
    private void settle(Attempt attempt, Status status, @Nullable String error, Duration wait) {
        Instant now = clock.instant();
        jdbi.useHandle(handle -> handle.createUpdate("""
                        UPDATE notification_deliveries
                        SET status = :status, last_error = :error, due_at = :due, delivered_at = :at, leased_until = NULL
                        WHERE id = :id AND status <> 'delivered'
                          AND (:status = 'delivered' OR attempts = :number AND leased_until IS NOT NULL)""")
                .bind("status", status.label())
                .bind("error", error)
                .bind("due", now.plus(wait))
                .bindByType("at", status == Status.DELIVERED ? now : null, Instant.class)
                .bind("id", attempt.deliveryId())
                .bind("number", attempt.number())
                .execute());
    }
}
