package dev.assay.registry.workflow;

import dev.assay.api.batches.ModelOutcome;
import dev.assay.api.batches.Rebuilt;
import dev.assay.api.batches.Reliance;
import dev.assay.api.batches.Verdict;
import dev.assay.api.registry.DatasetMajor;
import dev.assay.client.ApiClient;
import dev.assay.contracts.model.Span;
import dev.assay.core.TableName;
import dev.assay.kit.temporal.TaskQueue;
import dev.assay.registry.freshness.FreshnessWatch;
import dev.assay.registry.lifecycle.Deprecations;
import dev.assay.registry.lifecycle.Reliances;
import dev.assay.registry.notices.ModelNotices;
import dev.assay.registry.notices.VerdictNotices;
import dev.assay.registry.schedules.ScheduledModels;
import dev.assay.registry.sources.SourceStates;
import dev.assay.registry.state.Families;
import dev.assay.registry.state.Graph;
import dev.assay.registry.state.Major;
import dev.assay.registry.state.Registry;
import dev.assay.registry.state.StoredModel;
import dev.assay.registry.store.RegistryStore;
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
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

@Singleton
public class RegistryTasks implements RegistryActivities, TaskQueue {
    private final RegistryStore store;
    private final VerdictNotices notices;
    private final SourceStates sources;
    private final FreshnessWatch freshness;
    private final Reliances reliances;

    RegistryTasks(
            RegistryStore store,
            VerdictNotices notices,
            SourceStates sources,
            FreshnessWatch freshness,
            ApiClient services) {
        this.reliances = new Reliances(services);
        this.freshness = freshness;
        this.store = store;
        this.notices = notices;
        this.sources = sources;
    }

    @Override
    public void register(Worker worker) {
        worker.registerActivitiesImplementations(this, sources, freshness);
    }

    @Override
    public Report reportSilver(Changes changes) {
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
        Graph graph = new Graph(registry);
        return new Report(
                notified,
                plan(
                        graph,
                        ScheduledModels.after(
                                changes.verdicts(),
                                registry,
                                graph,
                                withDescendants(registry, published).toList())));
    }

    /** An attempt whose report was lost may have admitted their orphans. */
    private static Stream<TableName> withDescendants(Registry registry, Stream<TableName> silver) {
        return silver.flatMap(table -> Stream.concat(
                Stream.of(table),
                new Families(registry)
                        .descendantsOf(table.stem()).stream()
                                .flatMap(child -> registry.majorsOf(child).stream())
                                .filter(Major::isFed)
                                .map(major -> major.id().silver())));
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
        Registry registry = store.read();
        Stream<TableName> silver = datasets.stream()
                .flatMap(dataset -> registry.majorsOf(dataset).stream())
                .filter(Major::isFed)
                .map(major -> major.id().silver());
        Graph graph = new Graph(registry);
        return plan(
                registry,
                Stream.concat(
                        withDescendants(registry, silver),
                        models.stream()
                                .map(name -> graph.directory().resolve(name).table())));
    }

    @Override
    public List<PlannedModel> planEveryModel(List<String> datasets) {
        return planErasure(datasets, List.of());
    }

    @Override
    public List<PlannedModel> planErasure(List<String> datasets, List<TableName> models) {
        Registry registry = store.read();
        Graph graph = new Graph(registry);
        Stream<TableName> silver = datasets.stream()
                .flatMap(name -> registry.majorsOf(name).stream())
                .map(major -> major.id().silver());
        return plan(
                graph, graph.downstreamOf(Stream.concat(silver, models.stream()).toList()));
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

    private static List<PlannedModel> plan(Registry registry, Stream<TableName> changed) {
        Graph graph = new Graph(registry);
        return plan(graph, ScheduledModels.toBuild(registry, graph, changed.toList()));
    }

    private static List<PlannedModel> plan(Graph graph, List<StoredModel> models) {
        List<TableName> planned = models.stream().map(StoredModel::table).toList();
        return models.stream()
                .map(model -> new PlannedModel(
                        model.table(),
                        graph.resolve(model.dependencies()).stream()
                                .filter(planned::contains)
                                .toList()))
                .toList();
    }
}
