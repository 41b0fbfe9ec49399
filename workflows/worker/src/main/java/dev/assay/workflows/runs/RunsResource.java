package dev.assay.workflows.runs;

import static dev.assay.kit.rest.Problems.required;

import dev.assay.api.Page;
import dev.assay.api.access.AccessRole;
import dev.assay.api.access.Caller;
import dev.assay.api.maintenance.MaintainRequest;
import dev.assay.api.privacy.EraseRequest;
import dev.assay.api.runs.DeliverRequest;
import dev.assay.api.runs.PromoteRequest;
import dev.assay.api.runs.PullRequest;
import dev.assay.api.runs.PurgeRequest;
import dev.assay.api.runs.RefreshRequest;
import dev.assay.api.runs.Run;
import dev.assay.core.Json;
import dev.assay.core.Service;
import dev.assay.kit.access.Acceptances;
import dev.assay.kit.access.Access;
import dev.assay.kit.access.Allowed;
import dev.assay.kit.access.Allowed.Who;
import dev.assay.kit.rest.Paging;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import java.time.Duration;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.jboss.resteasy.reactive.ResponseStatus;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

@Path("/v1/runs")
public class RunsResource {
    private static final int LONGEST_WAIT_SECONDS = 60;

    private final Access access;

    private final RunStore store;
    private final RunStarter starter;
    private final Histories histories;

    RunsResource(RunStore store, RunStarter starter, Histories histories, Access access) {
        this.histories = histories;
        this.access = access;
        this.store = store;
        this.starter = starter;
    }

    @GET
    @Allowed(Who.PRODUCERS)
    @Operation(
            summary =
                    "The runs, newest first; with `latest`, only each dataset's last that ended, pulls aside; with `deliveries`, only theirs")
    public Page<Run> list(
            @RestQuery @Nullable String dataset,
            @RestQuery boolean latest,
            @RestQuery boolean deliveries,
            @BeanParam Paging paging) {
        Caller caller = access.caller();
        if (caller.role() == AccessRole.PRODUCER) {
            if (dataset == null) {
                throw caller.refusal("list every run; name a dataset of its own, as with --dataset");
            }
            caller.requireFeed(dataset);
        }
        Page<Run> runs = store.list(dataset, latest, deliveries, paging.size(), paging.after);
        return new Page<>(
                histories.shown(runs.items()).stream()
                        .map(run -> ProducersView.of(run, caller))
                        .toList(),
                runs.next());
    }

    @GET
    @Path("{runId}")
    @Allowed(Who.PRODUCERS)
    @Operation(summary = "One run, after waiting up to `wait` seconds (at most 60) for its end")
    public Run get(String runId, @RestQuery("wait") int seconds) throws InterruptedException {
        Caller caller = access.caller();
        if (caller.role() == AccessRole.PRODUCER && !isOwn(store.get(runId), caller)) {
            throw caller.refusal("see run " + runId);
        }
        return ProducersView.of(
                histories.shown(store.awaitEnd(runId, Duration.ofSeconds(Math.min(seconds, LONGEST_WAIT_SECONDS)))),
                caller);
    }

    @POST
    @Path("promote")
    @ResponseStatus(202)
    @Allowed(value = Who.ENGINEERS, services = Service.INGEST)
    @Operation(summary = "Promote a batch that has landed")
    public Run promote(PromoteRequest request, @RestQuery @Nullable String key) {
        String dataset = required(required(request, "a body").dataset(), "dataset");
        return starter.startOnce(key, Run.Kind.PROMOTE, request, dataset, request.batchId());
    }

    @POST
    @Path("deliver")
    @ResponseStatus(202)
    @Allowed(value = Who.ENGINEERS, services = Service.INGEST)
    @Operation(summary = "Promote a delivery that has landed")
    public Run deliver(DeliverRequest request) {
        required(required(request, "a body").delivery(), "delivery");
        Acceptances.noted(request.accept(), access);
        return starter.start(Run.Kind.DELIVER, request, null, null);
    }

    @POST
    @Path("pull")
    @ResponseStatus(202)
    @Allowed(value = Who.ENGINEERS, services = Service.CONTRACT)
    @Operation(summary = "Load what is new in a source; the run is listed under `dataset`")
    public Run pull(PullRequest request, @RestQuery @Nullable String dataset) {
        required(required(request, "a body").source(), "source");
        return starter.start(Run.Kind.PULL, request, dataset, null);
    }

    @POST
    @Path("refresh")
    @ResponseStatus(202)
    @Allowed(value = Who.ENGINEERS, services = Service.CONTRACT)
    @Operation(summary = "Bring datasets and models, and all that is downstream of them, up to date")
    public Run refresh(RefreshRequest request, @RestQuery @Nullable String key) {
        Acceptances.noted(required(request, "a body").accept(), access);
        return starter.startOnce(key, Run.Kind.REFRESH, request);
    }

    @POST
    @Path("purge")
    @ResponseStatus(202)
    @Allowed(value = Who.ENGINEERS, services = Service.CONTRACT)
    @Operation(summary = "Delete the data of tables that were removed from the registry")
    public Run purge(PurgeRequest request, @RestQuery @Nullable String key) {
        required(required(request, "a body").tables(), "tables");
        return starter.startOnce(key, Run.Kind.PURGE, request);
    }

    @POST
    @Path("maintain")
    @ResponseStatus(202)
    @Allowed(Who.ENGINEERS)
    @Operation(
            summary =
                    "Remove old versions, stray files and what has outlived its retention; with `dry_run`, only count them")
    public Run maintain(MaintainRequest request) {
        Acceptances.noted(required(request, "a body").accept(), access);
        return starter.start(Run.Kind.MAINTAIN, request, null, null);
    }

    @POST
    @Path("erase")
    @ResponseStatus(202)
    @Allowed(value = Who.ONLY_SERVICES, services = Service.INGEST)
    @Operation(summary = "Start an erasure, for ingest-service, which has hashed the id")
    public Run erase(EraseRequest request) {
        return starter.start(Run.Kind.ERASE, required(request, "a body"), null, null);
    }

    /** Of a delivery, one batch is enough: the view leaves out the others. */
    private boolean isOwn(Run run, Caller producer) {
        if (run.kind() != Run.Kind.REFRESH) {
            return run.datasets().stream().anyMatch(producer::mayFeed);
        }
        List<String> datasets =
                Json.read(store.request(run.runId()), RefreshRequest.class).datasets();
        return !datasets.isEmpty() && datasets.stream().allMatch(producer::mayFeed);
    }
}
