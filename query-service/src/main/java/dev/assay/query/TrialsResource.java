package dev.assay.query;

import static dev.assay.kit.rest.Problems.required;

import dev.assay.api.query.ModelTrial;
import dev.assay.api.registry.Project;
import dev.assay.api.registry.Rehearsal;
import dev.assay.client.ApiClient;
import dev.assay.core.Cancellation;
import dev.assay.engine.Engine;
import dev.assay.engine.EngineSettings;
import dev.assay.kit.access.Allowed;
import dev.assay.kit.access.Allowed.Who;
import dev.assay.kit.rest.HangUp;
import dev.assay.models.ModelTrials;
import dev.assay.tables.Lake;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Context;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.Operation;

@Path("/v1/trials")
public class TrialsResource {
    private final QuerySlots slots;
    private final Lake lake;
    private final Engine engine;
    private final EngineSettings settings;
    private final ApiClient services;

    TrialsResource(Lake lake, Engine engine, EngineSettings settings, ApiClient services, QuerySlots slots) {
        this.slots = slots;
        this.lake = lake;
        this.engine = engine;
        this.settings = settings;
        this.services = services;
    }

    @POST
    @Allowed(value = Who.ENGINEERS, developers = true, audited = false)
    @Operation(summary = "Build a project's changed models where nobody reads them, run their gates, and discard them")
    public List<ModelTrial> tryOut(Project project, @Context RoutingContext http) {
        Rehearsal rehearsal = services.registry().rehearse(required(project, "a body"));
        Cancellation callerLeft = HangUp.of(http);
        try (ModelTrials trials = new ModelTrials(lake, engine, settings, callerLeft)) {
            return slots.run(() -> trials.run(rehearsal, project.accept()));
        }
    }
}
