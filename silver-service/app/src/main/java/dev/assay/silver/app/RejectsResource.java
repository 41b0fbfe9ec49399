package dev.assay.silver.app;

import dev.assay.api.batches.QuarantinedRows;
import dev.assay.engine.Engine;
import dev.assay.kit.access.Allowed;
import dev.assay.kit.access.Allowed.Who;
import dev.assay.silver.Quarantines;
import dev.assay.tables.Lake;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import org.eclipse.microprofile.openapi.annotations.Operation;

@Path("/v1/verdicts/{dataset}/{batchId}/rejects")
public class RejectsResource {
    private final Lake lake;
    private final Engine engine;
    private final RegisteredRelatives datasets;

    RejectsResource(Lake lake, Engine engine, RegisteredRelatives datasets) {
        this.lake = lake;
        this.engine = engine;
        this.datasets = datasets;
    }

    @GET
    @Allowed(Who.ENGINEERS)
    @Operation(
            summary = "The numbers of the rows that any live major has in quarantine, of a batch and its corrections")
    public QuarantinedRows rejects(String dataset, long batchId) {
        return Quarantines.held(lake, engine, datasets.liveMajorsOf(dataset), batchId);
    }
}
