package dev.assay.models;

import dev.assay.api.batches.ModelOutcome.Status;
import dev.assay.api.checks.Acceptance;
import dev.assay.api.checks.Check;
import dev.assay.api.query.ModelTrial;
import dev.assay.api.registry.Model;
import dev.assay.api.registry.Rehearsal;
import dev.assay.core.AssayException;
import dev.assay.core.Cancellation;
import dev.assay.core.Folders;
import dev.assay.core.TableName;
import dev.assay.engine.Engine;
import dev.assay.engine.EngineSettings;
import dev.assay.engine.duckdb.Movements;
import dev.assay.quality.TableRules;
import dev.assay.tables.Lake;
import dev.assay.tables.TableTransaction;
import dev.assay.tables.TableVersion;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Builds models on the published data into a folder that no catalog knows, and compares them with what is published. */
public final class ModelTrials implements AutoCloseable {
    private final Lake lake;
    private final Engine engine;
    private final EngineSettings settings;
    private final Cancellation cancellation;
    private final Path folder;
    private final Lake scratch;
    private final Map<TableName, Status> tried = new HashMap<>();

    public ModelTrials(Lake lake, Engine engine, EngineSettings settings, Cancellation cancellation) {
        this.lake = lake;
        this.engine = engine;
        this.settings = settings;
        this.cancellation = cancellation;
        this.folder = Folders.create(settings.scratch().resolve("trial-" + UUID.randomUUID()));
        this.scratch = Lake.temporary(folder);
    }

    /** Views are left out: the models that read them show what they do. */
    public List<ModelTrial> run(Rehearsal rehearsal, @Nullable Acceptance accept) {
        List<ModelTrial> trials = new ArrayList<>();
        for (Model model : rehearsal.models()) {
            if (ModelContract.of(model).filter(ModelContract::isView).isEmpty()) {
                ModelTrial trial = upstreamTrouble(model).orElseGet(() -> attempt(model, rehearsal.changing(), accept));
                tried.put(model.table(), trial.status());
                trials.add(trial);
            }
        }
        return trials;
    }

    private Optional<ModelTrial> upstreamTrouble(Model model) {
        return model.inputs().stream()
                .map(Model.Input::table)
                .filter(table -> tried.getOrDefault(table, Status.BUILT) != Status.BUILT)
                .findFirst()
                .map(table -> notBuilt(
                        model,
                        tried.get(table) == Status.WAITING ? Status.WAITING : Status.SKIPPED,
                        table + " was not built"));
    }

    private ModelTrial attempt(Model model, List<TableName> changing, @Nullable Acceptance accept) {
        Optional<TableVersion> before =
                lake.find(model.table()).filter(table -> table.snapshotId().isPresent());
        try (TableTransaction transaction = scratch.begin(model.table())) {
            ModelRun run = new ModelRun(
                    engine,
                    model,
                    ModelContract.of(model),
                    ModelInputs.newest(
                            model,
                            table -> scratch.find(table).or(() -> lake.find(table)),
                            before.isPresent() ? ModelInputs.Standing.PUBLISHED : ModelInputs.Standing.NEW));
            run.stageWhole(transaction, cancellation);
            List<Check> checks = run.judge(transaction, before, accept, cancellation);
            transaction.publish(Map.of());
            Optional<String> objection = TableRules.blocking(checks);
            return new ModelTrial(
                    model.table(),
                    objection.isPresent() ? Status.BLOCKED : Status.BUILT,
                    objection.orElse(null),
                    checks,
                    Movements.between(
                            before.map(TableVersion::files),
                            transaction.published().files(),
                            settings,
                            cancellation));
        } catch (ModelInputs.NotReady e) {
            // The plan may itself add the table that is missing.
            return notBuilt(model, Status.WAITING, e.reason);
        } catch (AssayException e) {
            String cause = e.usersFault();
            return model.inputs().stream()
                    .map(Model.Input::table)
                    .filter(changing::contains)
                    .findFirst()
                    .map(table -> notBuilt(
                            model,
                            Status.WAITING,
                            "it does not run on " + table + " as that is before its contract changes ("
                                    + cause.lines().findFirst().orElse("") + ")"))
                    .orElseGet(() -> notBuilt(model, Status.FAILED, cause));
        }
    }

    private static ModelTrial notBuilt(Model model, Status status, String reason) {
        return new ModelTrial(model.table(), status, reason, List.of(), null);
    }

    @Override
    public void close() {
        Folders.deleteTree(folder);
    }
}
