package dev.assay.models;

import dev.assay.api.batches.ModelOutcome;
import dev.assay.api.registry.Model;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.core.Layer;
import dev.assay.core.TableName;
import dev.assay.tables.InputSnapshot;
import dev.assay.tables.Lake;
import dev.assay.tables.PersonalTables;
import dev.assay.tables.TableVersion;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** One consistent set of versions of all that a model and its gates read. */
final class ModelInputs {
    private final Model model;
    private final Map<TableName, TableVersion> versions;
    private final List<String> uneven;
    final UnaryOperator<Origin> renamed;

    /** The model cannot be built now, through no fault of its own. */
    static final class NotReady extends RuntimeException {
        final ModelOutcome.Status status;
        final String reason;

        NotReady(ModelOutcome.Status status, String reason) {
            this.status = status;
            this.reason = reason;
        }
    }

    /** A model that has been published may not wait for a new input in silence. */
    enum Standing {
        NEW,
        PUBLISHED
    }

    private ModelInputs(
            Model model, Map<TableName, TableVersion> versions, List<String> uneven, UnaryOperator<Origin> renamed) {
        this.renamed = renamed;
        this.model = model;
        this.versions = versions;
        this.uneven = uneven;
    }

    static ModelInputs published(Model model, Lake lake, Standing standing) {
        Map<TableName, TableVersion> atOneMoment =
                lake.findAll(model.everyInput().map(Model.Input::table).toList());
        return levelled(
                model,
                lake,
                table -> Optional.ofNullable(atOneMoment.get(table)).or(() -> lake.find(table)),
                standing);
    }

    /** @param tables as they are at one moment */
    static ModelInputs levelled(
            Model model, Lake production, Function<TableName, Optional<TableVersion>> tables, Standing standing) {
        UnaryOperator<Origin> renamed = Origin.renamedIn(production);
        // First too, since a model in between may wait for the same seed, and so lack a table or a column.
        requireNewSeeds(model, tables);
        Levelling level = new Levelling(read(model, tables, standing), tables, renamed);
        requireNewSeeds(
                model, table -> Optional.ofNullable(level.versions.get(table)).or(() -> tables.apply(table)));
        return new ModelInputs(model, level.versions, level.uneven, renamed);
    }

    /** The newest of each, whether or not they agree. */
    static ModelInputs newest(Model model, Function<TableName, Optional<TableVersion>> tables, Standing standing) {
        Map<TableName, TableVersion> versions = new TreeMap<>();
        read(model, tables, standing).forEach(version -> versions.put(version.name(), version));
        return new ModelInputs(model, versions, List.of(), UnaryOperator.identity());
    }

    /** By the name that the SQL or a gate has for it. */
    TableVersion get(TableName name) {
        return model.everyInput()
                .filter(input -> input.name().equals(name))
                .findFirst()
                .map(input -> versions.get(input.table()))
                .orElseThrow(() -> new AssayException(ErrorCode.UNKNOWN_TABLE, "There is no table " + name + "."));
    }

    boolean arePersonal() {
        return versions.values().stream().anyMatch(PersonalTables::isMarked);
    }

    /** What the SQL reads, without the tables that have no batch. */
    List<InputSnapshot> snapshots() {
        return snapshots(model.inputs().stream().map(input -> get(input.name())).toList());
    }

    /** The same of its gates. */
    List<InputSnapshot> ruleSnapshots() {
        return snapshots(Stream.ofNullable(model.contract())
                .flatMap(own -> own.ruleInputs().stream())
                .map(input -> get(input.name()))
                .toList());
    }

    /** The tables that the SQL reads and that have no batch, by its names for them. */
    List<TableName> unloaded() {
        return model.inputs().stream()
                .map(Model.Input::name)
                .filter(name -> get(name).snapshotId().isEmpty())
                .toList();
    }

    /** Where the versions could not be brought to agree. */
    List<String> uneven() {
        return uneven;
    }

    /** What the SQL reads, and all that this was built from; of two versions of one table, the one that a schedule holds. */
    List<Origin> origins(boolean scheduled) {
        Map<TableName, Origin> origins = new LinkedHashMap<>();
        Stream.concat(
                        model.inputs().stream().flatMap(input -> Origin.of(get(input.name()), renamed).stream()),
                        snapshots().stream().map(input -> new Origin(input.table(), input.snapshotId(), false)))
                .map(origin -> scheduled ? origin.onSchedule() : origin)
                .forEach(origin -> origins.merge(
                        origin.table(),
                        origin,
                        (first, other) -> other.scheduled() && !first.scheduled() ? other : first));
        return List.copyOf(origins.values());
    }

    private static void requireNewSeeds(Model model, Function<TableName, Optional<TableVersion>> tables) {
        for (Model.OldSeed old : model.oldSeeds()) {
            if (tables.apply(old.table()).stream()
                    .flatMap(version -> RepairedInputs.batchesOf(version).ranges().stream())
                    .noneMatch(batches -> batches.last() > old.batch())) {
                throw new NotReady(
                        ModelOutcome.Status.DEFERRED,
                        old.table()
                                + " has the contract of a seed that is not published yet; it follows once `assay apply` has loaded that");
            }
        }
    }

    private static List<TableVersion> read(
            Model model, Function<TableName, Optional<TableVersion>> tables, Standing standing) {
        Map<TableName, TableVersion> found = new TreeMap<>();
        model.everyInput().forEach(input -> {
            if (!mayRead(model, input.name(), input.table().layer())) {
                throw new AssayException(
                        ErrorCode.SQL_NOT_ALLOWED, model.table() + " may not read " + input.table() + ".");
            }
            found.computeIfAbsent(
                    input.table(),
                    table -> tables.apply(table)
                            .filter(version -> standing == Standing.PUBLISHED
                                    || version.snapshotId().isPresent())
                            .orElseThrow(() -> standing == Standing.PUBLISHED
                                    ? new NotReady(
                                            ModelOutcome.Status.FAILED,
                                            input.name() + " has never been built, so " + model.table()
                                                    + " cannot follow its other inputs. Load a batch into each dataset that "
                                                    + input.name() + " reads and run `assay rebuild " + input.name()
                                                    + "`, or take it out of the SQL.")
                                    : new NotReady(ModelOutcome.Status.WAITING, input.name() + " has no data yet")));
        });
        return List.copyOf(found.values());
    }

    /** Itself, or through a view that it may read: platinum reaches silver by way of a view in gold. */
    private static boolean mayRead(Model model, TableName name, Layer layer) {
        return model.table().layer().modelsMayRead(layer)
                || model.views().stream()
                        .anyMatch(view -> view.reads().contains(name)
                                && view.name().layer().modelsMayRead(layer)
                                && mayRead(model, view.name(), view.name().layer()));
    }

    private static List<InputSnapshot> snapshots(List<TableVersion> versions) {
        return versions.stream()
                .flatMap(version -> version.snapshotId().map(id -> new InputSnapshot(version.name(), id)).stream())
                .toList();
    }
}
