package dev.assay.silver.app;

import dev.assay.api.Page;
import dev.assay.api.batches.Verdict;
import dev.assay.api.registry.Rename;
import dev.assay.engine.Arrival;
import dev.assay.engine.Profile;
import dev.assay.kit.database.Examples;
import dev.assay.kit.database.RenamedInJson;
import dev.assay.silver.VerdictLedger;
import dev.assay.silver.anomaly.ProfileFormat;
import dev.assay.stored.VerdictFormats;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Optional;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.statement.PreparedBatch;

@Singleton
public class PostgresLedger implements VerdictLedger {
    private final Jdbi jdbi;

    private record Entry(long position, Verdict verdict) {}

    PostgresLedger(Jdbi jdbi) {
        this.jdbi = jdbi;
    }

    @Override
    public Optional<Verdict> find(String dataset, int major, long batchId) {
        return jdbi.withHandle(handle -> handle.select(
                        "SELECT verdict FROM verdicts WHERE dataset = ? AND major = ? AND batch_id = ?",
                        dataset,
                        major,
                        batchId)
                .map((row, context) -> VerdictFormats.VERDICT.read(row.getString(1)))
                .findOne());
    }

    @Override
    public void record(long change, List<Verdict> verdicts) {
        if (verdicts.isEmpty()) {
            return;
        }
        jdbi.useTransaction(transaction -> {
            try (PreparedBatch batch = transaction.prepareBatch("""
                    INSERT INTO verdicts (dataset, major, batch_id, ingested_at, change, status, accepted, verdict)
                    VALUES (?, ?, ?, ?, ?, ?, ?, ?::json)
                    ON CONFLICT (dataset, major, batch_id) DO UPDATE
                    SET change = excluded.change, status = excluded.status, accepted = excluded.accepted,
                        verdict = excluded.verdict, given_at = now()
                    WHERE excluded.change > verdicts.change
                    """)) {
                verdicts.forEach(verdict -> batch.add(
                        verdict.dataset(),
                        verdict.major(),
                        verdict.batchId(),
                        verdict.ingestedAt(),
                        change,
                        verdict.status().label(),
                        verdict.accepted(),
                        VerdictFormats.VERDICT.write(verdict)));
                batch.execute();
            }
        });
    }

    @Override
    public List<Arrival> accepted(String dataset, int major, long afterBatchId) {
        return jdbi.withHandle(handle -> handle.select("""
                        SELECT batch_id, ingested_at FROM verdicts
                        WHERE dataset = ? AND major = ? AND batch_id > ? AND accepted ORDER BY 1
                        """, dataset, major, afterBatchId)
                .map((row, context) ->
                        new Arrival(row.getLong(1), row.getTimestamp(2).toInstant()))
                .list());
    }

    @Override
    public List<Long> blocked(String dataset, int major) {
        return jdbi.withHandle(handle -> handle.select(
                        "SELECT batch_id FROM verdicts WHERE dataset = ? AND major = ? AND status = 'blocked'",
                        dataset,
                        major)
                .mapTo(Long.class)
                .list());
    }

    @Override
    public Optional<Integer> majorBefore(String dataset, int major) {
        return jdbi.withHandle(handle -> handle.select(
                        "SELECT major FROM verdicts WHERE dataset = ? AND major < ? ORDER BY 1 DESC LIMIT 1",
                        dataset,
                        major)
                .mapTo(Integer.class)
                .findOne());
    }

    @Override
    public void saveProfile(String dataset, int major, long batchId, Profile profile) {
        jdbi.useHandle(handle -> handle.execute(
                """
                INSERT INTO profiles VALUES (?, ?, ?, ?, ?::json)
                ON CONFLICT (dataset, batch_id, major) DO UPDATE
                SET has_columns = excluded.has_columns, profile = excluded.profile
                """, dataset, batchId, major, profile.hasColumns(), ProfileFormat.PROFILE.write(profile)));
    }

    @Override
    public List<Profile> profiles(String dataset, int major, boolean withColumns, int limit) {
        return profilesBefore(Long.MAX_VALUE, dataset, major, withColumns, limit);
    }

    Optional<Profile> profile(String dataset, int major, long batchId) {
        return jdbi.withHandle(handle -> handle.select(
                        "SELECT profile FROM profiles WHERE dataset = ? AND major = ? AND batch_id = ?",
                        dataset,
                        major,
                        batchId)
                .map((row, context) -> ProfileFormat.PROFILE.read(row.getString(1)))
                .findOne());
    }

    List<Profile> profilesBefore(long batchId, String dataset, int major, boolean withColumns, int limit) {
        return jdbi.withHandle(handle -> handle.select(
                        """
                        SELECT DISTINCT ON (p.batch_id) profile FROM profiles p JOIN verdicts v USING (dataset, batch_id)
                        WHERE dataset = ? AND batch_id < ? AND v.major = ? AND p.major <= v.major AND accepted %s
                        ORDER BY p.batch_id DESC, p.major DESC LIMIT ?
                        """.formatted(withColumns ? "AND has_columns" : ""), dataset, batchId, major, limit)
                .map((row, context) -> ProfileFormat.PROFILE.read(row.getString(1)))
                .list());
    }

    List<Verdict> newest() {
        return jdbi.withHandle(handle -> handle.select("""
                        SELECT verdict FROM verdicts
                        WHERE (dataset, major, batch_id) IN (SELECT dataset, major, max(batch_id) FROM verdicts GROUP BY 1, 2)
                        """)
                .map((row, context) -> VerdictFormats.VERDICT.read(row.getString(1)))
                .list());
    }

    /**
     * Newest first.
     *
     * @param batchIds empty for all
     */
    Page<Verdict> list(String dataset, List<Long> batchIds, long below, int limit) {
        List<Entry> entries = jdbi.withHandle(handle -> handle.createQuery(
                        """
                        SELECT position, verdict FROM verdicts
                        WHERE dataset = :dataset AND position < :below %s ORDER BY 1 DESC LIMIT :limit
                        """.formatted(batchIds.isEmpty() ? "" : "AND batch_id = ANY (:batchIds)"))
                .bind("dataset", dataset)
                .bind("below", below)
                .bindArray("batchIds", Long.class, batchIds)
                .bind("limit", limit + 1)
                .map((row, context) -> new Entry(row.getLong(1), VerdictFormats.VERDICT.read(row.getString(2))))
                .list());
        Page<Entry> page = Page.of(entries, limit, entry -> Long.toString(entry.position()));
        return new Page<>(page.items().stream().map(Entry::verdict).toList(), page.next());
    }

    void forgetExamples(String dataset) {
        Examples.forget(jdbi, "verdicts", "verdict", List.of(dataset));
    }

    void rename(Rename dataset) {
        jdbi.useTransaction(transaction -> {
            RenamedInJson.about(
                            dataset,
                            transaction.createUpdate(
                                    "UPDATE verdicts SET dataset = :new, verdict = %s::json WHERE dataset = :old"
                                            .formatted(RenamedInJson.text("verdict"))))
                    .execute();
            transaction.execute(
                    "UPDATE profiles SET dataset = ? WHERE dataset = ?", dataset.newName(), dataset.oldName());
        });
    }

    /** A profile stays while a later major has inherited its batch. */
    void forget(String dataset, int major) {
        jdbi.useTransaction(transaction -> {
            transaction.execute("DELETE FROM verdicts WHERE dataset = ? AND major = ?", dataset, major);
            transaction.execute("""
                    DELETE FROM profiles p WHERE dataset = ?
                    AND NOT EXISTS (SELECT FROM verdicts v WHERE (v.dataset, v.batch_id) = (p.dataset, p.batch_id))
                    """, dataset);
        });
    }
}
