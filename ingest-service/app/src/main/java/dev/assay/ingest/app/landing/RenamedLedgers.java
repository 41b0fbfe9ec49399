package dev.assay.ingest.app.landing;

import dev.assay.api.registry.Rename;
import dev.assay.api.runs.PromoteRequest;
import dev.assay.ingest.app.keys.KeyStore;
import dev.assay.kit.database.RenamedInJson;
import jakarta.inject.Singleton;
import java.util.List;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;

/** Moves a dataset's batches, positions and key to its new name, and finds a batch by the old one. */
@Singleton
public class RenamedLedgers {
    /** Those that refer to {@code batches} follow by their foreign keys. */
    private static final List<String> OTHER_TABLES = List.of(
            "source_positions", "source_files", "source_folders", "erasure_datasets", "open_batches", "event_keys");

    private final Jdbi jdbi;

    RenamedLedgers(Jdbi jdbi) {
        this.jdbi = jdbi;
    }

    /** The old name keeps its last id, so no batch of a later dataset of that name can pass for one of this. */
    public void move(Rename dataset) {
        String from = dataset.oldName();
        String to = dataset.newName();
        jdbi.useTransaction(transaction -> {
            BatchLedger.lock(transaction, from);
            if (transaction.execute("""
                    INSERT INTO renamed_datasets SELECT ?, ?, ?, coalesce(max(batch_id), 0) FROM last_batch_ids WHERE dataset = ?
                    ON CONFLICT DO NOTHING
                    """, dataset.revision(), from, to, from) == 0) {
                return;
            }
            transaction.execute("""
                    INSERT INTO last_batch_ids SELECT ?, batch_id FROM last_batch_ids WHERE dataset = ?
                    ON CONFLICT (dataset) DO UPDATE SET batch_id = greatest(last_batch_ids.batch_id, excluded.batch_id)
                    """, to, from);
            RenamedInJson.about(
                            dataset,
                            transaction.createUpdate(
                                    "UPDATE batches SET dataset = :new, bronze = %s::json WHERE dataset = :old"
                                            .formatted(RenamedInJson.text("bronze"))))
                    .execute();
            for (String table : OTHER_TABLES) {
                // Left by a dataset that had the new name before.
                transaction.execute("DELETE FROM " + table + " WHERE dataset = ?", to);
                transaction.execute("UPDATE " + table + " SET dataset = ? WHERE dataset = ?", to, from);
            }
            KeyStore.renameDataset(transaction, dataset);
        });
    }

    /** The batch under the name that its dataset has now. */
    public PromoteRequest follow(PromoteRequest batch) {
        return new PromoteRequest(
                jdbi.withHandle(handle -> handle.createQuery("""
                        WITH RECURSIVE names (name, revision) AS (
                            SELECT :dataset::text, 0::bigint
                            UNION
                            SELECT new_name, r.revision FROM names n JOIN renamed_datasets r
                            ON old_name = name AND r.revision > n.revision AND last_batch_id >= :batchId)
                        SELECT name FROM names JOIN batches ON dataset = name AND batch_id = :batchId
                        ORDER BY revision LIMIT 1
                        """)
                                .bindMethods(batch)
                                .mapTo(String.class)
                                .findOne())
                        .orElse(batch.dataset()),
                batch.batchId());
    }

    static boolean wasLeft(Handle transaction, String name) {
        return transaction
                .select("SELECT EXISTS (SELECT FROM renamed_datasets WHERE old_name = ?)", name)
                .mapTo(Boolean.class)
                .one();
    }
}
