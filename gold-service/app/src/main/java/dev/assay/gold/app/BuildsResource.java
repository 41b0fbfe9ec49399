package dev.assay.gold.app;

import dev.assay.api.Page;
import dev.assay.api.batches.Build;
import dev.assay.core.TableName;
import dev.assay.kit.access.Allowed;
import dev.assay.kit.access.Allowed.Who;
import dev.assay.kit.rest.Paging;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import org.eclipse.microprofile.openapi.annotations.Operation;

@Path("/v1/builds")
public class BuildsResource {
    private final BuildLog log;

    BuildsResource(BuildLog log) {
        this.log = log;
    }

    @GET
    @Allowed(Who.ENGINEERS)
    @Operation(summary = "The newest build of each model")
    public Page<Build> newest(@BeanParam Paging paging) {
        return paging.byName(
                log.newest().stream(), build -> build.outcome().table().toString());
    }

    @GET
    @Path("{model}")
    @Allowed(Who.ENGINEERS)
    @Operation(summary = "The builds of a model such as gold.daily_revenue, newest first")
    public Page<Build> builds(String model, @BeanParam Paging paging) {
        return Page.of(
                log.list(TableName.parse(model), paging.below(), paging.size() + 1),
                paging.size(),
                build -> Long.toString(build.id()));
    }
}
