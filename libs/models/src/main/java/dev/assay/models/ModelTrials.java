package dev.assay.models;

import dev.assay.api.batches.ModelOutcome;
import dev.assay.api.batches.ModelOutcome.Status;
import dev.assay.api.checks.Acceptance;
import dev.assay.api.environments.Trial;
import dev.assay.api.query.ModelTrial;
import dev.assay.api.registry.Model;
import dev.assay.api.registry.Rehearsal;
import dev.assay.core.Cancellation;
import dev.assay.core.Folders;
import dev.assay.core.TableName;
import dev.assay.engine.Engine;
import dev.assay.engine.EngineSettings;
import dev.assay.tables.Lake;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Builds models on the published data into a folder that no catalog knows, and compares them with what is published. */
public final class ModelTrials implements AutoCloseable {
    private final Lake lake;
    private final Engine engine;
    private final EngineSettings settings;
    private final Cancellation cancellation;
    private final Path folder;

    public ModelTrials(Lake lake, Engine engine, EngineSettings settings, Cancellation cancellation) {
        this.lake = lake;
        this.engine = engine;
        this.settings = settings;
        this.cancellation = cancellation;
        this.folder = Folders.create(settings.scratch().resolve("trial-" + UUID.randomUUID()));
    }

    /** Views are left out: the models that read them show what they do. */
    public List<ModelTrial> run(Rehearsal rehearsal, @Nullable Acceptance accept) {
        List<Model> models = rehearsal.models().stream()
                .filter(model ->
                        ModelContract.of(model).filter(ModelContract::isView).isEmpty())
                .toList();
        Lake scratch = Lake.temporary(folder);
        Trial.Order order = new Trial.Order(
                new Trial("scratch", null, List.of(), Map.of()),
                models,
                models.stream().map(Model::table).toList(),
                List.of(),
                null,
                accept);
        Trial.Result result = new TrialBuilds(lake, scratch, engine, order, cancellation).run(Runnable::run);
        TrialTables tables = new TrialTables(lake, scratch, result.trial());
        Set<TableName> unknowable = new HashSet<>(rehearsal.changing());
        List<ModelTrial> trials = new ArrayList<>();
        for (int i = 0; i < models.size(); i++) {
            ModelOutcome outcome = result.models().get(i);
            Optional<TableName> changing = models.get(i).inputs().stream()
                    .map(Model.Input::table)
                    .filter(unknowable::contains)
                    .findFirst()
                    .filter(any -> outcome.status() == Status.FAILED || outcome.status() == Status.SKIPPED);
            if (changing.isPresent()) {
                unknowable.add(outcome.table());
                trials.add(new ModelTrial(
                        outcome.table(),
                        Status.WAITING,
                        outcome.status() == Status.SKIPPED
                                ? outcome.reason()
                                : "it does not run on " + changing.get() + " as that is before its contract changes ("
                                        + String.valueOf(outcome.reason())
                                                .lines()
                                                .findFirst()
                                                .orElse("") + ")",
                        List.of(),
                        null));
            } else {
                trials.add(new ModelTrial(
                        outcome.table(),
                        outcome.status(),
                        outcome.reason(),
                        outcome.checks(),
                        tables.movementOf(outcome.table(), settings, cancellation)
                                .orElse(null)));
            }
        }
        return trials;
    }

    @Override
    public void close() {
        Folders.deleteTree(folder);
    }
}
