package dev.assay.notifications;

import java.time.Instant;

/**
 * A leased try at one delivery.
 *
 * @param number counts every attempt at the delivery, this one included
 * @param numberSinceRetry starts again at 1 when a user retries the delivery
 * @param queuedAt when the event was first added, for whichever recipient
 */
record Attempt(
        long deliveryId,
        int number,
        int numberSinceRetry,
        Event event,
        Instant queuedAt,
        String recipient,
        Target target,
        String targetHash) {}
