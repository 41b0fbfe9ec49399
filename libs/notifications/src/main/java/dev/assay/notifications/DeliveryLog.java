package dev.assay.notifications;

import dev.assay.api.Page;
import dev.assay.api.notifications.Delivery;
import dev.assay.api.notifications.Delivery.Status;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.core.Json;
import dev.assay.core.Labelled;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.time.Instant;
import java.util.List;
import org.jdbi.v3.core.Jdbi;
import org.jspecify.annotations.Nullable;

/** Who was told what, and who was not. */
public final class DeliveryLog {
    private final Jdbi jdbi;

    public DeliveryLog(Jdbi jdbi) {
        this.jdbi = jdbi;
    }

    /**
     * Newest first.
     *
     * @param runId keeps the events about that run
     */
    public Page<Delivery> list(@Nullable String runId, int limit, @Nullable String after) {
        if (limit < 1 || limit > Page.LARGEST) {
            throw new AssayException(ErrorCode.BAD_REQUEST, "limit must be from 1 to " + Page.LARGEST + ".");
        }
        if (after != null && !after.matches("[0-9]{1,18}")) {
            throw new AssayException(ErrorCode.BAD_REQUEST, "after must be the value of next in an earlier page.");
        }
        List<Delivery> fetched = jdbi.withHandle(handle -> handle.createQuery("""
                        SELECT d.*, e.event
                        FROM notification_deliveries d JOIN notification_events e ON e.id = d.event_id
                        WHERE d.id < :before AND strpos(e.event, :mention) > 0 ORDER BY d.id DESC LIMIT :limit""")
                // An event is kept as text, since it may hold what jsonb refuses.
                .bind("mention", runId == null ? "" : "\"run_id\":" + Json.write(runId))
                .bind("before", after == null ? Long.MAX_VALUE : Long.parseLong(after))
                .bind("limit", limit + 1)
                .map((row, context) -> delivery(row))
                .list());
        return Page.of(fetched, limit, delivery -> Long.toString(delivery.id()));
    }

    /** Gives a failed delivery a new round of attempts. False if there is no such delivery, or it has not failed. */
    public boolean retry(long deliveryId) {
        int changed = jdbi.withHandle(
                handle -> handle.createUpdate("""
                        UPDATE notification_deliveries
                        SET status = 'pending', attempts_before_retry = attempts, due_at = '-infinity'
                        WHERE id = :id AND status = 'failed'""").bind("id", deliveryId).execute());
        return changed == 1;
    }

    /** Deletes the events that nothing has happened to since then, unless one of their deliveries can still be made. */
    public void expire(Instant limit) {
        jdbi.useHandle(handle -> handle.createUpdate("""
                        WITH old AS (
                            DELETE FROM notification_events e WHERE created_at < :limit AND NOT EXISTS (
                                SELECT FROM notification_deliveries WHERE event_id = e.id
                                    AND (status IN ('pending', 'failed') OR coalesce(delivered_at, created_at) >= :limit))
                            RETURNING id)
                        INSERT INTO expired_deliveries
                        SELECT event_id, recipient, target_hash FROM notification_deliveries JOIN old ON old.id = event_id
                        ON CONFLICT DO NOTHING""").bind("limit", limit).execute());
    }

    private static Delivery delivery(ResultSet row) throws SQLException {
        Event event = EventFormat.EVENT.read(row.getString("event"));
        String target = row.getString("target");
        Timestamp deliveredAt = row.getTimestamp("delivered_at");
        return new Delivery(
                row.getLong("id"),
                event.id(),
                event.type(),
                event.dataset(),
                event.subject(),
                row.getString("recipient"),
                target == null ? null : Targets.redacted(target),
                Labelled.find(Status.class, row.getString("status")).orElseThrow(),
                row.getInt("attempts"),
                row.getString("last_error"),
                row.getTimestamp("created_at").toInstant(),
                deliveredAt == null ? null : deliveredAt.toInstant());
    }
}
