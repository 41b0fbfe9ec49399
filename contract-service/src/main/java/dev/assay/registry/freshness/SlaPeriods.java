package dev.assay.registry.freshness;

import dev.assay.api.freshness.Freshness;
import dev.assay.api.freshness.SlaHistory;
import dev.assay.core.Labelled;
import dev.assay.core.TableName;
import dev.assay.registry.store.Columns;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/** Each table's time in and out of SLA, in PostgreSQL. */
public record SlaPeriods(Handle handle) {

    /** The share of the watched time in SLA, for each table that was watched in these days. */
    public Map<TableName, Double> shares(List<TableName> tables, int days, Instant now) {
        return handle.createQuery("""
                        SELECT name, coalesce(sum(seconds) FILTER (WHERE cause IS NULL), 0) / sum(seconds)
                        FROM (SELECT name, cause,
                                     extract(epoch FROM coalesce(ended_at, :now) - greatest(began_at, :start)) AS seconds
                              FROM sla_periods WHERE name = ANY (:names) AND (ended_at IS NULL OR ended_at > :start)) AS clipped
                        WHERE seconds > 0 GROUP BY name
                        """)
                .bindArray(
                        "names",
                        String.class,
                        tables.stream().map(TableName::toString).toList())
                .bind("now", now)
                .bind("start", now.minus(Duration.ofDays(days)))
                .map((row, context) -> Map.entry(TableName.parse(row.getString(1)), row.getDouble(2)))
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    /** Newest first. */
    public List<SlaHistory.Period> list(TableName table, Instant since, long below, int limit) {
        return handle.select("""
                        SELECT * FROM sla_periods WHERE name = ? AND id < ? AND (ended_at IS NULL OR ended_at > ?)
                        ORDER BY id DESC LIMIT ?
                        """, table.toString(), below, since, limit)
                .map((row, context) -> period(row))
                .list();
    }

    public void expire(Instant endedBefore) {
        handle.execute("DELETE FROM sla_periods WHERE ended_at < ?", endedBefore);
    }

    Optional<SlaHistory.Period> current(TableName table) {
        return handle.select("SELECT * FROM sla_periods WHERE name = ? AND ended_at IS NULL", table.toString())
                .map((row, context) -> period(row))
                .findOne();
    }

    SlaHistory.Period begin(TableName table, Instant at, Freshness.@Nullable Breach breach) {
        return handle.createQuery("""
                        INSERT INTO sla_periods (name, began_at, cause, detail) VALUES (:name, :at, :cause, :detail)
                        RETURNING *
                        """)
                .bind("name", table.toString())
                .bind("at", at)
                .bind("cause", breach == null ? null : breach.cause().label())
                .bind("detail", breach == null ? null : breach.detail())
                .map((row, context) -> period(row))
                .one();
    }

    /** Returns whether anyone was told of the period. */
    boolean end(SlaHistory.Period period, Instant at) {
        return handle.select("UPDATE sla_periods SET ended_at = ? WHERE id = ? RETURNING told", at, period.id())
                .mapTo(Boolean.class)
                .one();
    }

    /** True the first time only. */
    boolean markTold(SlaHistory.Period period) {
        return handle.execute("UPDATE sla_periods SET told = true WHERE id = ? AND NOT told", period.id()) == 1;
    }

    private static SlaHistory.Period period(ResultSet row) throws SQLException {
        String cause = row.getString("cause");
        return new SlaHistory.Period(
                row.getLong("id"),
                cause == null,
                row.getTimestamp("began_at").toInstant(),
                Columns.instant(row, "ended_at"),
                cause == null
                        ? null
                        : Labelled.find(Freshness.Cause.class, cause).orElseThrow(),
                row.getString("detail"));
    }
}
