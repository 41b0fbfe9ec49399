package dev.assay.registry.rest;

import dev.assay.api.Page;
import dev.assay.api.environments.Environment;
import dev.assay.api.environments.OpenEnvironment;
import dev.assay.api.registry.Done;
import dev.assay.api.registry.Plan;
import dev.assay.api.registry.Project;
import dev.assay.core.Service;
import dev.assay.kit.access.Allowed;
import dev.assay.kit.access.Allowed.Who;
import dev.assay.kit.rest.Paging;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.jspecify.annotations.Nullable;

@Path("/v1/environments")
public class EnvironmentsResource {
    private final Environments environments;

    EnvironmentsResource(Environments environments) {
        this.environments = environments;
    }

    @GET
    @Allowed(value = Who.ENGINEERS, developers = true)
    @Operation(summary = "The environments")
    public Page<Environment> list(@BeanParam Paging paging) {
        return paging.byName(environments.list().stream(), Environment::name);
    }

    @POST
    @Path("{name}/apply")
    @Allowed(value = Who.ENGINEERS, developers = true)
    @Operation(
            summary =
                    "Build what these files change beside production, in place of what the environment had; it answers when that is done")
    public Environment.Applied apply(String name, Project project) {
        return environments.apply(name, ProjectResource.whole(project));
    }

    @POST
    @Path("{name}/promote")
    @Allowed(Who.ENGINEERS)
    @Operation(
            summary =
                    "Apply an environment's changes to production, unless the definitions there have moved; the environment goes")
    public Plan promote(String name, Environment.@Nullable Promotion request) {
        return environments.promote(name, request == null ? null : request.accept());
    }

    @POST
    @Path("{name}/open")
    @Allowed(value = Who.ONLY_SERVICES, services = Service.QUERY)
    @Operation(summary = "An environment's names and tables, which are built again if an erasure has taken them")
    public OpenEnvironment open(String name) {
        return environments.open(name);
    }

    @DELETE
    @Path("{name}")
    @Allowed(value = Who.ENGINEERS, developers = true)
    @Operation(summary = "Drop an environment, with its tables")
    public Done drop(String name) {
        return environments.drop(name);
    }
}
