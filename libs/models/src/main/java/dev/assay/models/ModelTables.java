package dev.assay.models;

import dev.assay.api.batches.ModelOutcome;
import dev.assay.api.batches.ModelOutcome.Status;
import dev.assay.api.batches.Recomputed;
import dev.assay.api.checks.Check;
import dev.assay.api.maintenance.Tidied;
import dev.assay.api.registry.Model;
import dev.assay.api.runs.BuildOrder;
import dev.assay.contracts.model.Dataset;
import dev.assay.core.AssayException;
import dev.assay.core.Cancellation;
import dev.assay.core.TableName;
import dev.assay.engine.Engine;
import dev.assay.maintenance.Cleanup;
import dev.assay.maintenance.LockedTables;
import dev.assay.maintenance.TableMaintenance;
import dev.assay.quality.TableRules;
import dev.assay.stored.BuildFormats;
import dev.assay.tables.ExpireSnapshots;
import dev.assay.tables.Lake;
import dev.assay.tables.PersonalTables;
import dev.assay.tables.Stamp;
import dev.assay.tables.TableLocks;
import dev.assay.tables.TableTransaction;
import dev.assay.tables.TableVersion;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Builds models' tables, and publishes those that pass their gates. One that was built from the same SQL, contract and
 * input snapshots is left alone, so of the builds that a burst of batches has queued only the first does any work.
 */
public final class ModelTables {
    private final Lake lake;
    private final Engine engine;
    private final Rollbacks rollbacks;
    private final TableLocks locks;
    private final Function<TableName, Optional<TableVersion>> inputTables;
    private final Reuse reuse;

    public ModelTables(Lake lake, Engine engine) {
        this(lake, engine, lake::find, Reuse.NOTHING);
    }

    ModelTables(Lake lake, Engine engine, Function<TableName, Optional<TableVersion>> inputTables, Reuse reuse) {
        this.inputTables = inputTables;
        this.reuse = reuse;
        this.lake = lake;
        this.locks = new TableLocks(lake);
        this.engine = engine;
        this.rollbacks = new Rollbacks(lake, engine);
    }

    /** @param current asked after the transaction has begun, so that an old model or old inputs never replace newer ones */
    public ModelOutcome build(BuildOrder order, Supplier<Model> current, Cancellation cancellation) {
        TableName table = order.table();
        if (order.appliedAt() != null) {
            rollbacks.release(table, order.appliedAt(), cancellation);
        }
        if (lake.find(table).filter(PersonalTables::isMarked).isPresent()) {
            maintenance(table, cancellation).finishExpiry();
        }
        ModelOutcome outcome = buildUnderLock(order, current, cancellation);
        if (outcome.recomputed() != null && !outcome.recomputed().whole()) {
            // Each such build adds small files.
            maintenance(table, cancellation).autoCompact();
        }
        return outcome;
    }

    private ModelOutcome buildUnderLock(BuildOrder order, Supplier<Model> current, Cancellation cancellation) {
        TableName table = order.table();
        return locks.withLock(table, cancellation, () -> {
            try (TableTransaction transaction = lake.begin(table)) {
                return Rollbacks.heldOutcome(transaction)
                        .orElseGet(() -> build(current.get(), order, transaction, cancellation));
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
    public Tidied tidy(TableName table, Cleanup cleanup, Cancellation cancellation) {
        return maintenance(table, cancellation).run(cleanup).stream().reduce(Tidied.of(table, 0, 0), Tidied::plus);
    }

    private TableMaintenance maintenance(TableName table, Cancellation cancellation) {
        return new TableMaintenance(LockedTables.at(table, lake, locks, cancellation), engine, cancellation);
    }

    private ModelOutcome build(Model model, BuildOrder order, TableTransaction transaction, Cancellation cancellation) {
        TableName table = model.table();
        Optional<Dataset> contract = ModelContract.of(model);
        ModelHistory.requireSameKind(model, transaction.base());
        if (contract.filter(ModelContract::isView).isPresent()) {
            // It may have been a table, whose rows would pass for current ones with other readers of the lake.
            transaction.base().ifPresent(old -> lake.purge(table));
            return ModelOutcome.notBuilt(table, Status.CURRENT, "a view");
        }
        Long version = transaction.base().flatMap(TableVersion::number).orElse(null);
        ModelInputs inputs = ModelInputs.levelled(
                model, lake, inputTables, version == null ? ModelInputs.Standing.NEW : ModelInputs.Standing.PUBLISHED);
        ModelRun run = new ModelRun(engine, model, contract, inputs);
        Map<Stamp, String> stamps = run.stamps();
        Optional<TableVersion> built = transaction
                .base()
                .filter(base -> !order.force()
                        && base.agreesOn(Stamp.CONTRACT_SHA256, stamps)
                        && stamps.keySet().stream().allMatch(stamp -> base.agreesOn(stamp, stamps)));
        if (built.isPresent()) {
            return new ModelOutcome(
                    table, Status.CURRENT, built.get().rows(), null, version, List.of(), List.of(), null, null);
        }

        // Versions from before its inputs were marked personal have their values, unmasked and in the bounds.
        boolean afresh = order.afresh()
                || (inputs.arePersonal()
                        && transaction
                                .base()
                                .filter(base -> !PersonalTables.isMarked(base))
                                .isPresent());
        Optional<TableVersion> tried = order.force() || ModelHistory.is(model) ? Optional.empty() : reuse.find(run);
        Recomputed recomputed;
        if (ModelHistory.is(model)) {
            run.stageHistory(transaction.base(), transaction, cancellation);
            recomputed = Recomputed.wholeBecause("it is a history");
        } else if (tried.isPresent()) {
            run.stageCopy(tried.get(), transaction, cancellation);
            recomputed = Recomputed.wholeBecause(version == null ? "this is its first build" : "a change was applied");
        } else if (order.force() || afresh) {
            run.stageWhole(transaction, cancellation);
            recomputed = Recomputed.wholeBecause(afresh ? "its earlier versions are to go" : "a rebuild was asked for");
        } else {
            recomputed = run.stageChanges(transaction, cancellation);
        }
        List<Check> judged = run.judge(transaction, transaction.base(), order.accept(), cancellation);
        List<Check> checks = contract.map(
                        dataset -> new RepairedInputs(inputTables, engine, transaction, inputs, cancellation)
                                .excuse(judged, transaction.base(), dataset, stamps))
                .orElse(judged);
        Optional<String> objection = TableRules.blocking(checks);
        if (objection.isPresent()) {
            return new ModelOutcome(
                    table, Status.BLOCKED, null, objection.get(), version, checks, List.of(), null, null);
        }
        boolean scheduled =
                contract.filter(dataset -> dataset.table().schedule() != null).isPresent();
        stamps.put(Stamp.BUILD, order.force() ? Stamp.REBUILT : Stamp.BUILT);
        run.rulesKept(judged).ifPresent(names -> stamps.put(Stamp.RULES_KEPT, names));
        stamps.put(Stamp.ORIGINS, Origin.FORMAT.write(inputs.origins(scheduled)));
        if (model.personal() != null) {
            stamps.put(Stamp.PERSONAL_COLUMNS, BuildFormats.PERSONAL_COLUMNS.write(model.personal()));
        }
        Optional<ExpireSnapshots> past =
                Optional.of(transaction).filter(any -> afresh).map(ExpireSnapshots::everything);
        cancellation.throwIfCancelled();
        transaction.describe(run.descriptions());
        transaction.publish(stamps);
        TableVersion published = transaction.published();
        tried.ifPresent(original -> reuse.note(original, published));
        return new ModelOutcome(
                table,
                Status.BUILT,
                published.rows(),
                null,
                published.number().orElseThrow(),
                checks,
                List.of(),
                recomputed,
                past.map(ExpireSnapshots::finish).orElse(null));
    }
}
