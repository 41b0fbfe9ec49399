package dev.assay.registry.state;

import dev.assay.api.runs.PurgeRequest;
import dev.assay.api.runs.RefreshRequest;
import dev.assay.api.runs.Rollout;
import dev.assay.api.runs.Run;
import dev.assay.core.Json;
import dev.assay.core.TableName;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/**
 * A run that a change to the registry needs.
 *
 * @param request its workflow's input, as JSON
 * @param failures how many runs of it have failed
 */
public record PendingRun(UUID key, Run.Kind kind, String request, int failures) {

    public static PendingRun of(RefreshRequest request) {
        return new PendingRun(UUID.randomUUID(), Run.Kind.REFRESH, Json.write(request), 0);
    }

    public static PendingRun of(PurgeRequest request) {
        return new PendingRun(UUID.randomUUID(), Run.Kind.PURGE, Json.write(request), 0);
    }

    /** The tables that it deletes. */
    public List<TableName> purges() {
        return kind == Run.Kind.PURGE ? Json.read(request, PurgeRequest.class).tables() : List.of();
    }

    public Optional<Rollout> rollout() {
        return Optional.ofNullable(
                kind == Run.Kind.REFRESH
                        ? Json.read(request, RefreshRequest.class).rollout()
                        : null);
    }
}
