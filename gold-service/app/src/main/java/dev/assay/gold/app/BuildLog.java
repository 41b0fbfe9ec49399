package dev.assay.gold.app;

import dev.assay.api.batches.Build;
import dev.assay.api.batches.ModelOutcome;
import dev.assay.core.TableName;
import dev.assay.stored.BuildFormats;
import jakarta.inject.Singleton;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jdbi.v3.core.Jdbi;

@Singleton
public class BuildLog {
    private final Jdbi jdbi;

    BuildLog(Jdbi jdbi) {
        this.jdbi = jdbi;
    }

    void record(String runId, ModelOutcome outcome) {
        jdbi.useHandle(handle -> handle.execute(
                "INSERT INTO builds (model, run_id, outcome) VALUES (?, ?, ?::json)",
                outcome.table().toString(),
                runId,
                BuildFormats.BUILD.write(outcome)));
    }

    /** Newest first. */
    List<Build> list(TableName model, long below, int limit) {
        return jdbi.withHandle(handle -> handle.select(
                        "SELECT * FROM builds WHERE model = ? AND id < ? ORDER BY id DESC LIMIT ?",
                        model.toString(),
                        below,
                        limit)
                .map((row, context) -> build(row))
                .list());
    }

    /** Those whose newest build kept the models downstream from being built. */
    Set<TableName> stoppedAmong(List<TableName> models) {
        return models.isEmpty()
                ? Set.of()
                : jdbi.withHandle(handle -> handle.select("""
                        SELECT last.* FROM unnest(?) AS asked (model),
                            LATERAL (SELECT * FROM builds WHERE model = asked.model ORDER BY id DESC LIMIT 1) AS last
                        """, (Object)
                                models.stream().map(TableName::toString).toArray(String[]::new))
                        .map((row, context) -> build(row).outcome())
                        .filter(outcome -> outcome.status().stopsDownstream())
                        .map(ModelOutcome::table)
                        .collect(Collectors.toSet()));
    }

    /** One for each model. */
    List<Build> newest() {
        return jdbi.withHandle(
                handle -> handle.select("SELECT * FROM builds WHERE id IN (SELECT max(id) FROM builds GROUP BY model)")
                        .map((row, context) -> build(row))
                        .list());
    }

    void rename(TableName from, TableName to) {
        jdbi.useHandle(handle -> handle.createUpdate("""
                        UPDATE builds SET model = :new,
                            outcome = replace(outcome::text, '"table":"' || :old || '"', '"table":"' || :new || '"')::json
                        WHERE model = :old
                        """)
                .bind("old", from.toString())
                .bind("new", to.toString())
                .execute());
    }

    /** Keeps each model's last build, and the last that made the rows that readers see. */
    void expire(Instant builtBefore) {
        jdbi.useHandle(handle -> handle.execute("""
                DELETE FROM builds old WHERE built_at < ? AND EXISTS (
                    SELECT FROM builds later WHERE later.model = old.model AND later.id > old.id
                        AND (later.outcome::text LIKE '%"status":"built"%' OR old.outcome::text NOT LIKE '%"status":"built"%'))
                """, builtBefore));
    }

    void forget(TableName model) {
        jdbi.useHandle(handle -> handle.execute("DELETE FROM builds WHERE model = ?", model.toString()));
    }

    private static Build build(ResultSet row) throws SQLException {
        return new Build(
                row.getLong("id"),
                row.getString("run_id"),
                row.getTimestamp("built_at").toInstant(),
                BuildFormats.BUILD.read(row.getString("outcome")));
    }
}
