package dev.assay.ingest.app.sources;

import dev.assay.api.sources.Source;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.jdbi.v3.core.Handle;

/**
 * A subfolder that a source has landed. It stays on record when the folder is moved away.
 *
 * @param madeAt the time by which its source orders it
 */
record LandedFolder(String name, Instant madeAt, Instant landedAt) {
    /** A time in the future counts as now, or every folder until then would be an older one. */
    static LandedFolder of(String name, Instant madeAt, Instant now) {
        // PostgreSQL would round up, and so part two folders that share a time.
        return new LandedFolder(name, (madeAt.isAfter(now) ? now : madeAt).truncatedTo(ChronoUnit.MICROS), now);
    }

    /** The others that fed any of these datasets and have a later time or name, the last to land first. */
    static List<LandedFolder> beyond(Handle handle, Source source, List<String> datasets, String name, Instant time) {
        return handle.createQuery("""
                        SELECT DISTINCT folder, made_at, landed_at FROM source_folders
                        WHERE source = :source AND dataset = ANY (:datasets) AND folder <> :name
                          AND (made_at > :time OR folder COLLATE "C" > :name)
                        ORDER BY landed_at DESC, folder DESC
                        """)
                .bind("source", source.name())
                .bindArray("datasets", String.class, datasets)
                .bind("name", name)
                .bind("time", time)
                .map((row, context) -> new LandedFolder(
                        row.getString(1),
                        row.getTimestamp(2).toInstant(),
                        row.getTimestamp(3).toInstant()))
                .list();
    }

    void save(Handle transaction, Source source, String dataset) {
        transaction.execute("""
                INSERT INTO source_folders VALUES (?, ?, ?, ?, ?) ON CONFLICT (source, dataset, folder)
                DO UPDATE SET made_at = excluded.made_at, landed_at = excluded.landed_at
                """, source.name(), dataset, name, madeAt, landedAt);
    }

    /** Why a folder that comes before this one is refused. */
    String refusalOf(String older) {
        return "It comes before %2$s, which has landed already, so it would put older data over newer. Remove %1$s, or touch %1$s/_SUCCESS if it is still wanted."
                .formatted(older, name);
    }

    /** For one that is let through all the same. */
    String noteOn(String older) {
        return "%s lands after %s, which it comes before, since it was marked later. Its rows now count as the newer ones."
                .formatted(older, name);
    }
}
