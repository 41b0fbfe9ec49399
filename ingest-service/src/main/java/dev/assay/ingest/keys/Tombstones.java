package dev.assay.ingest.keys;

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

    /** The numbers of these owners' keys, where they have one. */
    List<Long> keysOf(List<String> owners) {
        return jdbi.withHandle(handle -> handle.createQuery(
                        "SELECT key_id FROM keys WHERE owner = ANY (:owners) AND wrapped IS NOT NULL")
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

    /** Gives the numbers of the person's keys and the datasets' that this erasure has destroyed, in any attempt. */
    List<Long> destroy(List<String> subjects, List<String> datasets) {
        return jdbi.inTransaction(transaction -> {
            for (String subject : subjects) {
                transaction.execute(
                        "INSERT INTO keys (owner) VALUES (?) ON CONFLICT (owner) DO UPDATE SET master = NULL, wrapped = NULL",
                        subject);
                transaction.execute(
                        "INSERT INTO erasing SELECT owner, key_id FROM keys WHERE owner = ? AND key_id IS NOT NULL",
                        subject);
                transaction.execute("UPDATE keys SET key_id = NULL WHERE owner = ?", subject);
            }
            datasets.forEach(dataset -> transaction.execute(
                    "WITH gone AS (DELETE FROM keys WHERE owner = ? RETURNING key_id) INSERT INTO erasing SELECT ?, key_id FROM gone",
                    KeyStore.datasetOwner(dataset),
                    subjects.get(0)));
            return transaction
                    .createQuery("SELECT key_id FROM erasing WHERE subject = ANY (:subjects)")
                    .bindArray("subjects", String.class, subjects)
                    .mapTo(Long.class)
                    .list();
        });
    }

    void putOff(List<String> subjects, String dataset) {
        jdbi.useHandle(handle -> handle.execute(
                "INSERT INTO erasures_put_off VALUES (?, ?) ON CONFLICT DO NOTHING", subjects.get(0), dataset));
    }

    List<String> putOff(List<String> subjects) {
        return jdbi.withHandle(handle -> handle.createQuery(
                        "SELECT DISTINCT dataset FROM erasures_put_off WHERE subject = ANY (:subjects) ORDER BY 1")
                .bindArray("subjects", String.class, subjects)
                .mapTo(String.class)
                .list());
    }

    /** From here on nothing ties the tombstone to the rows that bronze still has. */
    void finish(List<String> subjects) {
        jdbi.useHandle(handle -> handle.createUpdate("""
                        WITH searched AS (DELETE FROM erasures_put_off WHERE subject = ANY (:subjects))
                        DELETE FROM erasing WHERE subject = ANY (:subjects)
                        """)
                .bindArray("subjects", String.class, subjects)
                .execute());
    }
}
