package dev.assay.ingest.app.sources;

import dev.assay.api.sources.Source;
import dev.assay.ingest.sources.folder.DatedName;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.StatementContext;

/**
 * A subfolder or a single file that a source has landed. It stays on record when it is moved away.
 *
 * @param marked false for a single file
 * @param madeAt the time by which its source orders it
 */
record LandedFolder(String name, boolean marked, Instant madeAt, Instant landedAt) {
    /** A time in the future counts as now, or every folder until then would be an older one. */
    static LandedFolder of(String name, boolean marked, Instant madeAt, Instant now) {
        // PostgreSQL would round up, and so part two folders that share a time.
        return new LandedFolder(name, marked, (madeAt.isAfter(now) ? now : madeAt).truncatedTo(ChronoUnit.MICROS), now);
    }

    /** The others that fed any of these datasets and have a later time or name, the last to land first. */
    static List<LandedFolder> beyond(Handle handle, Source source, List<String> datasets, String name, Instant time) {
        return handle.createQuery("""
                        SELECT DISTINCT folder, marked, made_at, landed_at FROM source_folders
                        WHERE source = :source AND dataset = ANY (:datasets) AND folder <> :name
                          AND (made_at > :time OR folder COLLATE "C" > :name)
                        ORDER BY landed_at DESC, folder DESC
                        """)
                .bind("source", source.name())
                .bindArray("datasets", String.class, datasets)
                .bind("name", name)
                .bind("time", time)
                .map(LandedFolder::read)
                .list();
    }

    static LandedFolder read(ResultSet row, StatementContext context) throws SQLException {
        return new LandedFolder(
                row.getString("folder"),
                row.getBoolean("marked"),
                row.getTimestamp("made_at").toInstant(),
                row.getTimestamp("landed_at").toInstant());
    }

    void save(Handle transaction, Source source, String dataset) {
        transaction.execute("""
                INSERT INTO source_folders VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT (source, dataset, folder)
                DO UPDATE SET marked = excluded.marked, made_at = excluded.made_at, landed_at = excluded.landed_at
                """, source.name(), dataset, name, marked, madeAt, landedAt);
    }

    /**
     * Whether it holds newer data than another. A date that had not come when it landed says nothing, or one mistyped name
     * would keep out all that follow.
     *
     * @param datedAlike whether the two names differ only in their dates
     */
    boolean isNewerThan(String other, Instant otherMadeAt, boolean datedAlike) {
        return (datedAlike && !isDatedAhead()) ? name.compareTo(other) > 0 : madeAt.isAfter(otherMadeAt);
    }

    boolean isDatedAfter(String other) {
        return !isDatedAhead()
                && DatedName.of(name)
                        .flatMap(own ->
                                DatedName.of(other).map(theirs -> own.digits().compareTo(theirs.digits()) > 0))
                        .orElse(false);
    }

    private boolean isDatedAhead() {
        return DatedName.of(name).filter(dated -> dated.isLaterThan(landedAt)).isPresent();
    }

    /** No touch overrules it, since a sender that tries again would be taken for one. */
    String refusalOf(String older) {
        return "It comes before %s, which has landed already, so it would put older data over newer."
                .formatted(name.equals(older) ? "another version of it" : name);
    }

    /** For one that is let through, since it may be another sender's. */
    String noteOn(String older) {
        return "%s lands after %s, which it comes before. Its rows now count as the newer ones.".formatted(older, name);
    }
}
