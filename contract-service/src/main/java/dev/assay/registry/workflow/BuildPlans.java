package dev.assay.registry.workflow;

import dev.assay.api.registry.Model;
import dev.assay.api.runs.BuildPlan;
import dev.assay.api.runs.BuildPlan.Reason;
import dev.assay.api.runs.Rollout;
import dev.assay.api.runs.Selection;
import dev.assay.core.AssayException;
import dev.assay.core.Layer;
import dev.assay.core.TableName;
import dev.assay.registry.lineage.Analyses;
import dev.assay.registry.lineage.PersonalColumns;
import dev.assay.registry.schedules.ScheduledModels;
import dev.assay.registry.state.Families;
import dev.assay.registry.state.Graph;
import dev.assay.registry.state.ModelDefinitions;
import dev.assay.registry.state.Registry;
import dev.assay.registry.state.StoredModel;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Says which models a release builds. */
public final class BuildPlans {
    private final Registry registry;
    private final Graph graph;

    public BuildPlans(Registry registry) {
        this.registry = registry;
        this.graph = registry.graph();
    }

    /** Each after those that it reads. */
    List<StoredModel> selected(Selection selection) {
        boolean erasure = selection.reach() == Selection.Reach.ERASURE;
        Stream<TableName> silver = selection.datasets().stream()
                .flatMap(dataset -> registry.majorsOf(dataset).stream())
                .filter(major -> erasure || major.isFed())
                .map(major -> major.id().silver());
        List<TableName> changed = Stream.concat(erasure ? silver : withDescendants(silver), named(selection).stream())
                .toList();
        // An erasure deletes versions, which the rest of a group may keep.
        return erasure ? graph.downstreamOf(changed) : withGroups(changed, selection.reach() == Selection.Reach.ALL);
    }

    List<Layer> layersOf(Selection selection) {
        return selected(selection).stream()
                .map(model -> model.table().layer() == Layer.SILVER ? Layer.SILVER : Layer.GOLD)
                .distinct()
                .sorted()
                .toList();
    }

    /** An attempt whose report was lost may have admitted their orphans. */
    Stream<TableName> withDescendants(Stream<TableName> silver) {
        return silver.flatMap(
                table -> Stream.concat(Stream.of(table), new Families(registry).silverBelow(table.stem())));
    }

    /**
     * @param rollouts oldest first
     * @throws Busy if one of them must build some of these models first
     */
    public BuildPlan plan(BuildPlan.Request request, List<Rollout> rollouts, Analyses analyses) {
        Set<TableName> asked = tablesOf(selected(request.selection()));
        List<TableName> moved =
                request.moved().stream().filter(graph::has).map(graph::leaderOf).toList();
        Set<TableName> all = tablesOf(withGroups(
                Stream.concat(
                                asked.stream(),
                                moved.stream()
                                        .flatMap(table -> graph.readersOf(table).stream())
                                        .filter(reader -> ScheduledModels.scheduled(registry, reader)
                                                .isEmpty())
                                        .map(StoredModel::table))
                        .toList(),
                false));
        boolean earlier = true;
        for (Rollout other : rollouts) {
            Set<TableName> theirs = buildsOf(other);
            if (other.id().equals(request.rollout())) {
                earlier = false;
            } else if (!earlier) {
                all.removeIf(table -> theirs.contains(table) && !asked.contains(table));
            } else if (all.stream()
                    .anyMatch(table -> request.layers().contains(table.layer()) && theirs.contains(table))) {
                throw other.comesFirst();
            }
        }
        Map<TableName, Reason> reasons = reasons(request, asked, rollouts);
        PersonalColumns personal = new PersonalColumns(registry, analyses);
        return new BuildPlan(graph.downstreamOf(all).stream()
                .filter(model -> all.contains(model.table())
                        && request.layers().contains(model.table().layer()))
                .map(model -> step(model, reasons.getOrDefault(model.table(), Reason.SHARES_AN_INPUT), all, personal))
                .toList());
    }

    private Map<TableName, Reason> reasons(BuildPlan.Request request, Set<TableName> asked, List<Rollout> rollouts) {
        Set<TableName> named = new HashSet<>(named(request.selection()));
        named.addAll(graph.groupsOf(
                named.stream().flatMap(table -> registry.model(table).stream()).toList()));
        Set<TableName> touched = rollouts.stream()
                .filter(rollout -> rollout.id().equals(request.rollout()))
                .findFirst()
                .map(own -> tablesOf(withGroups(own.tables(), true)))
                .orElse(asked);
        return asked.stream()
                .collect(Collectors.toMap(
                        table -> table,
                        table -> !touched.contains(table)
                                ? Reason.UNTOUCHED
                                : named.contains(table) ? Reason.NAMED : Reason.FOLLOWS));
    }

    /** The models that it is to build. */
    private Set<TableName> buildsOf(Rollout rollout) {
        return tablesOf(withGroups(rollout.tables(), false));
    }

    private BuildPlan.Step step(StoredModel stored, Reason reason, Set<TableName> all, PersonalColumns personal) {
        List<TableName> after = graph.resolve(stored.dependencies()).stream()
                .filter(all::contains)
                .toList();
        String group = registry.groupOf(stored).orElse(null);
        try {
            Model model = ModelDefinitions.of(registry, stored, graph::liveTableOf);
            return new BuildPlan.Step(
                    stored.table(),
                    reason,
                    after,
                    group,
                    personal.of(stored.table()).map(model::carrying).orElse(model),
                    null);
        } catch (AssayException e) {
            return new BuildPlan.Step(stored.table(), reason, after, group, null, e.usersFault());
        }
    }

    /** A major that was retired or removed under a run is passed over. */
    private List<TableName> named(Selection selection) {
        return selection.reach() == Selection.Reach.ERASURE
                ? selection.tables()
                : selection.tables().stream()
                        .map(name -> name.major().isPresent() && name.layer() == Layer.SILVER
                                ? name
                                : graph.liveTableOf(name))
                        .toList();
    }

    private List<StoredModel> withGroups(List<TableName> changed, boolean scheduledToo) {
        Set<TableName> roots = new HashSet<>(changed);
        while (true) {
            List<StoredModel> models =
                    scheduledToo ? graph.downstreamOf(roots) : ScheduledModels.toBuild(registry, List.copyOf(roots));
            if (!roots.addAll(graph.groupsOf(models))) {
                return models;
            }
        }
    }

    private static Set<TableName> tablesOf(List<StoredModel> models) {
        return models.stream().map(StoredModel::table).collect(Collectors.toCollection(HashSet::new));
    }
}
