package dev.assay.models;

import dev.assay.api.batches.ModelOutcome;
import dev.assay.api.batches.ModelOutcome.Status;
import dev.assay.api.batches.Recomputed;
import dev.assay.api.checks.Check;
import dev.assay.api.registry.Model;
import dev.assay.api.runs.BuildOrder;
import dev.assay.api.upkeep.Tidied;
import dev.assay.contracts.model.Dataset;
import dev.assay.core.AssayException;
import dev.assay.core.Cancellation;
import dev.assay.core.Json;
import dev.assay.core.TableName;
import dev.assay.engine.Engine;
import dev.assay.maintenance.Turn;
import dev.assay.maintenance.Upkeep;
import dev.assay.quality.TableRules;
import dev.assay.tables.Forgetting;
import dev.assay.tables.Lake;
import dev.assay.tables.PersonalTables;
import dev.assay.tables.Stamp;
import dev.assay.tables.TableDraft;
import dev.assay.tables.TableTurns;
import dev.assay.tables.TableVersion;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Builds models' tables, and publishes those that pass their gates. One that was built from the same SQL, contract and
 * input snapshots is left alone, so of the builds that a burst of batches has queued only the first does any work.
 */
public final class ModelTables {
    private final Lake lake;
    private final Engine engine;
    private final Rollbacks rollbacks;
    private final TableTurns turns;

    public ModelTables(Lake lake, Engine engine) {
        this.lake = lake;
        this.turns = new TableTurns(lake);
        this.engine = engine;
        this.rollbacks = new Rollbacks(lake, engine);
    }

    /** @param current asked after the draft has begun, so that an old model or old inputs never replace newer ones */
    public ModelOutcome build(BuildOrder order, Supplier<Model> current, Cancellation cancellation) {
        TableName table = order.table();
        if (order.appliedAt() != null) {
            rollbacks.release(table, order.appliedAt(), cancellation);
        }
        if (lake.find(table).filter(PersonalTables::isMarked).isPresent()) {
            upkeep(table, cancellation).finishForgetting();
        }
        return turns.take(table, cancellation, () -> {
            try (TableDraft draft = lake.draft(table)) {
                return Rollbacks.heldOutcome(draft).orElseGet(() -> build(current.get(), order, draft, cancellation));
            } catch (ModelInputs.NotReady e) {
                return new ModelOutcome(
                        table,
                        e.status,
                        null,
                        e.reason,
                        lake.find(table).flatMap(TableVersion::number).orElse(null),
                        List.of(),
                        List.of(),
                        null,
                        null);
            } catch (AssayException e) {
                return ModelOutcome.notBuilt(table, Status.FAILED, e.usersFault());
            }
        });
    }

    /** Deletes old versions and stray files, and compacts. */
    public Tidied tidy(TableName table, Instant replacedBefore, boolean dryRun, Cancellation cancellation) {
        return upkeep(table, cancellation).run(layer -> replacedBefore, dryRun).stream()
                .reduce(Tidied.of(table, 0, 0), Tidied::plus);
    }

    private Upkeep upkeep(TableName table, Cancellation cancellation) {
        return new Upkeep(Turn.at(table, lake, turns, cancellation), engine, cancellation);
    }

    private ModelOutcome build(Model model, BuildOrder order, TableDraft draft, Cancellation cancellation) {
        TableName table = model.table();
        Optional<Dataset> contract = ModelContract.of(model);
        if (contract.filter(ModelContract::isView).isPresent()) {
            // It may have been a table, whose rows would pass for current ones with other readers of the lake.
            draft.base().ifPresent(old -> lake.purge(table));
            return ModelOutcome.notBuilt(table, Status.CURRENT, "a view");
        }
        Long version = draft.base().flatMap(TableVersion::number).orElse(null);
        ModelInputs inputs = ModelInputs.published(model, lake, version != null);
        ModelRun run = new ModelRun(engine, model, contract, inputs);
        Map<Stamp, String> stamps = run.stamps();
        Optional<TableVersion> built = draft.base()
                .filter(base -> !order.force()
                        && stamps.entrySet().stream()
                                .allMatch(stamp ->
                                        base.ofSnapshot(stamp.getKey()).equals(Optional.of(stamp.getValue()))));
        if (built.isPresent()) {
            return new ModelOutcome(
                    table, Status.CURRENT, built.get().rows(), null, version, List.of(), List.of(), null, null);
        }

        // Versions from before its inputs were marked personal have their values, unmasked and in the bounds.
        boolean afresh = order.afresh()
                || (inputs.arePersonal()
                        && draft.base()
                                .filter(base -> !PersonalTables.isMarked(base))
                                .isPresent());
        Optional<Recomputed> recomputed = run.stage(draft, order.force() || afresh, cancellation);
        List<Check> judged = run.judge(draft, draft.base(), order.accept(), cancellation);
        List<Check> checks = contract.map(dataset ->
                        new RepairedInputs(lake, engine, draft, inputs, cancellation).excuse(judged, dataset, stamps))
                .orElse(judged);
        Optional<String> objection = TableRules.blocking(checks);
        if (objection.isPresent()) {
            return new ModelOutcome(
                    table, Status.BLOCKED, null, objection.get(), version, checks, List.of(), null, null);
        }
        boolean scheduled =
                contract.filter(dataset -> dataset.table().schedule() != null).isPresent();
        stamps.put(Stamp.ORIGINS, Json.write(inputs.origins(scheduled)));
        if (model.personal() != null) {
            stamps.put(Stamp.PERSONAL_COLUMNS, Json.write(model.personal()));
        }
        Optional<Forgetting> past = Optional.of(draft).filter(any -> afresh).map(Forgetting::everything);
        cancellation.throwIfCancelled();
        draft.publish(stamps);
        TableVersion published = draft.published();
        return new ModelOutcome(
                table,
                Status.BUILT,
                published.rows(),
                null,
                published.number().orElseThrow(),
                checks,
                List.of(),
                recomputed.orElse(null),
                past.map(Forgetting::finish).orElse(null));
    }
}
