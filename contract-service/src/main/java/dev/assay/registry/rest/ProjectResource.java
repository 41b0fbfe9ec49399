package dev.assay.registry.rest;

import static dev.assay.kit.rest.Problems.required;

import dev.assay.api.registry.Plan;
import dev.assay.api.registry.Project;
import dev.assay.api.registry.Rehearsal;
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
    @Operation(summary = "What applying these files would do, and whom it would reach; it changes nothing")
    public Plan plan(Project project) {
        return changes.plan(whole(project));
    }

    @POST
    @Path("apply")
    @Operation(summary = "Add and update contracts, models and consumers, all or nothing")
    public Plan apply(Project project) {
        return changes.apply(whole(project));
    }

    @POST
    @Path("rehearse")
    @Operation(summary = "The models that applying these files would build anew; it changes nothing")
    public Rehearsal rehearse(Project project) {
        return changes.rehearse(whole(project));
    }

    private static Project whole(Project project) {
        for (Project.File file : required(required(project, "a body").files(), "files")) {
            required(required(file, "a file").path(), "a file's path");
            required(file.content(), "the content of " + file.path());
        }
        return project;
    }
}
