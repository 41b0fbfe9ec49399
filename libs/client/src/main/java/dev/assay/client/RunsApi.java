package dev.assay.client;

import dev.assay.api.maintenance.MaintainRequest;
import dev.assay.api.privacy.EraseRequest;
import dev.assay.api.registry.Done;
import dev.assay.api.runs.Backlog;
import dev.assay.api.runs.DeliverRequest;
import dev.assay.api.runs.PromoteRequest;
import dev.assay.api.runs.PullRequest;
import dev.assay.api.runs.PurgeRequest;
import dev.assay.api.runs.RefreshRequest;
import dev.assay.api.runs.Retrying;
import dev.assay.api.runs.RevertRequest;
import dev.assay.api.runs.ReworkRequest;
import dev.assay.api.runs.RollbackRequest;
import dev.assay.api.runs.Run;
import dev.assay.api.runs.RunReport;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Starts runs, and follows them. A start returns at once. */
public final class RunsApi {
    private final Transport http;

    RunsApi(Transport http) {
        this.http = http;
    }

    public Run get(String runId) {
        return http.at("/v1/runs/%s", runId).get(Run.class);
    }

    /** The run once it has ended, or as it is after that long. */
    public Run await(String runId, int seconds) {
        return http.at("/v1/runs/%s", runId).with("wait", seconds).get(Run.class);
    }

    public List<Run> newest(@Nullable String dataset, int limit) {
        return http.at("/v1/runs").with("dataset", dataset).first(limit, Run.class);
    }

    /** The last that ended for each dataset, pulls aside; newest first. */
    public List<Run> latest() {
        return http.at("/v1/runs").with("latest", true).all(Run.class);
    }

    public Optional<Run> find(String runId) {
        return http.at("/v1/runs/%s", runId).find(Run.class);
    }

    public Backlog backlog(String dataset) {
        return http.at("/v1/backlog").with("dataset", dataset).get(Backlog.class);
    }

    public Run promote(PromoteRequest request) {
        return promote(request, null);
    }

    /** @param key sent again, it gives the run that it started before */
    public Run promote(PromoteRequest request, @Nullable String key) {
        return http.at("/v1/runs/promote").with("key", key).post(request, Run.class);
    }

    public Run deliver(DeliverRequest request) {
        return http.at("/v1/runs/deliver").post(request, Run.class);
    }

    public Run pull(PullRequest request, @Nullable String dataset) {
        return http.at("/v1/runs/pull").with("dataset", dataset).post(request, Run.class);
    }

    /** @param key sent again, it gives the run that it started before */
    public Run refresh(RefreshRequest request, @Nullable String key) {
        return http.at("/v1/runs/refresh").with("key", key).post(request, Run.class);
    }

    public Run purge(PurgeRequest request, String key) {
        return http.at("/v1/runs/purge").with("key", key).post(request, Run.class);
    }

    public Run revert(RevertRequest request) {
        return http.at("/v1/runs/revert").post(request, Run.class);
    }

    public Run replay(ReworkRequest request) {
        return http.at("/v1/runs/replay").post(request, Run.class);
    }

    public Run rebuild(ReworkRequest request) {
        return http.at("/v1/runs/rebuild").post(request, Run.class);
    }

    public Run rollBack(RollbackRequest request) {
        return http.at("/v1/runs/rollback").post(request, Run.class);
    }

    public Run maintain(MaintainRequest request) {
        return http.at("/v1/runs/maintain").post(request, Run.class);
    }

    public Run erase(EraseRequest request) {
        return http.at("/v1/runs/erase").post(request, Run.class);
    }

    public Run retry(String runId, Retrying request) {
        return http.at("/v1/runs/%s/retry", runId).post(request, Run.class);
    }

    public Run cancel(String runId) {
        return http.at("/v1/runs/%s/cancel", runId).post(Run.class);
    }

    /** Tells the registry of a run that has ended. */
    public Done report(RunReport report) {
        return http.at("/v1/run-reports").post(report, Done.class);
    }
}
