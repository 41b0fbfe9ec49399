package dev.assay.lakehouse.gold;

import dev.assay.api.batches.ModelOutcome;
import dev.assay.api.registry.Model;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.core.Json;
import dev.assay.core.TableName;
import dev.assay.lakehouse.tables.Lake;
import dev.assay.lakehouse.tables.PersonalTables;
import dev.assay.lakehouse.tables.Stamp;
import dev.assay.lakehouse.tables.TableHistory;
import dev.assay.lakehouse.tables.TableVersion;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * One consistent set of versions of all that a model and its gates read. Where an input was itself built from another,
 * that other is read as it was then, although a later batch may have moved it on.
 */
final class ModelInputs {
    private final Model model;
    private final Map<TableName, TableVersion> versions = new TreeMap<>();
    private final Map<TableName, Origin> origins = new TreeMap<>();

    /** An entry of {@link Stamp#INPUTS} and {@link Stamp#ORIGINS}. */
    record InputSnapshot(TableName table, long snapshotId) {}

    private record Origin(long snapshotId, TableName of) {}

    /** The model cannot be built now, through no fault of its own. */
    static final class NotReady extends RuntimeException {
        final ModelOutcome.Status status;
        final String reason;

        NotReady(ModelOutcome.Status status, String reason) {
            this.status = status;
            this.reason = reason;
        }
    }

    private ModelInputs(Model model) {
        this.model = model;
    }

    static ModelInputs published(Model model, Lake lake) {
        // Two equal readings show that the tables were like this at one moment.
        List<TableVersion> before;
        List<TableVersion> now = read(model, lake::find);
        do {
            before = now;
            now = before.size() < 2 ? before : read(model, lake::find);
        } while (!snapshots(now).equals(snapshots(before)));

        ModelInputs inputs = new ModelInputs(model);
        // A table has more origins than any table that it was built from.
        now.stream()
                .sorted(Comparator.comparing(version -> -originsOf(version).size()))
                .forEach(inputs::agree);
        return inputs;
    }

    /** The newest of each, whether or not they agree. */
    static ModelInputs newest(Model model, Function<TableName, Optional<TableVersion>> tables) {
        ModelInputs inputs = new ModelInputs(model);
        read(model, tables).forEach(version -> inputs.versions.put(version.name(), version));
        return inputs;
    }

    /** By the name that the SQL or a gate has for it. */
    TableVersion get(TableName name) {
        return all(model)
                .filter(input -> input.name().equals(name))
                .findFirst()
                .map(input -> versions.get(input.table()))
                .orElseThrow(() -> new AssayException(ErrorCode.UNKNOWN_TABLE, "There is no table " + name + "."));
    }

    boolean arePersonal() {
        return versions.values().stream().anyMatch(PersonalTables::isMarked);
    }

    /** What the SQL reads. */
    List<InputSnapshot> snapshots() {
        return snapshots(model.inputs().stream().map(input -> get(input.name())).toList());
    }

    /** What the SQL reads, and all that this was built from. */
    List<InputSnapshot> origins() {
        return Stream.concat(
                        snapshots().stream(),
                        model.inputs().stream().flatMap(input -> originsOf(get(input.name())).stream()))
                .distinct()
                .toList();
    }

    private void agree(TableVersion newest) {
        TableVersion version = Optional.ofNullable(origins.get(newest.name()))
                .filter(origin -> !newest.snapshotId().equals(Optional.of(origin.snapshotId())))
                .flatMap(origin -> new TableHistory(newest).find(origin.snapshotId()))
                .orElse(newest);
        versions.put(version.name(), version);
        for (InputSnapshot source : originsOf(version)) {
            Origin other = origins.putIfAbsent(source.table(), new Origin(source.snapshotId(), version.name()));
            if (other != null && other.snapshotId() != source.snapshotId()) {
                throw new NotReady(
                        ModelOutcome.Status.DEFERRED,
                        "%s and %s were built from different versions of %s; it follows once they are level"
                                .formatted(other.of(), version.name(), source.table()));
            }
        }
    }

    private static List<TableVersion> read(Model model, Function<TableName, Optional<TableVersion>> tables) {
        Map<TableName, TableVersion> found = new TreeMap<>();
        all(model).forEach(input -> {
            if (!model.table().layer().modelsMayRead(input.table().layer())) {
                throw new AssayException(
                        ErrorCode.SQL_NOT_ALLOWED, model.table() + " may not read " + input.table() + ".");
            }
            found.computeIfAbsent(
                    input.table(),
                    table -> tables.apply(table)
                            .filter(version -> version.snapshotId().isPresent())
                            .orElseThrow(() ->
                                    new NotReady(ModelOutcome.Status.WAITING, input.name() + " has no data yet")));
        });
        return List.copyOf(found.values());
    }

    private static Stream<Model.Input> all(Model model) {
        return Stream.concat(
                model.inputs().stream(), Stream.ofNullable(model.contract()).flatMap(own -> own.ruleInputs().stream()));
    }

    private static List<InputSnapshot> snapshots(List<TableVersion> versions) {
        return versions.stream()
                .map(version ->
                        new InputSnapshot(version.name(), version.snapshotId().orElseThrow()))
                .toList();
    }

    private static List<InputSnapshot> originsOf(TableVersion version) {
        return version.ofSnapshot(Stamp.ORIGINS)
                .map(json -> List.of(Json.read(json, InputSnapshot[].class)))
                .orElse(List.of());
    }
}
