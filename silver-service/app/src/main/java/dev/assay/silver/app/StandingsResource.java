package dev.assay.silver.app;

import dev.assay.api.Page;
import dev.assay.api.freshness.Standing;
import dev.assay.api.query.KeyCounts;
import dev.assay.core.Cancellation;
import dev.assay.core.Layer;
import dev.assay.core.TableName;
import dev.assay.engine.Engine;
import dev.assay.kit.access.Access;
import dev.assay.kit.access.Allowed;
import dev.assay.kit.access.Allowed.Who;
import dev.assay.silver.KeysInQuarantine;
import dev.assay.stored.VerdictFormats;
import dev.assay.tables.Lake;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.jboss.resteasy.reactive.RestQuery;
import org.jdbi.v3.core.Jdbi;

@Path("/v1/standings")
public class StandingsResource {
    private final Jdbi jdbi;
    private final KeysInQuarantine keys;
    private final RegisteredRelatives datasets;
    private final Access access;

    StandingsResource(
            Jdbi jdbi, Lake lake, Engine engine, PostgresLedger ledger, RegisteredRelatives datasets, Access access) {
        this.jdbi = jdbi;
        this.keys = new KeysInQuarantine(lake, engine, ledger);
        this.datasets = datasets;
        this.access = access;
    }

    @GET
    @Path("{dataset}/{major}/keys")
    @Allowed(Who.ANALYSTS)
    @Operation(summary = "How many of the major's keys have their newest version in quarantine")
    public KeyCounts keys(String dataset, int major) {
        access.caller().requireRead(TableName.versioned(Layer.SILVER, dataset, major));
        return new KeyCounts(
                keys.count(datasets.liveMajorsAmong(dataset, List.of(major)).get(0), new Cancellation()));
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
                                VerdictFormats.VERDICT.read(row.getString(3)).blocked()))
                        .list()),
                null);
    }
}
