package dev.assay.silver;

import dev.assay.api.Page;
import dev.assay.api.batches.Verdict;
import dev.assay.api.freshness.Standing;
import dev.assay.core.Json;
import dev.assay.kit.access.Allowed;
import dev.assay.kit.access.Allowed.Who;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.jboss.resteasy.reactive.RestQuery;
import org.jdbi.v3.core.Jdbi;

@Path("/v1/standings")
public class StandingsResource {
    private final Jdbi jdbi;

    StandingsResource(Jdbi jdbi) {
        this.jdbi = jdbi;
    }

    @GET
    @Path("{dataset}/{major}")
    @Allowed(Who.ENGINEERS)
    @Operation(summary = "Whether the major holds each `batch`; one that it has not judged is left out")
    public Page<Standing> standings(String dataset, int major, @RestQuery("batch") List<Long> batchIds) {
        return new Page<>(
                jdbi.withHandle(handle -> handle.createQuery("""
                                SELECT batch_id, accepted, verdict FROM verdicts
                                WHERE dataset = :dataset AND major = :major AND batch_id = ANY (:batchIds) ORDER BY 1
                                """)
                        .bind("dataset", dataset)
                        .bind("major", major)
                        .bindArray("batchIds", Long.class, batchIds)
                        .map((row, context) -> new Standing(
                                row.getLong(1),
                                row.getBoolean(2),
                                Json.read(row.getString(3), Verdict.class).blocked()))
                        .list()),
                null);
    }
}
