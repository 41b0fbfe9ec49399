package dev.assay.workflows.definitions;

import dev.assay.api.Problem;
import dev.assay.api.batches.BronzeBatch;
import dev.assay.api.batches.ModelOutcome;
import dev.assay.api.maintenance.Tidied;
import dev.assay.api.registry.Rename;
import dev.assay.api.runs.Outcome;
import dev.assay.api.runs.Pulled;
import dev.assay.api.runs.Run;
import dev.assay.core.ErrorCode;
import dev.assay.core.Json;
import dev.assay.workflows.api.SilverActivities.Changes;
import dev.assay.workflows.runs.Journal;
import io.temporal.activity.LocalActivityOptions;
import io.temporal.common.converter.DataConverterException;
import io.temporal.failure.ActivityFailure;
import io.temporal.failure.ApplicationFailure;
import io.temporal.failure.CanceledFailure;
import io.temporal.workflow.CancellationScope;
import io.temporal.workflow.Workflow;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Keeps a workflow's run on record, from its start to whatever end. */
final class Progress {
    private final Journal journal = Outages.waitedOut(
            Journal.class,
            Workflow.newLocalActivityStub(
                    Journal.class,
                    LocalActivityOptions.newBuilder()
                            .setStartToCloseTimeout(Duration.ofMinutes(1))
                            .setRetryOptions(Services.RETRIES)
                            // The whole outcome goes to the record of runs, and would not fit into a history.
                            .setDoNotIncludeArgumentsIntoMarker(true)
                            .build()));
    private final String runId = Workflow.getInfo().getWorkflowId();
    private final Run.Kind kind;
    private Run.Step step = Run.Step.BRONZE;
    private Result result = new Result.Rework(Result.Tables.NONE, List.of());

    /** Ends a run for a reason that no activity threw. */
    static final class Stop extends RuntimeException {
        private final Problem problem;

        Stop(Problem problem) {
            super(problem.detail());
            this.problem = problem;
        }
    }

    Progress(Run.Kind kind, Object request, @Nullable String dataset, @Nullable Long batchId) {
        this.kind = kind;
        whateverHappens(
                () -> journal.recordStart(new Journal.Start(runId, kind, Json.write(request), dataset, batchId)));
    }

    String runId() {
        return runId;
    }

    /** Bronze has the run's batch. */
    void loaded(BronzeBatch batch) {
        result = new Result.Load(batch, Result.Tables.NONE);
        pastBronze();
    }

    void pastBronze() {
        step = Run.Step.SILVER;
        save();
    }

    void pastSilver(Changes changes) {
        set(new Result.Tables(changes, List.of(), null, List.of()));
        step = Run.Step.GOLD;
        save();
    }

    void built(List<ModelOutcome> models, List<String> notified) {
        set(new Result.Tables(result.tables().silver(), models, result.tables().release(), notified));
    }

    void released(String release) {
        Result.Tables now = result.tables();
        set(new Result.Tables(now.silver(), now.models(), release, now.notified()));
    }

    void pulled(Pulled found) {
        result = new Result.Pull(found);
    }

    void tidied(List<Tidied> tables) {
        result = new Result.Rework(
                result.tables(),
                Stream.concat(tidied().stream(), tables.stream().filter(table -> !table.changesNothing()))
                        .toList());
    }

    private List<Tidied> tidied() {
        return result instanceof Result.Rework rework ? rework.tidied() : List.of();
    }

    private void set(Result.Tables tables) {
        result = result instanceof Result.Load load
                ? new Result.Load(load.batch(), tables)
                : new Result.Rework(tables, tidied());
    }

    /** The end of each layer's step does this, and so does the run's. */
    void save() {
        save(result.shown(Run.Status.RUNNING, step, null));
    }

    private void save(Outcome outcome) {
        whateverHappens(() -> journal.recordProgress(runId, outcome));
    }

    void forgetExamples(List<String> datasets) {
        journal.forgetExamples(datasets);
    }

    /** A blocked batch is a result. Any failure also fails the workflow, so that Temporal shows it as one. */
    Outcome finish(Supplier<Run.Status> steps) {
        Problem problem;
        try {
            Run.Status status = steps.get();
            // An erasure takes its person out of such a model all the same.
            problem = kind == Run.Kind.ERASE ? null : failedModel();
            if (problem == null) {
                Outcome outcome = result.shown(status, step, null);
                save(outcome);
                return outcome.abridged();
            }
        } catch (ActivityFailure failure) {
            problem = CancellationScope.current().isCancelRequested() ? cancelled() : problemOf(failure);
        } catch (Stop stop) {
            problem = stop.problem;
        } catch (DataConverterException unreadable) {
            problem = Problem.of(
                    ErrorCode.BAD_REPLY,
                    "A service's answer at the " + step.label() + " step cannot be read ("
                            + unreadable.getMessage()
                            + "). Check that all services are of one release, then `assay retry " + runId + "`.");
        } catch (CanceledFailure failure) {
            problem = cancelled();
        }
        save(result.shown(Run.Status.FAILED, step, problem));
        throw ApplicationFailure.newNonRetryableFailure(problem.detail(), problem.code());
    }

    /** A cancellation does not stop it. */
    static void whateverHappens(Runnable work) {
        Workflow.newDetachedCancellationScope(work).run();
    }

    private Problem cancelled() {
        return Problem.of(
                ErrorCode.CANCELLED,
                "It was cancelled at its " + step.label() + " step. What it had published stays; `assay retry " + runId
                        + "` does the rest.");
    }

    private @Nullable Problem failedModel() {
        return result.tables().models().stream()
                .filter(model -> model.status() == ModelOutcome.Status.FAILED)
                .findFirst()
                .map(
                        model -> model.tidied() != null && model.tidied().failure() != null
                                ? model.tidied().failure()
                                : Problem.of(
                                        ErrorCode.MODEL_FAILED,
                                        model.table()
                                                + " was not built, and readers see it as it was. Correct its SQL and run `assay apply`."))
                .orElse(null);
    }

    static Problem problemOf(ApplicationFailure cause) {
        return Problem.of(ErrorCode.named(cause.getType()).orElse(ErrorCode.INTERNAL), cause.getOriginalMessage());
    }

    private static Problem problemOf(ActivityFailure failure) {
        if (failure.getCause() instanceof ApplicationFailure cause) {
            return problemOf(cause);
        }
        return Problem.of(
                ErrorCode.INTERRUPTED,
                failure.getActivityType() + " was cancelled, or its service kept falling silent; see `assay status`."
                        + " Repeat the command; what was done is not done twice.");
    }

    void renameRuns(Rename dataset) {
        journal.renameRuns(dataset);
    }
}
