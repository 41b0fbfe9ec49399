package dev.assay.registry.workflow;

import dev.assay.api.batches.Rebuilt;
import dev.assay.api.batches.Verdict;
import dev.assay.api.registry.DatasetMajor;
import dev.assay.core.TableName;
import dev.assay.kit.temporal.TaskQueue;
import dev.assay.registry.lifecycle.Deprecations;
import dev.assay.registry.notices.VerdictNotices;
import dev.assay.registry.state.Graph;
import dev.assay.registry.state.Major;
import dev.assay.registry.state.Registry;
import dev.assay.registry.state.StoredModel;
import dev.assay.registry.store.RegistryStore;
import dev.assay.workflows.api.RegistryActivities;
import io.temporal.worker.Worker;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

@Singleton
public class RegistryTasks implements RegistryActivities, TaskQueue {
    private final RegistryStore store;
    private final VerdictNotices notices;

    RegistryTasks(RegistryStore store, VerdictNotices notices) {
        this.store = store;
        this.notices = notices;
    }

    @Override
    public void register(Worker worker) {
        worker.registerActivitiesImplementations(this);
    }

    @Override
    public Report reportVerdicts(List<Verdict> verdicts) {
        Registry registry = store.read();
        List<String> notified = verdicts.stream()
                .flatMap(verdict -> notices.report(registry, verdict).stream())
                .distinct()
                .toList();
        return new Report(
                notified,
                plan(
                        registry,
                        verdicts.stream().filter(verdict -> !verdict.blocked()).map(Verdict::table)));
    }

    @Override
    public void reportRebuilds(List<Rebuilt> tables) {
        Registry registry = store.read();
        tables.forEach(table -> notices.report(registry, table));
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
                        silver,
                        models.stream()
                                .map(name -> graph.directory().resolve(name).table())));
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
        return store.change(edit -> new Deprecations(edit).retireIfUnused(major, now));
    }

    private static List<PlannedModel> plan(Registry registry, Stream<TableName> changed) {
        Graph graph = new Graph(registry);
        List<StoredModel> models = graph.downstreamOf(changed.toList());
        List<TableName> planned = models.stream().map(StoredModel::table).toList();
        return models.stream()
                .map(model -> new PlannedModel(
                        model.table(),
                        graph.resolve(model.reads()).stream()
                                .filter(planned::contains)
                                .toList()))
                .toList();
    }
}
