package dev.assay.registry.store;

import dev.assay.api.Busy;
import dev.assay.api.runs.Rollout;
import dev.assay.api.runs.Run;
import dev.assay.core.TableName;
import dev.assay.registry.state.Edit;
import dev.assay.registry.state.Graph;
import dev.assay.registry.state.PendingRun;
import dev.assay.registry.state.StoredModel;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;

/** The runs that changes to the registry have promised, until they are sure to happen. */
public record RunOutbox(Jdbi jdbi) {

    /** Refuses an edit that would bring back a table whose purge has not finished: the old rows would return. */
    static void save(Handle transaction, Edit edit) {
        List<PendingRun> pending = pending(transaction, "true");
        List<TableName> purging =
                pending.stream().flatMap(run -> run.purges().stream()).toList();
        if (!purging.isEmpty()) {
            Graph graph = edit.graph();
            purging.stream().filter(graph::has).findFirst().ifPresent(table -> {
                throw stillPurging(table);
            });
        }
        inTheWayOf(edit, pending).stream().findFirst().ifPresent(earlier -> {
            throw earlier.rollout().orElseThrow().comesFirst();
        });
        edit.runs()
                .forEach(run -> transaction.execute(
                        "INSERT INTO run_outbox (key, kind, request) VALUES (?, ?, ?::json)",
                        run.key(),
                        run.kind(),
                        run.request()));
    }

    public static Busy stillPurging(TableName table) {
        return new Busy("The purge of " + table + " comes first, and has not finished.", Duration.ofSeconds(2));
    }

    /** Oldest first. */
    public List<PendingRun> all() {
        return jdbi.withHandle(handle -> pending(handle, "true"));
    }

    public List<PendingRun> dueAt(Instant now) {
        return jdbi.withHandle(handle -> pending(handle, "due_at IS NULL OR due_at <= ?", now));
    }

    public void remove(PendingRun run) {
        jdbi.useHandle(handle -> handle.execute("DELETE FROM run_outbox WHERE key = ?", run.key()));
    }

    public void failed(PendingRun run, Instant nextTry) {
        jdbi.useHandle(handle -> handle.execute(
                "UPDATE run_outbox SET failures = failures + 1, due_at = ? WHERE key = ? AND failures = ?",
                nextTry,
                run.key(),
                run.failures()));
    }

    private static List<PendingRun> pending(Handle handle, String condition, Object... values) {
        return handle.select("SELECT * FROM run_outbox WHERE " + condition + " ORDER BY position", values)
                .map((row, context) -> new PendingRun(
                        row.getObject("key", UUID.class),
                        Run.Kind.valueOf(row.getString("kind")),
                        row.getString("request"),
                        row.getInt("failures")))
                .list();
    }

    /** Oldest first. */
    public List<Rollout> rollouts() {
        return all().stream().flatMap(run -> run.rollout().stream()).toList();
    }

    public void endRollout(String id) {
        jdbi.useHandle(handle -> handle.execute("DELETE FROM run_outbox WHERE request -> 'rollout' ->> 'id' = ?", id));
    }

    /** The rollouts that would build a model of the edit's own rollout, and so publish a part of that. */
    public static List<PendingRun> inTheWayOf(Edit edit, List<PendingRun> pending) {
        Rollout own = edit.runs().stream()
                .flatMap(run -> run.rollout().stream())
                .findFirst()
                .orElse(null);
        if (own == null || pending.isEmpty()) {
            return List.of();
        }
        Graph graph = edit.graph();
        Set<StoredModel> models = Set.copyOf(graph.downstreamOf(own.tables()));
        return pending.stream()
                .filter(run -> run.rollout()
                        .filter(other ->
                                graph.downstreamOf(other.tables()).stream().anyMatch(models::contains))
                        .isPresent())
                .toList();
    }
}
