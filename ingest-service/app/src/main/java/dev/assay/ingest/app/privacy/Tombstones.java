package dev.assay.ingest.app.privacy;

import dev.assay.api.privacy.EraseRequest;
import jakarta.inject.Singleton;
import java.util.List;
import org.jdbi.v3.core.Jdbi;

/** Destroys keys, and remembers their numbers for as long as the erasure needs them to find the rows. */
@Singleton
public class Tombstones {
    private final Jdbi jdbi;

    Tombstones(Jdbi jdbi) {
        this.jdbi = jdbi;
    }

    /** The numbers of these people's keys, and of those that their unfinished erasure has destroyed. */
    List<Long> keysOf(List<String> owners) {
        return jdbi.withHandle(handle -> handle.createQuery("""
                        SELECT key_id FROM keys WHERE owner = ANY (:owners) AND wrapped IS NOT NULL
                        UNION SELECT key_id FROM erasing WHERE subject = ANY (:owners)
                        """)
                .bindArray("owners", String.class, owners)
                .mapTo(Long.class)
                .list());
    }

    boolean has(List<String> subjects) {
        return jdbi.withHandle(handle -> handle.createQuery(
                        "SELECT EXISTS (SELECT FROM keys WHERE owner = ANY (:owners) AND wrapped IS NULL)")
                .bindArray("owners", String.class, subjects)
                .mapTo(Boolean.class)
                .one());
    }

    void destroy(EraseRequest request) {
        jdbi.useTransaction(transaction -> {
            transaction.execute(
                    "INSERT INTO erasures VALUES (?, ?) ON CONFLICT DO NOTHING",
                    request.subjects().toArray(String[]::new),
                    request.kind());
            for (String subject : request.subjects()) {
                transaction.execute(
                        "INSERT INTO keys (owner) VALUES (?) ON CONFLICT (owner) DO UPDATE SET master = NULL, wrapped = NULL",
                        subject);
                transaction.execute(
                        "INSERT INTO erasing SELECT owner, key_id FROM keys WHERE owner = ? AND key_id IS NOT NULL",
                        subject);
                transaction.execute("UPDATE keys SET key_id = NULL WHERE owner = ?", subject);
            }
        });
    }

    /** Its other tables are still to be cleared. */
    void noteDataset(List<String> subjects, String dataset) {
        jdbi.useHandle(handle -> handle.execute(
                "INSERT INTO erasure_datasets VALUES (?, ?) ON CONFLICT DO NOTHING", subjects.get(0), dataset));
    }

    List<String> datasets(List<String> subjects) {
        return jdbi.withHandle(handle -> handle.createQuery(
                        "SELECT DISTINCT dataset FROM erasure_datasets WHERE subject = ANY (:subjects) ORDER BY 1")
                .bindArray("subjects", String.class, subjects)
                .mapTo(String.class)
                .list());
    }

    /** From here on nothing ties the tombstone to the rows that bronze still has. */
    void finish(List<String> subjects) {
        jdbi.useHandle(handle -> handle.createUpdate("""
                        WITH searched AS (DELETE FROM erasure_datasets WHERE subject = ANY (:subjects))
                        DELETE FROM erasing WHERE subject = ANY (:subjects)
                        """)
                .bindArray("subjects", String.class, subjects)
                .execute());
    }
}
