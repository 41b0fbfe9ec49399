package dev.assay.models;

import dev.assay.api.query.PublishedVersion;
import dev.assay.api.runs.BuildPlan;
import dev.assay.core.Layer;
import dev.assay.core.TableName;
import dev.assay.tables.InputSnapshot;
import dev.assay.tables.Lake;
import dev.assay.tables.TableHistory;
import dev.assay.tables.TableVersion;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The versions that all the models of a release read. Other runs' batches may have reached silver meanwhile, and each
 * must show in all the models or in none.
 */
final class ReleaseInputs {
    private final Lake pinned;
    private final BuildPlan plan;

    /** Those that the release reads and does not build. */
    private final Map<TableName, TableVersion> inputs;

    /** Of each table, the snapshots that the models' published versions have read. */
    private final Map<TableName, Set<Long>> read = new HashMap<>();

    /** @param stopped silver's models that will not catch up */
    ReleaseInputs(Lake pinned, BuildPlan plan, List<TableName> stopped) {
        this.pinned = pinned;
        this.plan = plan;
        Set<TableName> others = new HashSet<>(plan.tablesAndInputs());
        plan.tables().forEach(others::remove);
        this.inputs = pinned.findAll(others);
        pinned.findAll(plan.tables()).values().stream()
                .flatMap(model -> InputSnapshot.of(model).stream())
                .forEach(input -> read.computeIfAbsent(input.table(), any -> new HashSet<>())
                        .add(input.snapshotId()));
        if (plan.tables().stream().allMatch(table -> table.layer().holdsModels())) {
            UnaryOperator<Origin> renamed = Origin.renamedIn(pinned);
            List.copyOf(inputs.values()).stream()
                    .filter(input -> input.name().layer() == Layer.SILVER && !stopped.contains(input.name()))
                    .flatMap(model -> Origin.of(model, renamed).stream())
                    .filter(origin -> !origin.scheduled())
                    .forEach(this::waitFor);
        }
    }

    Optional<TableVersion> find(TableName table) {
        return Optional.ofNullable(inputs.get(table)).or(() -> pinned.find(table));
    }

    /** The inputs that are new to one of the models, and the tables that were published together with those. */
    Set<TableName> moved() {
        Map<TableName, Instant> since = new HashMap<>();
        for (BuildPlan.Step step : plan.steps()) {
            List<InputSnapshot> had =
                    pinned.find(step.table()).map(InputSnapshot::of).orElse(List.of());
            Stream.ofNullable(step.model())
                    .flatMap(model -> model.inputs().stream())
                    .flatMap(input -> Stream.ofNullable(inputs.get(input.table())))
                    .filter(input -> input.snapshotId()
                            .filter(id -> !had.contains(new InputSnapshot(input.name(), id)))
                            .isPresent())
                    .forEach(input -> since.computeIfAbsent(
                            input.name(),
                            any -> newestRead(input)
                                    .or(() -> Optional.of(input))
                                    .flatMap(TableVersion::publishedAt)
                                    .orElseThrow()));
        }
        Set<TableName> moved = new TreeSet<>(since.keySet());
        since.forEach((table, time) -> {
            if (table.layer() == Layer.SILVER) {
                moved.addAll(pinned.releasedWith(table, time));
            }
        });
        return moved;
    }

    /** A batch that a model in silver has yet to follow is left to its own run, with the rest of its delivery. */
    private void waitFor(Origin followed) {
        TableVersion newest = pinned.find(followed.table()).orElse(null);
        if (newest == null || newest.snapshotId().equals(Optional.of(followed.snapshotId()))) {
            return;
        }
        TableHistory history = new TableHistory(newest);
        history.find(followed.snapshotId())
                .map(then -> newestRead(newest)
                        .filter(seen -> numberOf(seen) > numberOf(then))
                        .orElse(then))
                .ifPresent(kept -> {
                    goBackTo(kept);
                    Instant at = kept.publishedAt().orElseThrow();
                    Set<Instant> leftOut = history.newestFirst()
                            .takeWhile(version -> version.version() > numberOf(kept))
                            .map(PublishedVersion::publishedAt)
                            .collect(Collectors.toSet());
                    pinned.releasedWith(newest.name(), at).stream()
                            .flatMap(sibling -> Stream.ofNullable(inputs.get(sibling)))
                            .forEach(sibling -> before(sibling, leftOut, at).ifPresent(this::goBackTo));
                });
    }

    /** The version before the first that was published at one of these times, which are all after {@code since}. */
    private static Optional<TableVersion> before(TableVersion table, Set<Instant> times, Instant since) {
        TableHistory history = new TableHistory(table);
        return history.newestFirst()
                .takeWhile(version -> version.publishedAt().isAfter(since))
                .filter(version -> times.contains(version.publishedAt()))
                .reduce((newer, older) -> older)
                .flatMap(first -> history.find(first.version() - 1));
    }

    /** Never behind what a model has read. A table that none has read yet may belong to a model that is stopped for long. */
    private void goBackTo(TableVersion earlier) {
        inputs.computeIfPresent(
                earlier.name(),
                (name, now) -> newestRead(now)
                        .map(seen -> numberOf(seen) > numberOf(earlier) ? seen : earlier)
                        .filter(kept ->
                                numberOf(kept) < numberOf(now) && kept.schema().sameSchema(now.schema()))
                        .orElse(now));
    }

    private Optional<TableVersion> newestRead(TableVersion table) {
        TableHistory history = new TableHistory(table);
        return read.getOrDefault(table.name(), Set.of()).stream()
                .flatMap(id -> history.find(id).stream())
                .max(Comparator.comparing(ReleaseInputs::numberOf));
    }

    private static long numberOf(TableVersion version) {
        return version.number().orElse(0L);
    }
}
