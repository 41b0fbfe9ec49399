package dev.assay.registry.lineage;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.api.batches.Feed;
import dev.assay.api.lineage.DatasetFeed;
import dev.assay.api.lineage.TableLineage;
import dev.assay.api.registry.Plan;
import dev.assay.api.registry.Project;
import dev.assay.api.sources.Source;
import dev.assay.core.Finding;
import dev.assay.engine.EngineSettings;
import dev.assay.notifications.NotifySettings;
import dev.assay.notifications.Targets;
import dev.assay.registry.planning.Planners;
import dev.assay.registry.state.Edit;
import dev.assay.registry.state.Registry;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** A registry that stays in memory, with bronze tables that are only said to be there. */
final class AppliedProject implements Arrivals {
    final Map<String, List<String>> cells = new HashMap<>();
    boolean reachable = true;

    private final List<DatasetFeed> feeds = new ArrayList<>();
    private final EngineSettings engine;
    private final Analyses analyses;
    private Registry registry = Registry.EMPTY;
    private long revision;

    AppliedProject(Path scratch) {
        this.engine = new EngineSettings(scratch, "1GB");
        this.analyses = new Analyses(engine);
    }

    Plan apply(Map<String, String> files) {
        Targets targets = new Targets(NotifySettings.fromEnvironment(Map.of("ASSAY_NOTIFY_SECRET", "a".repeat(32))));
        Edit edit = new Edit(registry, ++revision, Instant.parse("2026-01-15T00:00:00Z"));
        Project project = new Project(new TreeMap<>(files)
                .entrySet().stream()
                        .map(file -> new Project.File(file.getKey(), file.getValue()))
                        .toList());
        Plan plan = Planners.local(engine, targets)
                .plan(project, "ann", edit, Optional.empty())
                .plan();
        assertThat(plan.findings()).noneMatch(Finding::refuses);
        registry = edit.registry();
        return plan;
    }

    void add(Source source, Feed.Kind kind) {
        Edit edit = new Edit(registry, ++revision, Instant.EPOCH);
        edit.put(source);
        registry = edit.registry();
        feeds.add(new DatasetFeed(source.dataset(), kind, source.name()));
    }

    LineageAnswers answers() {
        return new LineageAnswers(registry, analyses, this);
    }

    @Override
    public Optional<List<String>> cellsOf(String dataset) {
        return Optional.of(cells.getOrDefault(dataset, List.of())).filter(known -> reachable);
    }

    @Override
    public Optional<List<DatasetFeed>> feedsOf(String dataset) {
        return Optional.of(Stream.concat(
                                Stream.of(new DatasetFeed(dataset, Feed.Kind.UPLOAD, null)),
                                feeds.stream().filter(feed -> feed.dataset().equals(dataset)))
                        .toList())
                .filter(known -> reachable);
    }

    static List<String> told(List<TableLineage.Input> inputs) {
        return inputs.stream()
                .map(input -> new Place(input.table(), input.path()) + " "
                        + input.role().label())
                .toList();
    }
}
