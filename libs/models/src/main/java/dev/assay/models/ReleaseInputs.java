package dev.assay.models;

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
import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;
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
        List<TableVersion> models = inputs.values().stream()
                .filter(input -> isSilversModel(input) && !stopped.contains(input.name()))
                .toList();
        if (!models.isEmpty()
                && plan.tables().stream().allMatch(table -> table.layer().holdsModels())) {
            new ConsistentCut(pinned, Set.copyOf(inputs.keySet()), this::newestRead)
                    .levelWith(models, Origin.renamedIn(pinned))
                    .forEach(inputs::replace);
        }
    }

    Optional<TableVersion> find(TableName table) {
        return Optional.ofNullable(inputs.get(table)).or(() -> pinned.find(table));
    }

    /** The inputs that are new to one of the models, what is new in their sources, and all that was published with those. */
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
        List<TableVersion> models = since.keySet().stream()
                .flatMap(table -> Stream.ofNullable(inputs.get(table)))
                .filter(ReleaseInputs::isSilversModel)
                .toList();
        if (!models.isEmpty()) {
            UnaryOperator<Origin> renamed = Origin.renamedIn(pinned);
            models.forEach(model -> newestRead(model).stream()
                    .flatMap(seen -> Origin.of(seen, renamed).stream())
                    .filter(had -> !Origin.of(model, renamed).contains(had))
                    .forEach(had -> since.merge(
                            had.table(),
                            had.versionIn(pinned)
                                    .flatMap(TableVersion::publishedAt)
                                    .orElse(Instant.EPOCH),
                            BinaryOperator.minBy(Comparator.<Instant>naturalOrder()))));
        }
        Set<TableName> moved = new TreeSet<>(since.keySet());
        since.forEach((table, time) -> {
            if (table.layer() == Layer.SILVER) {
                moved.addAll(pinned.releasedWith(List.of(table), time));
            }
        });
        return moved;
    }

    private static boolean isSilversModel(TableVersion table) {
        return table.name().layer() == Layer.SILVER && !Origin.of(table).isEmpty();
    }

    private Optional<TableVersion> newestRead(TableVersion table) {
        TableHistory history = new TableHistory(table);
        return read.getOrDefault(table.name(), Set.of()).stream()
                .flatMap(id -> history.find(id).stream())
                .max(Comparator.comparing(ConsistentCut::numberOf));
    }
}
