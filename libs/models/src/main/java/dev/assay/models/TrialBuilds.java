package dev.assay.models;

import dev.assay.api.batches.ModelOutcome;
import dev.assay.api.batches.ModelOutcome.Status;
import dev.assay.api.checks.Check;
import dev.assay.api.environments.Trial;
import dev.assay.api.registry.Model;
import dev.assay.contracts.model.Dataset;
import dev.assay.core.AssayException;
import dev.assay.core.Cancellation;
import dev.assay.core.Layer;
import dev.assay.core.TableName;
import dev.assay.engine.Engine;
import dev.assay.quality.TableRules;
import dev.assay.tables.Lake;
import dev.assay.tables.Stamp;
import dev.assay.tables.TableTransaction;
import dev.assay.tables.TableVersion;
import dev.assay.tables.TrialCopies;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.function.Function;
import java.util.stream.Stream;

/** Builds models beside production, under their gates. A blocked one is kept too, so that its author can look at it. */
public final class TrialBuilds {
    private final Engine engine;
    private final Trial.Order order;
    private final TrialTables tables;
    private final Reuse reuse;
    private final Cancellation cancellation;

    /** @param own the trial's lake, which has the datasets' tables already */
    public TrialBuilds(Lake production, Lake own, Engine engine, Trial.Order order, Cancellation cancellation) {
        this.engine = engine;
        this.order = order;
        this.cancellation = cancellation;
        this.tables = new TrialTables(production, own, completed(order, own));
        this.reuse = new Reuse(Optional.ofNullable(order.earlier()).map(production::environment));
    }

    private static Trial completed(Trial.Order order, Lake own) {
        Trial trial = order.trial();
        Map<TableName, TableVersion> kept = own.findAll(Stream.of(Layer.SILVER, Layer.QUARANTINE)
                .flatMap(layer -> own.tables(layer).stream())
                .toList());
        return new Trial(
                trial.id(),
                Optional.ofNullable(trial.asOf())
                        .or(() -> kept.values().stream()
                                .flatMap(table -> TrialCopies.readAt(table).stream())
                                .min(Comparator.naturalOrder()))
                        .orElseGet(Instant::now),
                Stream.of(
                                trial.tables().stream(),
                                kept.keySet().stream(),
                                order.models().stream().map(Model::table))
                        .flatMap(Function.identity())
                        .distinct()
                        .toList(),
                trial.formerNames());
    }

    public Trial.Result run(Executor workers) {
        List<TableName> alreadyStopped = new CopyOnWriteArrayList<>();
        BuildQueue queue = new BuildQueue(workers);
        for (Model model : order.models()) {
            queue.add(model.table(), model.everyInput().map(Model.Input::table), before -> {
                Optional<TableName> stopped = Stream.concat(
                                model.everyInput().map(Model.Input::table).filter(order.stopped()::contains),
                                before.stream()
                                        .filter(input -> input.status().stopsDownstream())
                                        .map(ModelOutcome::table))
                        .findFirst();
                if (stopped.isPresent()) {
                    return ModelOutcome.notBuilt(model.table(), Status.SKIPPED, stopped.get() + " was not built");
                }
                ModelOutcome outcome = attempt(model, tables::find, true);
                if (outcome.status().stopsDownstream()
                        && !order.changed().contains(model.table())
                        && model.everyInput()
                                .allMatch(input ->
                                        tables.inProduction(input.table()).isPresent())
                        && attempt(model, tables::inProduction, false).status() == outcome.status()) {
                    alreadyStopped.add(model.table());
                }
                return outcome;
            });
        }
        return new Trial.Result(tables.trial(), List.copyOf(queue.await().values()), List.copyOf(alreadyStopped));
    }

    private ModelOutcome attempt(Model model, Function<TableName, Optional<TableVersion>> inputTables, boolean keep) {
        TableName table = model.table();
        Optional<TableVersion> published = tables.published(table);
        Optional<Dataset> contract = ModelContract.of(model);
        try (TableTransaction transaction = tables.own().begin(table)) {
            ModelHistory.requireSameKind(model, published);
            ModelInputs inputs = ModelInputs.levelled(
                    model,
                    tables.production(),
                    inputTables,
                    published.isPresent() ? ModelInputs.Standing.PUBLISHED : ModelInputs.Standing.NEW);
            ModelRun run = new ModelRun(engine, model, contract, inputs);
            Optional<TableVersion> earlier =
                    keep ? reuse.find(run).filter(any -> !dependsOnTheClock(model)) : Optional.empty();
            if (ModelHistory.is(model)) {
                run.stageHistory(published, transaction, cancellation);
            } else {
                earlier.ifPresentOrElse(
                        same -> run.stageCopy(same, transaction, cancellation),
                        () -> run.stageWhole(transaction, cancellation));
            }
            Map<Stamp, String> stamps = run.stamps();
            List<Check> judged = run.judge(transaction, published, order.accept(), cancellation);
            List<Check> checks = contract.map(
                            dataset -> new RepairedInputs(inputTables, engine, transaction, inputs, cancellation)
                                    .excuse(judged, published, dataset, stamps))
                    .orElse(judged);
            if (keep) {
                stamps.put(Stamp.ORIGINS, Origin.FORMAT.write(inputs.origins(false)));
                transaction.publish(stamps);
                earlier.ifPresent(original -> reuse.note(original, transaction.published()));
            }
            Optional<String> objection = TableRules.blocking(checks);
            return new ModelOutcome(
                    table,
                    objection.isPresent() ? Status.BLOCKED : earlier.isPresent() ? Status.CURRENT : Status.BUILT,
                    transaction.stagedRows(),
                    objection.orElse(null),
                    null,
                    checks,
                    List.of(),
                    null,
                    null);
        } catch (ModelInputs.NotReady e) {
            return ModelOutcome.notBuilt(table, e.status, e.reason);
        } catch (AssayException e) {
            return ModelOutcome.notBuilt(table, Status.FAILED, e.usersFault());
        }
    }

    /** An earlier trial may be days old. */
    private boolean dependsOnTheClock(Model model) {
        return ModelHistory.is(model)
                || ModelRun.volatility(model, engine, cancellation).isPresent();
    }
}
