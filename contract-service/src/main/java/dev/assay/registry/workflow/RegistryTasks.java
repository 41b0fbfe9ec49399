package dev.assay.registry.workflow;

import dev.assay.api.batches.ModelOutcome;
import dev.assay.api.batches.Rebuilt;
import dev.assay.api.batches.Reliance;
import dev.assay.api.batches.Verdict;
import dev.assay.api.registry.DatasetMajor;
import dev.assay.api.runs.Selection;
import dev.assay.client.ApiClient;
import dev.assay.contracts.model.Span;
import dev.assay.core.Layer;
import dev.assay.core.TableName;
import dev.assay.kit.temporal.TaskQueue;
import dev.assay.registry.environments.Trials;
import dev.assay.registry.freshness.FreshnessWatch;
import dev.assay.registry.lifecycle.Deprecations;
import dev.assay.registry.lifecycle.Reliances;
import dev.assay.registry.notices.ModelNotices;
import dev.assay.registry.notices.VerdictNotices;
import dev.assay.registry.sources.SourceStates;
import dev.assay.registry.state.Graph;
import dev.assay.registry.state.Major;
import dev.assay.registry.state.Registry;
import dev.assay.registry.state.StoredModel;
import dev.assay.registry.store.RegistryStore;
import dev.assay.registry.store.RunOutbox;
import dev.assay.workflows.api.RegistryActivities;
import dev.assay.workflows.api.SilverActivities.Changes;
import io.temporal.activity.Activity;
import io.temporal.worker.Worker;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jdbi.v3.core.Jdbi;
import org.jspecify.annotations.Nullable;

@Singleton
public class RegistryTasks implements RegistryActivities, TaskQueue {
    private final RegistryStore store;
    private final VerdictNotices notices;
    private final SourceStates sources;
    private final FreshnessWatch freshness;
    private final Reliances reliances;
    private final RunOutbox outbox;
    private final Trials trials;

    RegistryTasks(
            RegistryStore store,
            VerdictNotices notices,
            SourceStates sources,
            FreshnessWatch freshness,
            ApiClient services,
            Jdbi jdbi,
            Trials trials) {
        this.trials = trials;
        this.outbox = new RunOutbox(jdbi);
        this.reliances = new Reliances(services);
        this.freshness = freshness;
        this.store = store;
        this.notices = notices;
        this.sources = sources;
    }

    @Override
    public void register(Worker worker) {
        worker.registerActivitiesImplementations(this, sources, freshness, new RenameTasks(store));
    }

    @Override
    public Announced announceSilver(Changes changes) {
        Registry registry = store.read();
        List<String> notified = Stream.concat(
                        changes.verdicts().stream().map(verdict -> notices.report(registry, verdict)),
                        changes.rebuilt().stream().map(table -> notices.report(registry, table)))
                .flatMap(List::stream)
                .distinct()
                .toList();
        Stream<TableName> published = Stream.concat(
                changes.verdicts().stream()
                        .filter(verdict -> !verdict.blocked())
                        .map(Verdict::table),
                changes.rebuilt().stream().filter(table -> !table.blocked()).map(Rebuilt::table));
        BuildPlans plans = new BuildPlans(registry);
        // A batch that was taken out was wrong, so no model waits for its turn to lose it.
        boolean reverted = changes.verdicts().stream().anyMatch(verdict -> verdict.status() == Verdict.Status.REVERTED);
        Selection selection = new Selection(
                List.of(),
                plans.withDescendants(published).distinct().toList(),
                reverted ? Selection.Reach.ALL : Selection.Reach.FOLLOWERS);
        return new Announced(notified, selection, plans.layersOf(selection));
    }

    @Override
    public List<Layer> layersToBuild(Selection selection) {
        return new BuildPlans(store.read()).layersOf(selection);
    }

    @Override
    public void clearEnvironments() {
        trials.voidAll();
    }

    @Override
    public void endRollout(String id) {
        outbox.endRollout(id);
    }

    @Override
    public Report reportSilver(Changes changes) {
        Announced announced = announceSilver(changes);
        return new Report(announced.notified(), plan(announced.selection()));
    }

    @Override
    public List<String> reportModels(List<ModelOutcome> models) {
        String runId = Activity.getExecutionContext().getInfo().getWorkflowId();
        return store.change(edit -> models.stream()
                .flatMap(model -> new ModelNotices(edit, runId).report(model).stream())
                .distinct()
                .toList());
    }

    @Override
    public List<PlannedModel> planModels(List<String> datasets, List<TableName> models) {
        return plan(Selection.of(datasets, models));
    }

    @Override
    public List<PlannedModel> planEveryModel(List<String> datasets) {
        return plan(new Selection(datasets, List.of(), Selection.Reach.ERASURE));
    }

    @Override
    public void forgetExamples(List<String> datasets) {
        notices.forgetExamples(datasets);
    }

    @Override
    public Inventory inventory() {
        Registry registry = store.read();
        return new Inventory(
                registry.datasetNames().stream()
                        .map(name -> new Kept(
                                name,
                                retentionOf(registry, name).map(Span::toString).orElse(null),
                                retentionByColumn(registry, name)))
                        .toList(),
                registry.models().stream().map(StoredModel::table).sorted().toList());
    }

    private static @Nullable List<KeptByColumn> retentionByColumn(Registry registry, String dataset) {
        List<Major> live =
                registry.majorsOf(dataset).stream().filter(Major::isFed).toList();
        List<KeptByColumn> promised = live.stream()
                .flatMap(major -> registry.contractOf(major).contract().retentionByColumn(dataset).stream()
                        .map(age -> new KeptByColumn(
                                major.id().major(),
                                Objects.requireNonNull(age.column()),
                                age.limit().toString())))
                .toList();
        return live.isEmpty() || promised.size() < live.size() ? null : promised;
    }

    private static Optional<Span> retentionOf(Registry registry, String dataset) {
        List<Optional<Span>> promised = registry.majorsOf(dataset).stream()
                .filter(Major::isFed)
                .map(major -> registry.contractOf(major).contract().retentionOf(dataset))
                .toList();
        return promised.contains(Optional.<Span>empty())
                ? Optional.empty()
                : promised.stream().flatMap(Optional::stream).max(Comparator.comparing(Span::averageLength));
    }

    @Override
    public @Nullable Notice noticeOf(DatasetMajor major) {
        return store.read().major(major).map(Major::notice).orElse(null);
    }

    @Override
    public void remindConsumers(DatasetMajor major, Instant due) {
        store.change(edit -> {
            new Deprecations(edit).remind(major, due);
            return major;
        });
    }

    @Override
    public boolean retireIfUnused(DatasetMajor major, Instant now) {
        // Asking reads the children's rows, so it waits until nothing else keeps the major.
        Reliance reliance = new Deprecations(store.rehearse()).retireIfUnused(major, now, Reliance.NONE)
                ? reliances.onParent(store.read(), major)
                : Reliance.NONE;
        return store.change(edit -> new Deprecations(edit).retireIfUnused(major, now, reliance));
    }

    private List<PlannedModel> plan(Selection selection) {
        Registry registry = store.read();
        Graph graph = registry.graph();
        List<StoredModel> models = new BuildPlans(registry).selected(selection);
        Set<TableName> planned = models.stream().map(StoredModel::table).collect(Collectors.toSet());
        return models.stream()
                .map(model -> new PlannedModel(
                        model.table(),
                        graph.resolve(model.dependencies()).stream()
                                .filter(planned::contains)
                                .toList()))
                .toList();
    }
}
