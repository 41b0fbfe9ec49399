package dev.assay.registry.lineage;

import dev.assay.api.lineage.Role;
import dev.assay.core.Layer;
import dev.assay.core.TableName;
import dev.assay.sql.lineage.Lineage;
import dev.assay.sql.lineage.Origin;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Follows columns from table to table. */
public record ColumnWalk(TableLineages lineages) {

    /**
     * In the direction in which data flows.
     *
     * @param role null from a table's rows to its own columns, and to the rows of a table that is made of them
     */
    record Step(Place from, Place to, @Nullable Role role) {
        boolean carriesValue() {
            return role == null ? from.isRows() && to.isRows() : role.carriesValue();
        }
    }

    private record Reached(Place place, Role role) {}

    /**
     * The columns of datasets that reach this one, through any number of models, each with what it does on the whole
     * way. {@link Role#carriesValue()} tells those that it is made from. A history table counts as its silver table.
     */
    public List<Origin> datasetOrigins(Place column) {
        Set<Reached> seen = new HashSet<>();
        Set<Origin> origins = new TreeSet<>();
        Deque<Reached> waiting = new ArrayDeque<>(List.of(new Reached(column, Role.COPIED)));
        while (!waiting.isEmpty()) {
            Reached next = waiting.remove();
            TableName table = next.place.table();
            if (lineages.graph().datasetOf(table).isEmpty() || lineages.graph().isHistory(table)) {
                into(next.place).stream()
                        .map(step -> new Reached(step.from, step.role == null ? next.role : step.role.then(next.role)))
                        .filter(seen::add)
                        .forEach(waiting::add);
            } else if (!next.place.isRows()) {
                origins.add(new Origin(table, next.place.path(), next.role));
            }
        }
        return List.copyOf(origins);
    }

    /** The column, and each one downstream whose value is or may be made from it. */
    public Set<Place> carriersOf(Place column) {
        Set<Place> carriers = new HashSet<>(Set.of(column));
        downstream(column, true).forEach(step -> carriers.add(step.to));
        return carriers;
    }

    /** @param direct whether to follow values alone, and not what filters, joins or orders them */
    Set<Step> upstream(Place start, boolean direct) {
        return walk(start, this::into, Step::from, direct);
    }

    Set<Step> downstream(Place start, boolean direct) {
        return walk(start, this::outOf, Step::to, direct);
    }

    private static Set<Step> walk(
            Place start, Function<Place, List<Step>> stepsAt, Function<Step, Place> end, boolean direct) {
        Set<Step> steps = new LinkedHashSet<>();
        Set<Place> seen = new HashSet<>(Set.of(start));
        Deque<Place> waiting = new ArrayDeque<>(seen);
        while (!waiting.isEmpty()) {
            for (Step step : stepsAt.apply(waiting.remove())) {
                if (!direct || step.carriesValue()) {
                    steps.add(step);
                    if (seen.add(end.apply(step))) {
                        waiting.add(end.apply(step));
                    }
                }
            }
        }
        return steps;
    }

    private List<Step> into(Place place) {
        Lineage lineage = lineages.of(place.table());
        List<Step> steps = new ArrayList<>();
        if (place.isRows()) {
            lineage.rows().forEach(origin -> steps.add(new Step(placeOf(origin), place, origin.role())));
            lineage.rowsOf().forEach(table -> steps.add(new Step(Place.rowsOf(table), place, null)));
            return steps;
        }
        List<String> fields = place.path().subList(1, place.path().size());
        lineage.columns().stream()
                .filter(column -> column.name().equals(place.path().get(0)))
                .flatMap(column -> column.origins().stream())
                .forEach(origin -> steps.add(new Step(copied(placeOf(origin), origin, fields), place, origin.role())));
        if (place.table().layer() != Layer.BRONZE) {
            steps.add(new Step(Place.rowsOf(place.table()), place, null));
        }
        return steps;
    }

    /** Which rows a table has is taken to bear on the whole of each table that reads it. */
    private List<Step> outOf(Place place) {
        List<Step> steps = new ArrayList<>();
        for (TableName reader : lineages.graph().readersOf(place.table())) {
            if (place.isRows()) {
                steps.add(new Step(place, Place.rowsOf(reader), null));
                continue;
            }
            Lineage lineage = lineages.of(reader);
            for (Lineage.Column column : lineage.columns()) {
                Place whole = new Place(reader, List.of(column.name()));
                meeting(column.origins(), place).forEach(origin -> {
                    List<String> fields =
                            place.path().stream().skip(origin.path().size()).toList();
                    steps.add(new Step(place, copied(whole, origin, fields), origin.role()));
                });
            }
            meeting(lineage.rows(), place)
                    .forEach(origin -> steps.add(new Step(place, Place.rowsOf(reader), origin.role())));
        }
        return steps;
    }

    /** A struct that is copied keeps its fields apart. */
    private Place copied(Place whole, Origin origin, List<String> fields) {
        return origin.role() == Role.COPIED ? whole.narrowed(fields, lineages.schemaOf(whole.table())) : whole;
    }

    private static Stream<Origin> meeting(List<Origin> origins, Place place) {
        return origins.stream().filter(origin -> origin.table().equals(place.table()) && origin.overlaps(place.path()));
    }

    private static Place placeOf(Origin origin) {
        return new Place(origin.table(), origin.path());
    }
}
