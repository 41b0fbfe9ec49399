package dev.assay.registry.rest;

import static dev.assay.kit.rest.Problems.required;

import dev.assay.api.registry.Plan;
import dev.assay.api.registry.Project;
import dev.assay.api.registry.Rehearsal;
import dev.assay.core.Service;
import dev.assay.kit.access.Allowed;
import dev.assay.kit.access.Allowed.Who;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import org.eclipse.microprofile.openapi.annotations.Operation;

@Path("/v1/project")
public class ProjectResource {
    private final Changes changes;

    ProjectResource(Changes changes) {
        this.changes = changes;
    }

    @POST
    @Path("plan")
    @Allowed(value = Who.PRODUCERS, developers = true, audited = false)
    @Operation(summary = "What applying these files would do, and whom it would reach; it changes nothing")
    public Plan plan(Project project) {
        return changes.plan(whole(project));
    }

    @POST
    @Path("apply")
    @Allowed(Who.PRODUCERS)
    @Operation(summary = "Add and update contracts, models and consumers, all or nothing")
    public Plan apply(Project project) {
        return changes.apply(whole(project));
    }

    @POST
    @Path("rehearse")
    @Allowed(value = Who.ENGINEERS, services = Service.QUERY, audited = false)
    @Operation(summary = "The models that applying these files would build anew; it changes nothing")
    public Rehearsal rehearse(Project project) {
        return changes.rehearse(whole(project));
    }

    static Project whole(Project project) {
        for (Project.File file : required(required(project, "a body").files(), "files")) {
            required(required(file, "a file").path(), "a file's path");
            required(file.content(), "the content of " + file.path());
        }
        return project;
    }
}
