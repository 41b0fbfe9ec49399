package dev.assay.models;

import dev.assay.api.batches.ModelOutcome;
import dev.assay.api.batches.ModelOutcome.Status;
import dev.assay.api.query.Release;
import dev.assay.api.registry.Model;
import dev.assay.api.runs.BuildOrder;
import dev.assay.api.runs.BuildPlan;
import dev.assay.api.runs.BuildPlan.Reason;
import dev.assay.api.runs.ReleaseOrder;
import dev.assay.api.runs.RollbackRequest;
import dev.assay.core.AssayException;
import dev.assay.core.Cancellation;
import dev.assay.core.ErrorCode;
import dev.assay.core.TableName;
import dev.assay.engine.Engine;
import dev.assay.tables.Lake;
import dev.assay.tables.PendingRelease;
import dev.assay.tables.TableHistory;
import dev.assay.tables.TableLocks;
import dev.assay.tables.TableVersion;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Builds a run's models on one state of their inputs, and publishes in one step all that pass their gates. */
public final class ModelReleases {
    private final Lake lake;
    private final Engine engine;
    private final TableLocks locks;
    private final ExpectedPlans expected;

    /** What the caller lends to one release. */
    public interface Job {
        String runId();

        Cancellation cancellation();

        Executor workers();

        /** @param moved see {@link BuildPlan.Request} */
        BuildPlan plan(List<TableName> moved);

        /** In an erasure, takes the person out of a model that keeps its version, before another reads it. */
        default ModelOutcome strike(ModelOutcome notBuilt, Lake staged) {
            return notBuilt;
        }

        /** Around each model's build. */
        default ModelOutcome observe(TableName model, Supplier<ModelOutcome> build) {
            return build.get();
        }
    }

    /** @param models those that the order has asked for, and the others that bear on what readers see */
    public record Result(Optional<Release> release, List<ModelOutcome> models, Set<TableName> unasked) {}

    /** @param expected outlives this, for a service that makes one for each release */
    public ModelReleases(Lake lake, Engine engine, ExpectedPlans expected) {
        this.expected = expected;
        this.lake = lake;
        this.engine = engine;
        this.locks = new TableLocks(lake);
    }

    /** Only under the locks is it known which inputs have moved, and their other readers need more locks. */
    public Result release(ReleaseOrder order, Job job) {
        Optional<BuildPlan> guess = expected.take(order);
        Optional<Result> result = guess.flatMap(plan -> attempt(order, job, plan, new TreeSet<>(), any -> {}));
        BuildPlan own = result.isPresent() ? guess.orElseThrow() : job.plan(List.of());
        Set<TableName> moved = new TreeSet<>();
        AtomicReference<BuildPlan> known = new AtomicReference<>(own);
        while (result.isEmpty()) {
            result = attempt(order, job, Objects.requireNonNull(known.get()), moved, known::set);
        }
        expected.keep(order, own);
        return result.get();
    }

    /** Empty if the registry's plan, which {@code told} is given, needs other locks or inputs. */
    private Optional<Result> attempt(
            ReleaseOrder order, Job job, BuildPlan locked, Set<TableName> moved, Consumer<BuildPlan> told) {
        return locks.withLocks(locked.tables(), job.cancellation(), () -> {
            try (PendingRelease pending = lake.beginRelease(locked.tablesAndInputs())) {
                ReleaseInputs inputs = new ReleaseInputs(pending.lake(), locked, order.stopped());
                moved.addAll(inputs.moved());
                // After the tables were read, so that an old definition never replaces a newer one.
                BuildPlan plan = job.plan(List.copyOf(moved));
                told.accept(plan);
                return inputsOf(plan).equals(inputsOf(locked))
                        ? Optional.of(publish(order, job, plan, pending, inputs))
                        : Optional.<Result>empty();
            }
        });
    }

    private static Map<TableName, List<TableName>> inputsOf(BuildPlan plan) {
        return plan.steps().stream()
                .collect(Collectors.toMap(
                        BuildPlan.Step::table, step -> step.inputs().toList()));
    }

    private Result publish(ReleaseOrder order, Job job, BuildPlan plan, PendingRelease pending, ReleaseInputs inputs) {
        RollbackRequest rollback = order.rollback();
        List<TableName> rolledBack =
                rollback == null ? List.of() : rollBack(rollback, plan.tablesThat(Reason.NAMED), pending.lake(), job);
        ModelTables tables = new ModelTables(
                pending.lake(),
                engine,
                inputs::find,
                new Reuse(Optional.ofNullable(order.rollout()).map(lake::environment)));
        Set<TableName> unasked = Set.copyOf(plan.tablesThat(Reason.SHARES_AN_INPUT));
        UnaryOperator<ModelOutcome> cleared =
                model -> order.erasure() == null || model.status() == Status.BUILT || unasked.contains(model.table())
                        ? model
                        : job.strike(model, pending.lake());
        BuildQueue queue = new BuildQueue(job.workers());
        for (BuildPlan.Step step : plan.steps()) {
            Supplier<ModelOutcome> build = () -> build(tables, order.orderFor(step), step, job.cancellation());
            queue.add(
                    step.table(),
                    step.after().stream(),
                    before -> cleared.apply(
                            skipped(order, step, before, unasked).orElseGet(() -> job.observe(step.table(), build))));
        }
        Map<TableName, ModelOutcome> outcomes = queue.await();
        for (TableName held : new PublishGroups(plan, outcomes, rolledBack).holdBack()) {
            pending.discard(held);
            outcomes.computeIfPresent(held, (table, model) -> cleared.apply(model));
        }
        job.cancellation().throwIfCancelled();
        boolean heldUp = outcomes.values().stream()
                .anyMatch(model -> model.status() == Status.SKIPPED && !unasked.contains(model.table()));
        return new Result(
                pending.publish(job.runId()),
                outcomes.values().stream()
                        .filter(model -> !unasked.contains(model.table())
                                || model.status() == Status.BUILT
                                || (heldUp && model.status().stopsDownstream()))
                        .toList(),
                unasked);
    }

    /** The rest of its group goes back to the same release, and is held too. Gives the tables that are held. */
    private List<TableName> rollBack(RollbackRequest request, List<TableName> group, Lake staged, Job job) {
        if (!group.contains(request.table())) {
            return List.of();
        }
        Rollbacks rollbacks = new Rollbacks(staged, engine);
        rollbacks.rollBack(request, job.runId(), job.cancellation());
        Instant then = new TableHistory(staged.get(request.table()))
                .version(request.to())
                .publishedAt()
                .orElseThrow();
        List<TableName> held = new ArrayList<>(List.of(request.table()));
        for (TableName other : group) {
            TableVersion now = staged.find(other)
                    .filter(any -> !other.equals(request.table()))
                    .orElse(null);
            if (now != null) {
                long to = new TableHistory(now)
                        .findAsOf(then)
                        .flatMap(TableVersion::number)
                        .orElseThrow(() -> new AssayException(
                                ErrorCode.UNKNOWN_VERSION,
                                "%s is in one publishGroup with %s, and has no version of %s, so nothing was rolled back. Choose a later version, or take it out of the group."
                                        .formatted(other, request.table(), then)));
                rollbacks.rollBack(
                        new RollbackRequest(other, to, request.reason(), null), job.runId(), job.cancellation());
                held.add(other);
            }
        }
        return held;
    }

    /** What stops a model that another run answers for does not stop this run's own, which read it as it stands. */
    private static Optional<ModelOutcome> skipped(
            ReleaseOrder order, BuildPlan.Step step, List<ModelOutcome> before, Set<TableName> unasked) {
        if (order.erasure() != null && !unasked.contains(step.table())) {
            return Optional.empty();
        }
        return Stream.concat(
                        step.after().stream()
                                .filter(order.stopped()::contains)
                                .map(input -> ModelOutcome.notBuilt(input, Status.SKIPPED, "")),
                        before.stream()
                                .filter(input -> unasked.contains(step.table()) || !unasked.contains(input.table())))
                .filter(input -> input.status().stopsDownstream() || input.status() == Status.DEFERRED)
                .findFirst()
                .map(input -> ModelOutcome.notBuilt(
                        step.table(),
                        input.status().stopsDownstream() ? Status.SKIPPED : Status.DEFERRED,
                        input.table() + " was not built"));
    }

    private ModelOutcome build(ModelTables tables, BuildOrder order, BuildPlan.Step step, Cancellation cancellation) {
        Model model = step.model();
        return model == null
                ? ModelOutcome.notBuilt(step.table(), Status.FAILED, String.valueOf(step.refusal()))
                : new DamageReport(lake, engine, cancellation)
                        .of(step.table(), () -> model, () -> tables.build(order, () -> model, cancellation));
    }
}
