package dev.assay.registry.rest;

import static dev.assay.kit.rest.Problems.required;

import dev.assay.api.Page;
import dev.assay.api.runs.BuildPlan;
import dev.assay.api.runs.Rollout;
import dev.assay.core.Service;
import dev.assay.engine.EngineSettings;
import dev.assay.kit.access.Allowed;
import dev.assay.kit.access.Allowed.Who;
import dev.assay.kit.rest.Paging;
import dev.assay.registry.lineage.Analyses;
import dev.assay.registry.state.Registry;
import dev.assay.registry.store.RegistryStore;
import dev.assay.registry.store.RunOutbox;
import dev.assay.registry.workflow.BuildPlans;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.jdbi.v3.core.Jdbi;

@Path("/v1")
public class BuildPlansResource {
    private final RegistryStore store;
    private final RunOutbox outbox;
    private final Analyses analyses;

    BuildPlansResource(RegistryStore store, Jdbi jdbi, EngineSettings engine) {
        this.store = store;
        this.outbox = new RunOutbox(jdbi);
        this.analyses = new Analyses(engine);
    }

    @POST
    @Path("build-plans")
    @Allowed(
            value = Who.ONLY_SERVICES,
            services = {Service.SILVER, Service.GOLD})
    @Operation(summary = "The models of one release, with their definitions")
    public BuildPlan plan(BuildPlan.Request request) {
        // In this order, so that no definition is seen without its rollout.
        Registry registry = store.read();
        BuildPlan plan = new BuildPlans(registry).plan(required(request, "a body"), outbox.rollouts(), analyses);
        registry.renames()
                .requireFinished(rename -> plan.tablesAndInputs().stream().anyMatch(rename::concerns));
        return plan;
    }

    @GET
    @Path("rollouts")
    @Allowed(Who.ENGINEERS)
    @Operation(summary = "The applied changes whose runs have not ended")
    public Page<Rollout> rollouts(@BeanParam Paging paging) {
        return paging.byName(outbox.rollouts().stream(), Rollout::id);
    }
}
