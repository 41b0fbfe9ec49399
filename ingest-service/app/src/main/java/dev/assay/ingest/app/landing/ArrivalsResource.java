package dev.assay.ingest.app.landing;

import dev.assay.api.Page;
import dev.assay.api.freshness.Arrival;
import dev.assay.kit.access.Allowed;
import dev.assay.kit.access.Allowed.Who;
import dev.assay.kit.rest.Paging;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.jdbi.v3.core.Jdbi;

@Path("/v1/arrivals")
public class ArrivalsResource {
    private final Jdbi jdbi;

    ArrivalsResource(Jdbi jdbi) {
        this.jdbi = jdbi;
    }

    @GET
    @Allowed(Who.ENGINEERS)
    @Operation(summary = "For each dataset, the batch that was sent last")
    public Page<Arrival> latest(@BeanParam Paging paging) {
        List<Arrival> arrivals = jdbi.withHandle(
                handle -> handle.select("""
                        SELECT DISTINCT ON (dataset) dataset, batch_id, delivered_at, majors FROM batches WHERE NOT amends
                        ORDER BY dataset DESC, delivered_at DESC, batch_id DESC
                        """).map((row, context) -> arrival(row)).list());
        return paging.byName(arrivals.stream(), Arrival::dataset);
    }

    @GET
    @Path("{dataset}")
    @Allowed(Who.ENGINEERS)
    @Operation(summary = "When each of a dataset's batches was last sent, the latest first")
    public Page<Arrival> arrivals(String dataset, @BeanParam Paging paging) {
        List<Arrival> arrivals = jdbi.withHandle(handle -> handle.createQuery("""
                        SELECT dataset, batch_id, delivered_at, majors FROM batches
                        WHERE dataset = :dataset AND NOT amends AND (delivered_at, batch_id) < (coalesce(
                            (SELECT delivered_at FROM batches WHERE dataset = :dataset AND batch_id = :after),
                            'infinity'), :after)
                        ORDER BY delivered_at DESC, batch_id DESC LIMIT :limit
                        """)
                .bind("dataset", dataset)
                .bind("after", paging.below())
                .bind("limit", paging.size() + 1)
                .map((row, context) -> arrival(row))
                .list());
        return Page.of(arrivals, paging.size(), arrival -> Long.toString(arrival.batchId()));
    }

    private static Arrival arrival(ResultSet row) throws SQLException {
        return new Arrival(row.getString(1), row.getLong(2), row.getTimestamp(3).toInstant(), List.of((Integer[])
                row.getArray(4).getArray()));
    }
}
