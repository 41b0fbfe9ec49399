package dev.assay.registry.freshness;

import dev.assay.api.freshness.Freshness;
import dev.assay.core.TableName;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jdbi.v3.core.Handle;

/** The watched tables in PostgreSQL: how each was last found, and when to look at it again. */
public record SlaStates(Handle handle) {

    /** Of those that were ever measured. */
    public List<Freshness> all() {
        return handle.select("SELECT freshness FROM sla_states WHERE freshness IS NOT NULL")
                .map((row, context) -> FreshnessFormat.FRESHNESS.read(row.getString(1)))
                .list();
    }

    /** Differs whenever {@link #all} does. */
    public String digest() {
        return handle.select(
                        "SELECT sha256(convert_to(coalesce(string_agg(freshness::text, '' ORDER BY name), ''), 'UTF8'))::text FROM sla_states")
                .mapTo(String.class)
                .one();
    }

    /** A table of which nothing is promised any more keeps its history, and nobody is told. */
    void watchOnly(List<TableName> tables, Instant now) {
        handle.createUpdate("""
                        WITH dropped AS (DELETE FROM sla_states WHERE name <> ALL (:names) RETURNING name),
                             closed AS (UPDATE sla_periods SET ended_at = :now
                                        WHERE ended_at IS NULL AND name IN (SELECT name FROM dropped))
                        INSERT INTO sla_states (name, look_at) SELECT unnest(:names), :now ON CONFLICT DO NOTHING
                        """)
                .bindArray("names", String.class, names(tables))
                .bind("now", now)
                .execute();
    }

    /** The changed ones stay due until they are measured, even if they are not among these. */
    List<TableName> toLookAt(List<TableName> changed, Instant now, int most) {
        handle.createUpdate("UPDATE sla_states SET look_at = least(look_at, :now) WHERE name = ANY (:names)")
                .bindArray("names", String.class, names(changed))
                .bind("now", now)
                .execute();
        return handle.select("SELECT name FROM sla_states WHERE look_at <= ? ORDER BY look_at, name LIMIT ?", now, most)
                .map((row, context) -> TableName.parse(row.getString(1)))
                .list();
    }

    /** Holds the table's row until the transaction ends. False if it was looked at since, or is no longer watched. */
    boolean isStillDue(TableName table, Instant at) {
        return handle.select(
                        "SELECT 1 FROM sla_states WHERE name = ? AND look_at <= ? FOR UPDATE", table.toString(), at)
                .mapTo(Integer.class)
                .findOne()
                .isPresent();
    }

    Optional<Instant> nextLook() {
        return handle.select("SELECT min(look_at) FROM sla_states")
                .mapTo(Instant.class)
                .findOne();
    }

    void measured(Freshness found, Instant lookAt) {
        handle.execute(
                "UPDATE sla_states SET freshness = ?::json, look_at = ?, unmeasured_since = NULL WHERE name = ?",
                FreshnessFormat.FRESHNESS.write(found),
                lookAt,
                found.table().toString());
    }

    /** Gives the last measurement, if every look has failed since {@code failingSince} or longer. */
    Optional<Freshness> unmeasured(TableName table, Instant now, Instant lookAt, Instant failingSince) {
        return handle.select("""
                        UPDATE sla_states SET look_at = ?, unmeasured_since = coalesce(unmeasured_since, ?) WHERE name = ?
                        RETURNING CASE WHEN unmeasured_since <= ? THEN freshness END
                        """, lookAt, now, table.toString(), failingSince)
                .mapTo(String.class)
                .findOne()
                .map(FreshnessFormat.FRESHNESS::read);
    }

    private static List<String> names(List<TableName> tables) {
        return tables.stream().map(TableName::toString).toList();
    }
}
