package dev.assay.workflows.runs;

import static dev.assay.kit.rest.Problems.required;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.api.Problem;
import dev.assay.api.access.AccessRole;
import dev.assay.api.checks.Acceptance;
import dev.assay.api.checks.Check;
import dev.assay.api.runs.DeliverRequest;
import dev.assay.api.runs.RetryRequest;
import dev.assay.api.runs.Retrying;
import dev.assay.api.runs.RevertRequest;
import dev.assay.api.runs.ReworkRequest;
import dev.assay.api.runs.RollbackRequest;
import dev.assay.api.runs.Run;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.core.Fault;
import dev.assay.core.Json;
import dev.assay.kit.access.Acceptances;
import dev.assay.kit.access.Access;
import dev.assay.kit.access.Allowed;
import dev.assay.kit.access.Allowed.Who;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import java.util.List;
import java.util.stream.Stream;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.jboss.resteasy.reactive.ResponseStatus;
import org.jspecify.annotations.Nullable;

@Path("/v1/runs")
public class RepairsResource {
    private final Access access;
    private final RunStore store;
    private final RunStarter starter;

    RepairsResource(RunStore store, RunStarter starter, Access access) {
        this.access = access;
        this.store = store;
        this.starter = starter;
    }

    @POST
    @Path("{runId}/retry")
    @ResponseStatus(202)
    @Allowed(Who.ENGINEERS)
    @Operation(summary = "Try a blocked or failed run again, as a new run")
    public Run retry(String runId, @Nullable Retrying body) {
        Run run = controllable(runId);
        if (run.status() == Run.Status.RUNNING) {
            throw new AssayException(
                    ErrorCode.BAD_REQUEST,
                    "Run " + runId + " has not ended. Wait for it, or `assay cancel " + runId + "`.");
        }
        List<String> stopped = stoppedBatchesOf(run);
        if (stopped.size() == 1) {
            return retry(stopped.get(0), body);
        } else if (!stopped.isEmpty()) {
            throw new AssayException(
                    ErrorCode.BAD_REQUEST,
                    "Run " + runId + " read its source, and " + stopped.size()
                            + " of its batches were stopped. Retry their own runs, in this order: "
                            + String.join(", ", stopped) + ".");
        }
        Acceptance asked = complete(body == null ? null : body.accept());
        Acceptance accept = asked == null ? null : asked.of(requireFailed(asked.checks(), run));
        if (run.kind() == Run.Kind.DELIVER) {
            return starter.start(
                    run.kind(),
                    Json.read(store.request(runId), DeliverRequest.class).retried(accept),
                    null,
                    null);
        }
        // A retry may have read the files again as another batch.
        Long batchId = run.bronze() != null ? Long.valueOf(run.bronze().batchId()) : run.batchId();
        if (run.dataset() != null && batchId != null && run.kind() != Run.Kind.REVERT) {
            return starter.start(
                    Run.Kind.RETRY, new RetryRequest(run.dataset(), batchId, accept), run.dataset(), batchId);
        }
        ObjectNode request = Json.read(store.request(runId), ObjectNode.class);
        if (accept != null) {
            request.putPOJO("accept", accept);
        }
        return starter.start(run.kind(), request, run.dataset(), run.batchId());
    }

    @POST
    @Path("{runId}/cancel")
    @ResponseStatus(202)
    @Allowed(Who.ENGINEERS)
    @Operation(summary = "Ask a run to stop; it ends as failed, with the code CANCELLED")
    public Run cancel(String runId) {
        if (controllable(runId).status() == Run.Status.RUNNING) {
            starter.cancel(runId);
        }
        return store.get(runId);
    }

    @POST
    @Path("revert")
    @ResponseStatus(202)
    @Allowed(Who.ENGINEERS)
    @Operation(summary = "Take a batch out of silver")
    public Run revert(RevertRequest request) {
        complete(required(request, "a body").accept());
        return starter.start(Run.Kind.REVERT, request, required(request.dataset(), "dataset"), request.batchId());
    }

    @POST
    @Path("replay")
    @ResponseStatus(202)
    @Allowed(Who.ENGINEERS)
    @Operation(summary = "Check a dataset's quarantine again")
    public Run replay(ReworkRequest request) {
        return rework(Run.Kind.REPLAY, request);
    }

    @POST
    @Path("rebuild")
    @ResponseStatus(202)
    @Allowed(Who.ENGINEERS)
    @Operation(summary = "Restore bronze's damaged files from the originals, and build a dataset's silver tables again")
    public Run rebuild(ReworkRequest request) {
        return rework(Run.Kind.REBUILD, request);
    }

    @POST
    @Path("rollback")
    @ResponseStatus(202)
    @Allowed(Who.ENGINEERS)
    @Operation(summary = "Take a model's table back to an earlier version")
    public Run rollback(RollbackRequest request) {
        complete(required(request, "a body").accept());
        required(request.table(), "table");
        return starter.start(Run.Kind.ROLLBACK, request, null, null);
    }

    /** The runs of those that the source has moved past, so that reading it again would find nothing new. */
    private List<String> stoppedBatchesOf(Run pull) {
        Problem error = pull.error();
        boolean readAgain = error != null
                && error.toException().code().fault() != Fault.DATA
                && error.toException().code().fault() != Fault.CALL;
        return Stream.ofNullable(readAgain ? null : pull.pulled())
                .flatMap(pulled -> pulled.runs().stream())
                .flatMap(runId -> store.find(runId).stream())
                .filter(batch -> error == null ? batch.status() == Run.Status.BLOCKED : error.equals(batch.error()))
                .map(Run::runId)
                .toList();
    }

    private Run controllable(String runId) {
        Run run = store.get(runId);
        if (run.kind() == Run.Kind.ERASE && access.caller().role() != AccessRole.ADMIN) {
            throw access.caller().refusal("retry or cancel an erasure");
        }
        return run;
    }

    private Run rework(Run.Kind kind, ReworkRequest request) {
        complete(required(request, "a body").accept());
        return starter.start(kind, request, required(request.dataset(), "dataset"), null);
    }

    private @Nullable Acceptance complete(@Nullable Acceptance accept) {
        return Acceptances.noted(accept, access);
    }

    /** Returns the run's failed checks. */
    private static List<Check> requireFailed(List<String> names, Run run) {
        List<Check> unmet = run.checks().stream()
                .filter(check -> check.status() != Check.Status.PASSED)
                .toList();
        List<String> failed = unmet.stream().map(Check::name).distinct().toList();
        for (String name : names) {
            if (!failed.contains(name.equals(Check.REPLACE_MENTIONS) ? Check.PERSON_REMAINS : name)) {
                throw new AssayException(
                        ErrorCode.BAD_REQUEST,
                        "Run " + run.runId() + " failed no check named " + name + ". "
                                + (failed.isEmpty()
                                        ? "Retry it without --accept."
                                        : "It failed " + String.join(", ", failed) + "."));
            }
        }
        return unmet;
    }
}
