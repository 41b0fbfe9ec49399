package dev.assay.api.notifications;

import dev.assay.core.Labelled;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One event on its way to one target of one recipient.
 *
 * @param target without its secret parts; null if the recipient has none
 * @param lastError why the latest attempt failed; null once it is delivered
 */
public record Delivery(
        long id,
        String eventId,
        String type,
        @Nullable String dataset,
        String subject,
        String recipient,
        @Nullable String target,
        Status status,
        int attempts,
        @Nullable String lastError,
        Instant createdAt,
        @Nullable Instant deliveredAt) {

    public enum Status implements Labelled {
        /** Waiting for an attempt, or in the middle of one. */
        PENDING,
        DELIVERED,
        /** Refused for good, or out of attempts. It can be retried by hand. */
        FAILED,
        /** Nobody could be told, as the recipient has no target. */
        NO_TARGET
    }
}
