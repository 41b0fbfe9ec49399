package dev.assay.workflows.runs;

import static dev.assay.kit.rest.Problems.required;

import dev.assay.api.Page;
import dev.assay.api.runs.PromoteRequest;
import dev.assay.api.runs.PullRequest;
import dev.assay.api.runs.PurgeRequest;
import dev.assay.api.runs.RefreshRequest;
import dev.assay.api.runs.Run;
import dev.assay.kit.rest.Paging;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import java.time.Duration;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.jboss.resteasy.reactive.ResponseStatus;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

@Path("/v1/runs")
public class RunsResource {
    private static final int LONGEST_WAIT_SECONDS = 60;

    private final RunStore store;
    private final RunStarter starter;

    RunsResource(RunStore store, RunStarter starter) {
        this.store = store;
        this.starter = starter;
    }

    @GET
    @Operation(summary = "The runs, newest first; with `latest`, only each dataset's last that ended, pulls aside")
    public Page<Run> list(@RestQuery @Nullable String dataset, @RestQuery boolean latest, @BeanParam Paging paging) {
        return store.list(dataset, latest, paging.size(), paging.after);
    }

    @GET
    @Path("{runId}")
    @Operation(summary = "One run, after waiting up to `wait` seconds (at most 60) for its end")
    public Run get(String runId, @RestQuery("wait") int seconds) throws InterruptedException {
        return store.awaitEnd(runId, Duration.ofSeconds(Math.min(seconds, LONGEST_WAIT_SECONDS)));
    }

    @POST
    @Path("promote")
    @ResponseStatus(202)
    @Operation(summary = "Promote a batch that has landed")
    public Run promote(PromoteRequest request) {
        String dataset = required(required(request, "a body").dataset(), "dataset");
        return starter.start(Run.Kind.PROMOTE, request, dataset, request.batchId());
    }

    @POST
    @Path("pull")
    @ResponseStatus(202)
    @Operation(summary = "Load what is new in a source; the run is listed under `dataset`")
    public Run pull(PullRequest request, @RestQuery @Nullable String dataset) {
        required(required(request, "a body").source(), "source");
        return starter.start(Run.Kind.PULL, request, dataset, null);
    }

    @POST
    @Path("refresh")
    @ResponseStatus(202)
    @Operation(summary = "Bring datasets and models, and all that is downstream of them, up to date")
    public Run refresh(RefreshRequest request) {
        return starter.start(Run.Kind.REFRESH, required(request, "a body"), null, null);
    }

    @POST
    @Path("purge")
    @ResponseStatus(202)
    @Operation(summary = "Delete the data of tables that were removed from the registry")
    public Run purge(PurgeRequest request) {
        required(required(request, "a body").tables(), "tables");
        return starter.start(Run.Kind.PURGE, request, null, null);
    }
}
