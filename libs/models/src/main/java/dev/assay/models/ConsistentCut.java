package dev.assay.models;

import dev.assay.api.query.PublishedVersion;
import dev.assay.core.TableName;
import dev.assay.tables.Descriptions;
import dev.assay.tables.Lake;
import dev.assay.tables.TableHistory;
import dev.assay.tables.TableVersion;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Takes silver's tables back until each of its models has read just the versions that stand, and no delivery shows in
 * part. What is left out belongs to a run that has yet to reach gold, and comes with that.
 */
final class ConsistentCut {
    private final Lake pinned;
    private final Function<TableVersion, Optional<TableVersion>> newestRead;
    private final Set<TableName> inputs;
    private final Map<TableName, TableVersion> earlier = new HashMap<>();
    private int steps;

    /** @param newestRead the newest version of a table that readers have in gold, behind which it never goes */
    ConsistentCut(Lake pinned, Set<TableName> inputs, Function<TableVersion, Optional<TableVersion>> newestRead) {
        this.pinned = pinned;
        this.inputs = inputs;
        this.newestRead = newestRead;
    }

    /** The tables that have to go back for these models, and how far. */
    Map<TableName, TableVersion> levelWith(List<TableVersion> models, UnaryOperator<Origin> renamed) {
        int before;
        do {
            before = steps;
            for (TableVersion newest : models) {
                TableHistory history = new TableHistory(newest);
                history.newestFirst()
                        .filter(version -> version.version() <= numberOf(standing(newest)))
                        .flatMap(version -> history.find(version.version()).stream())
                        .filter(model -> sourcesOf(model, renamed).noneMatch(this::isLeftOut))
                        .findFirst()
                        .ifPresent(this::goBackTo);
                sourcesOf(standing(newest), renamed).forEach(this::goBackTo);
            }
        } while (steps > before);
        return earlier;
    }

    private Stream<TableVersion> sourcesOf(TableVersion model, UnaryOperator<Origin> renamed) {
        return Origin.of(model, renamed).stream()
                .filter(origin -> !origin.scheduled())
                .flatMap(origin -> origin.versionIn(pinned).stream());
    }

    private boolean isLeftOut(TableVersion version) {
        return earlier.containsKey(version.name()) && numberOf(version) > numberOf(standing(version));
    }

    private TableVersion standing(TableVersion newest) {
        return earlier.getOrDefault(newest.name(), newest);
    }

    /** An input that none has read yet stays, since it may belong to a model that is stopped for long. */
    private void goBackTo(TableVersion wanted) {
        TableVersion newest = pinned.get(wanted.name());
        if (numberOf(wanted) >= numberOf(standing(newest))) {
            return;
        }
        Optional<TableVersion> read = newestRead.apply(newest);
        TableVersion kept =
                read.filter(seen -> numberOf(seen) > numberOf(wanted)).orElse(wanted);
        boolean stays = inputs.contains(newest.name())
                && (read.isEmpty() || !Descriptions.sameColumns(kept.schema(), newest.schema()));
        if (stays || numberOf(kept) >= numberOf(standing(newest))) {
            return;
        }
        steps++;
        earlier.put(newest.name(), kept);
        Instant at = kept.publishedAt().orElseThrow();
        Set<Instant> leftOut = new TableHistory(newest)
                .newestFirst()
                .takeWhile(version -> version.version() > numberOf(kept))
                .map(PublishedVersion::publishedAt)
                .collect(Collectors.toSet());
        pinned.findAll(pinned.releasedWith(List.of(newest.name()), at))
                .values()
                .forEach(sibling -> before(sibling, leftOut, at).ifPresent(this::goBackTo));
    }

    /** The version before the first that was published at one of these times and that gold does not show already. */
    private Optional<TableVersion> before(TableVersion table, Set<Instant> times, Instant since) {
        long shown = newestRead.apply(table).map(ConsistentCut::numberOf).orElse(0L);
        TableHistory history = new TableHistory(table);
        return history.newestFirst()
                .takeWhile(version ->
                        version.version() > shown && version.publishedAt().isAfter(since))
                .filter(version -> times.contains(version.publishedAt()))
                .reduce((newer, older) -> older)
                .flatMap(first -> history.find(first.version() - 1));
    }

    static long numberOf(TableVersion version) {
        return version.number().orElse(0L);
    }
}
