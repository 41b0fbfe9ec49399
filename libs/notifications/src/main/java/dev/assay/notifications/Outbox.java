package dev.assay.notifications;

import dev.assay.api.notifications.Delivery.Status;
import dev.assay.core.Sha256;
import java.util.List;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.argument.Argument;
import org.jspecify.annotations.Nullable;

/** Queues events in the caller's transaction, so that a change and the news of it commit together. */
public final class Outbox {
    private static final String NOBODY = "Nobody could be told: the recipient has no target. "
            + "Give an owner a channel in the contract, or a consumer a notify list in assay.yaml.";

    private Outbox() {}

    /** An event keeps the wording it was first added with, and goes once to each target of each recipient. */
    public static void add(Handle transaction, Event event, List<Recipient> recipients) {
        if (recipients.isEmpty()) {
            return;
        }
        transaction
                .createUpdate("INSERT INTO notification_events (id, event) VALUES (:id, :event) ON CONFLICT DO NOTHING")
                .bind("id", event.id())
                .bind("event", EventFormat.EVENT.write(event))
                .execute();
        for (Recipient recipient : recipients) {
            if (recipient.targets().isEmpty()) {
                addDelivery(transaction, event, recipient, null);
            }
            recipient.targets().forEach(target -> addDelivery(transaction, event, recipient, target));
        }
    }

    private static void addDelivery(Handle transaction, Event event, Recipient recipient, @Nullable String target) {
        // Jdbi's errors quote the values that were bound, but cannot see into a lambda.
        Argument secretTarget = (position, statement, context) ->
                statement.setString(position, target == null ? null : PlainText.storable(target));
        transaction
                .createUpdate("""
                        INSERT INTO notification_deliveries (event_id, recipient, target, target_hash, status, last_error)
                        SELECT :event, :recipient, :target, :hash, :status, :error
                        WHERE NOT EXISTS (SELECT FROM expired_deliveries
                                          WHERE (event_id, recipient, target_hash) = (:event, :recipient, :hash))
                        ON CONFLICT DO NOTHING""")
                .bind("event", event.id())
                .bind("recipient", PlainText.storable(recipient.name()))
                .bind("target", secretTarget)
                .bind("hash", target == null ? "" : Sha256.of(target))
                .bind("status", (target == null ? Status.NO_TARGET : Status.PENDING).label())
                .bind("error", target == null ? NOBODY : null)
                .execute();
    }
}
