package dev.assay.gold.app;

import static dev.assay.kit.rest.Problems.required;

import dev.assay.api.environments.Trial;
import dev.assay.api.registry.Done;
import dev.assay.core.Layer;
import dev.assay.core.Service;
import dev.assay.engine.Engine;
import dev.assay.kit.access.Allowed;
import dev.assay.kit.access.Allowed.Who;
import dev.assay.kit.lake.LayerTrials;
import dev.assay.kit.lake.ModelWorkers;
import dev.assay.kit.rest.HangUp;
import dev.assay.tables.Lake;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Context;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.Operation;

/** A trial is no run, since a run would wait for a service that is down, and be on record for alerts and lineage. */
@Path("/v1/trials/gold")
public class TrialsResource {
    private final LayerTrials trials;

    TrialsResource(Lake lake, Engine engine, ModelWorkers workers) {
        this.trials = new LayerTrials(lake, engine, workers, List.of(Layer.GOLD, Layer.PLATINUM));
    }

    @POST
    @Allowed(value = Who.ONLY_SERVICES, services = Service.CONTRACT)
    @Operation(summary = "Build this service's models beside production")
    public Trial.Result build(Trial.Order order, @Context RoutingContext http) {
        return trials.build(required(order, "a body"), HangUp.of(http));
    }

    @DELETE
    @Path("{id}")
    @Allowed(value = Who.ONLY_SERVICES, services = Service.CONTRACT)
    @Operation(summary = "Delete this service's tables of a trial")
    public Done discard(String id) {
        return trials.discard(id);
    }
}
