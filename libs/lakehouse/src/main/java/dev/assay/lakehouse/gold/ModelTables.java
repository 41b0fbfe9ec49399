package dev.assay.lakehouse.gold;

import dev.assay.api.batches.ModelOutcome;
import dev.assay.api.batches.ModelOutcome.Status;
import dev.assay.api.registry.Model;
import dev.assay.core.AssayException;
import dev.assay.core.Cancellation;
import dev.assay.core.ErrorCode;
import dev.assay.core.Fault;
import dev.assay.core.Json;
import dev.assay.core.Sha256;
import dev.assay.core.TableName;
import dev.assay.lakehouse.engine.Engine;
import dev.assay.lakehouse.tables.Lake;
import dev.assay.lakehouse.tables.PlannedFiles;
import dev.assay.lakehouse.tables.Stamp;
import dev.assay.lakehouse.tables.TableDraft;
import dev.assay.lakehouse.tables.TableTurns;
import dev.assay.lakehouse.tables.TableVersion;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;

/** Builds models' tables. A table that was built from the same SQL and the same input snapshots is left alone. */
public final class ModelTables {
    private final Lake lake;
    private final Engine engine;
    private final TableTurns turns = new TableTurns();

    /** An entry of {@link Stamp#INPUTS}. */
    record InputSnapshot(TableName table, long snapshotId) {}

    public ModelTables(Lake lake, Engine engine) {
        this.lake = lake;
        this.engine = engine;
    }

    /** @param current asked after the draft has begun, so that an old model or old inputs never replace newer ones */
    public ModelOutcome build(TableName table, Supplier<Model> current, Cancellation cancellation) {
        return turns.take(table, cancellation, () -> {
            try (TableDraft draft = lake.draft(table)) {
                return Rollbacks.heldOutcome(draft).orElseGet(() -> build(current.get(), draft, cancellation));
            } catch (AssayException e) {
                if (e.code().fault() == Fault.TRANSIENT || e.code().fault() == Fault.INTERNAL) {
                    throw e;
                }
                return ModelOutcome.notBuilt(table, Status.FAILED, e.getMessage());
            }
        });
    }

    private ModelOutcome build(Model model, TableDraft draft, Cancellation cancellation) {
        Map<TableName, TableVersion> inputs = new TreeMap<>();
        List<InputSnapshot> snapshots = new ArrayList<>();
        for (Model.Input input : model.inputs()) {
            if (!model.table().layer().mayRead(input.table().layer())) {
                throw new AssayException(
                        ErrorCode.SQL_NOT_ALLOWED, model.table() + " may not read " + input.table() + ".");
            }
            Optional<TableVersion> version = inputs.values().stream()
                    .filter(other -> other.name().equals(input.table()))
                    .findFirst()
                    .or(() -> lake.find(input.table()));
            Optional<Long> snapshot = version.flatMap(TableVersion::snapshotId);
            if (snapshot.isEmpty()) {
                return ModelOutcome.notBuilt(model.table(), Status.WAITING, input.name() + " has no data yet");
            }
            inputs.put(input.name(), version.orElseThrow());
            snapshots.add(new InputSnapshot(input.table(), snapshot.get()));
        }
        Map<Stamp, String> stamps =
                Map.of(Stamp.SQL_SHA256, Sha256.of(model.sql()), Stamp.INPUTS, Json.write(snapshots));
        Optional<TableVersion> built = draft.base()
                .filter(base -> stamps.entrySet().stream()
                        .allMatch(stamp -> base.latest(stamp.getKey()).equals(Optional.of(stamp.getValue()))));
        if (built.isPresent()) {
            return new ModelOutcome(model.table(), Status.CURRENT, built.get().rows(), null);
        }
        Map<TableName, PlannedFiles> files = new TreeMap<>();
        inputs.forEach((name, version) -> files.put(name, version.files()));
        engine.stageModel(model.sql(), files, draft, cancellation);
        draft.replaceAllRows();
        draft.publish(stamps);
        return new ModelOutcome(model.table(), Status.BUILT, draft.stagedRows(), null);
    }
}
