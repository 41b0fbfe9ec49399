package dev.assay.registry.planning;

import dev.assay.api.registry.Consumer;
import dev.assay.api.registry.Plan;
import dev.assay.contracts.diff.Change;
import dev.assay.contracts.diff.ChangeKind;
import dev.assay.core.TableName;
import dev.assay.engine.EngineSettings;
import dev.assay.registry.lineage.Analyses;
import dev.assay.registry.lineage.ColumnWalk;
import dev.assay.registry.lineage.Place;
import dev.assay.registry.lineage.TableLineages;
import dev.assay.registry.state.Graph;
import dev.assay.registry.state.Registry;
import dev.assay.registry.state.StoredModel;
import dev.assay.sql.lineage.Lineage;
import dev.assay.sql.lineage.Origin;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Follows a change to a contract through the models to the consumers. */
final class BlastRadius {
    private final Graph graph;
    private final TableLineages before;
    private final TableLineages after;

    BlastRadius(Registry before, Registry after, EngineSettings engine) {
        Analyses analyses = new Analyses(engine);
        this.graph = after.graph();
        this.before = new TableLineages(before, analyses);
        this.after = new TableLineages(after, analyses);
    }

    /** @param tables those that are under the old version */
    Plan.Impact of(Change change, List<TableName> tables) {
        String column = change.column();
        Set<TableName> users = new HashSet<>();
        List<Plan.Literal> literals = new ArrayList<>();
        for (TableName table : tables) {
            if (column == null) {
                graph.readersOf(table).forEach(model -> users.add(model.table()));
                continue;
            }
            // A column that the change takes out of this very table can be followed only as things were.
            TableLineages lineages = placeOf(table, column, after).isPresent() ? after : before;
            placeOf(table, column, lineages).ifPresent(place -> {
                Set<Place> carriers = new ColumnWalk(lineages).carriersOf(place);
                for (StoredModel model : graph.downstreamOf(List.of(table))) {
                    Lineage lineage = lineages.of(model.table());
                    if (!model.table().equals(table) && (uses(lineage, carriers) || hasGateOn(model, carriers))) {
                        users.add(model.table());
                    }
                    if (change.kind() == ChangeKind.ENUM_VALUE_REMOVED) {
                        literals.addAll(literals(model, lineage, carriers, change.values()));
                    }
                }
            });
        }
        // A model built on an affected model is affected, whichever of its columns it takes.
        List<TableName> models =
                graph.downstreamOf(users).stream().map(StoredModel::table).toList();
        return new Plan.Impact(
                change.bump().label(),
                change.dataset(),
                column,
                change.description(),
                models,
                graph
                        .directConsumersOf(
                                Stream.concat(tables.stream(), models.stream()).toList())
                        .stream()
                        .map(Consumer::name)
                        .toList(),
                literals);
    }

    /** The nearest that lineage has: it does not name an array's item, or a map's key and value. */
    private static Optional<Place> placeOf(TableName table, String column, TableLineages lineages) {
        int dot = column.lastIndexOf('.');
        return Place.find(table, lineages.schemaOf(table), column)
                .or(() -> dot < 0 ? Optional.empty() : placeOf(table, column.substring(0, dot), lineages));
    }

    /** A gate's SQL is not followed, so it may use any column of a table that it reads. */
    private boolean hasGateOn(StoredModel model, Set<Place> carriers) {
        List<TableName> read = graph.resolve(model.ruleReads());
        return carriers.stream().map(Place::table).anyMatch(read::contains);
    }

    private static boolean uses(Lineage lineage, Set<Place> carriers) {
        return lineage.doubt() != null
                || Stream.of(
                                lineage.named().stream(),
                                lineage.rows().stream(),
                                lineage.columns().stream().flatMap(column -> column.origins().stream()))
                        .flatMap(origins -> origins)
                        .anyMatch(origin -> isAmong(origin, carriers));
    }

    private static List<Plan.Literal> literals(
            StoredModel model, Lineage lineage, Set<Place> carriers, List<String> values) {
        return lineage.comparisons().stream()
                .filter(comparison -> isAmong(comparison.column(), carriers))
                .flatMap(comparison -> values.stream()
                        .filter(comparison::meets)
                        .map(value -> new Plan.Literal(model.table(), model.file(), comparison.line(), value)))
                .distinct()
                .toList();
    }

    private static boolean isAmong(Origin origin, Set<Place> places) {
        return places.stream().anyMatch(place -> place.table().equals(origin.table()) && origin.overlaps(place.path()));
    }
}
