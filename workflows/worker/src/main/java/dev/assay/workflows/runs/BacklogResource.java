package dev.assay.workflows.runs;

import dev.assay.api.runs.Backlog;
import dev.assay.api.runs.Run;
import dev.assay.kit.access.Allowed;
import dev.assay.kit.access.Allowed.Who;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.jboss.resteasy.reactive.RestQuery;
import org.jdbi.v3.core.Jdbi;
import org.jspecify.annotations.Nullable;

@Path("/v1/backlog")
public class BacklogResource {
    private final Jdbi jdbi;

    BacklogResource(Jdbi jdbi) {
        this.jdbi = jdbi;
    }

    /** A run that is building models does not count: one build serves all the batches before it. A delivery counts once. */
    @GET
    @Allowed(Who.ENGINEERS)
    @Operation(summary = "How many batches wait for their verdict, in all and of `dataset`")
    public Backlog backlog(@RestQuery @Nullable String dataset) {
        return jdbi.withHandle(handle -> handle.createQuery("""
                        SELECT count(*), count(*) FILTER (
                            WHERE dataset = :dataset OR request -> 'datasets' @> to_jsonb(:dataset::text)) FROM runs
                        WHERE ended_at IS NULL AND kind IN (:promote, :deliver) AND steps -> :gold IS NULL
                        """)
                .bind("dataset", dataset)
                .bind("promote", Run.Kind.PROMOTE.name())
                .bind("deliver", Run.Kind.DELIVER.name())
                .bind("gold", Run.Step.GOLD.label())
                .map((row, context) -> new Backlog(row.getLong(1), row.getLong(2)))
                .one());
    }
}
