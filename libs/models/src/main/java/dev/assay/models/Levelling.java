package dev.assay.models;

import dev.assay.api.batches.ModelOutcome;
import dev.assay.core.TableName;
import dev.assay.tables.Stamp;
import dev.assay.tables.TableHistory;
import dev.assay.tables.TableVersion;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * Chooses versions of a model's inputs that agree. Where an input was itself built from another, that other is read as it
 * was then, although a later batch may have moved it on.
 */
final class Levelling {
    private final Function<TableName, Optional<TableVersion>> tables;
    private final UnaryOperator<Origin> renamed;
    private final Map<TableName, Pin> pins = new TreeMap<>();
    final Map<TableName, TableVersion> versions = new TreeMap<>();

    /** Differences that no run would level, so that waiting would stop the model for good. */
    final List<String> uneven = new ArrayList<>();

    private record Pin(Origin origin, TableName by) {}

    Levelling(
            List<TableVersion> newest,
            Function<TableName, Optional<TableVersion>> tables,
            UnaryOperator<Origin> renamed) {
        this.tables = tables;
        this.renamed = renamed;
        // What a schedule holds back decides. And a table has more origins than any table that it was built from.
        newest.stream()
                .sorted(Comparator.comparing((TableVersion version) ->
                                Origin.of(version).stream().noneMatch(Origin::scheduled))
                        .thenComparing(version -> -Origin.of(version).size()))
                .map(this::choose)
                .forEach(this::take);
    }

    private TableVersion choose(TableVersion newest) {
        Pin pin = pins.get(newest.name());
        if (pin == null) {
            return Origin.of(newest, renamed).stream().anyMatch(this::isPastItsPin) ? asPinnedBelow(newest) : newest;
        }
        if (newest.snapshotId().equals(Optional.of(pin.origin().snapshotId()))) {
            return newest;
        }
        Optional<TableVersion> pinned =
                new TableHistory(newest).find(pin.origin().snapshotId());
        if (pinned.isEmpty() && pin.origin().scheduled()) {
            uneven.add("%s was built from a version of %s that is no longer kept".formatted(pin.by(), newest.name()));
        }
        return pinned.orElse(newest);
    }

    /** The model as it was when it had read what a scheduled model has, unless its SQL was another then. */
    private TableVersion asPinnedBelow(TableVersion newest) {
        return new TableHistory(newest)
                .newestWith(
                        Stamp.ORIGINS,
                        json -> Origin.FORMAT.read(json).stream()
                                .map(renamed)
                                .allMatch(origin -> differing(origin).isEmpty()))
                .filter(earlier -> earlier.ofSnapshot(Stamp.SQL_SHA256).equals(newest.ofSnapshot(Stamp.SQL_SHA256)))
                .orElse(newest);
    }

    private void take(TableVersion version) {
        versions.put(version.name(), version);
        for (Origin origin : Origin.of(version, renamed)) {
            differing(origin).ifPresent(pin -> {
                String difference = "%s and %s were built from different versions of %s"
                        .formatted(pin.by(), version.name(), origin.table());
                if (!staysBehind(pin.origin(), origin) && !staysBehind(origin, pin.origin())) {
                    throw new ModelInputs.NotReady(
                            ModelOutcome.Status.DEFERRED, difference + "; it follows once they are level");
                }
                uneven.add(difference);
            });
            pins.putIfAbsent(origin.table(), new Pin(origin, version.name()));
        }
    }

    private boolean isPastItsPin(Origin origin) {
        return differing(origin)
                .filter(pin -> staysBehind(pin.origin(), origin))
                .isPresent();
    }

    private Optional<Pin> differing(Origin origin) {
        return Optional.ofNullable(pins.get(origin.table()))
                .filter(pin -> pin.origin().snapshotId() != origin.snapshotId());
    }

    private boolean staysBehind(Origin one, Origin other) {
        return one.scheduled() && number(one) <= number(other);
    }

    /** 0 for a version that is no longer kept. */
    private long number(Origin origin) {
        return tables.apply(origin.table())
                .flatMap(table -> new TableHistory(table).find(origin.snapshotId()))
                .flatMap(TableVersion::number)
                .orElse(0L);
    }
}
