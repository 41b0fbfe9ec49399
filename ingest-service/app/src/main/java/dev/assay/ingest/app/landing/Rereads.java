package dev.assay.ingest.app.landing;

import dev.assay.api.batches.Batch;
import dev.assay.api.batches.Substitution;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;

/** Makes a new batch of another's originals. The two share the files, and the new one has the old one's key and place. */
@Singleton
public class Rereads {
    private final Jdbi jdbi;
    private final Clock clock;

    Rereads(Jdbi jdbi, Clock clock) {
        this.jdbi = jdbi;
        this.clock = clock;
    }

    /** Returns the new batch's id, which is the same each time that it is asked with these settings. */
    public long landAgain(Batch old, List<Integer> majors, String readWith) {
        return jdbi.inTransaction(transaction -> {
            BatchLedger.lock(transaction, old.dataset());
            return transaction
                    .select(
                            "SELECT new_batch_id FROM rereads WHERE dataset = ? AND batch_id = ? AND read_with = ?",
                            old.dataset(),
                            old.batchId(),
                            readWith)
                    .mapTo(Long.class)
                    .findOne()
                    .orElseGet(() -> insert(transaction, old, majors, readWith));
        });
    }

    private long insert(Handle transaction, Batch old, List<Integer> majors, String readWith) {
        long batchId = BatchLedger.nextId(transaction, old.dataset());
        Instant now = clock.instant();
        BatchLedger.insert(
                transaction,
                new Batch(
                        old.dataset(),
                        batchId,
                        old.idempotencyKey(),
                        majors,
                        now,
                        old.deliveredAt(),
                        old.feed(),
                        old.files(),
                        null,
                        // A replacement that is read again still replaces what it did.
                        old.substitution() != null
                                ? old.substitution()
                                : old.yieldTo(Substitution.Kind.REREAD, List.of(), null, null)));
        transaction.execute("INSERT INTO rereads VALUES (?, ?, ?, ?)", old.dataset(), old.batchId(), readWith, batchId);
        return batchId;
    }
}
