package dev.assay.registry.lineage;

import dev.assay.api.lineage.DatasetOrigins;
import dev.assay.api.lineage.LineageGraph;
import dev.assay.api.lineage.LineageGraph.Direction;
import dev.assay.api.lineage.TableLineage;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.core.Layer;
import dev.assay.core.Suggestions;
import dev.assay.core.TableName;
import dev.assay.engine.duckdb.DuckTypes;
import dev.assay.registry.state.Registry;
import dev.assay.registry.state.StoredModel;
import dev.assay.sql.lineage.Lineage;
import dev.assay.sql.lineage.Origin;
import dev.assay.tables.Layouts;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;

/** Answers questions of lineage about one state of the registry. */
final class LineageAnswers {
    private final TableGraph graph;
    private final TableLineages lineages;
    private final ColumnWalk walk;
    private final Arrivals arrivals;

    LineageAnswers(Registry registry, Analyses analyses, Arrivals arrivals) {
        this.graph = TableGraph.of(registry);
        this.lineages = new TableLineages(
                graph, analyses, dataset -> arrivals.cellsOf(dataset).orElse(List.of()));
        this.walk = new ColumnWalk(lineages);
        this.arrivals = arrivals;
    }

    LineageGraph everyTable() {
        Drawing drawing = new Drawing(graph, arrivals);
        for (TableName table : graph.tables()) {
            drawing.table(table);
            graph.inputsOf(table).forEach(input -> drawing.link(drawing.table(input), table.toString(), null));
        }
        drawing.addSources();
        drawing.addConsumers();
        return drawing.finish(null);
    }

    /** @param target a table, or a table and a column with a dot between them */
    LineageGraph around(String target, Direction direction, boolean direct) {
        Place start = placeOf(target);
        Drawing drawing = new Drawing(graph, arrivals);
        String root = start.isRows() ? drawing.table(start.table()) : draw(drawing, start);
        if (direction != Direction.UPSTREAM) {
            if (start.isRows()) {
                drawTables(drawing, start.table(), Direction.DOWNSTREAM, new HashSet<>());
            } else {
                drawSteps(drawing, walk.downstream(start, direct));
            }
            drawing.addConsumers();
        }
        if (direction != Direction.DOWNSTREAM) {
            if (start.isRows()) {
                drawTables(drawing, start.table(), Direction.UPSTREAM, new HashSet<>());
            } else {
                drawSteps(drawing, walk.upstream(start, direct));
            }
            drawing.addSources();
        }
        return drawing.finish(root);
    }

    TableLineage columnsOf(String name) {
        TableName table = tableOf(name);
        Lineage lineage = lineages.of(table);
        Types.StructType shape = lineages.schemaOf(table).asStruct();
        List<String> absent = new ArrayList<>();
        if (table.layer() == Layer.BRONZE) {
            arrivals.cellsOf(table.name()).ifPresent(arrived -> {
                absent.addAll(Layouts.cells(lineages.schemaOf(table)));
                absent.removeAll(arrived);
            });
        }
        return new TableLineage(
                table,
                graph.datasetOf(table).orElse(null),
                graph.registry().model(table).map(StoredModel::sql).orElse(null),
                graph.inputsOf(table),
                lineage.columns().stream()
                        .filter(column -> !absent.contains(column.name()))
                        .map(column -> new TableLineage.Column(
                                column.name(),
                                DuckTypes.of(shape.fieldType(column.name())),
                                inputs(column.origins().stream())))
                        .toList(),
                inputs(lineage.rows().stream()),
                lineage.doubt());
    }

    DatasetOrigins originsOf(String target) {
        Place column = placeOf(target);
        if (column.isRows()) {
            throw new AssayException(ErrorCode.BAD_REQUEST, "Name a column too, as in " + target + ".COLUMN.");
        }
        List<Origin> origins = walk.datasetOrigins(column);
        return new DatasetOrigins(
                inputs(origins.stream().filter(origin -> origin.role().carriesValue())),
                inputs(origins.stream().filter(origin -> !origin.role().carriesValue())));
    }

    private void drawTables(Drawing drawing, TableName table, Direction direction, Set<TableName> seen) {
        boolean up = direction == Direction.UPSTREAM;
        for (TableName next : up ? graph.inputsOf(table) : graph.readersOf(table)) {
            drawing.link(drawing.table(up ? next : table), drawing.table(up ? table : next), null);
            if (seen.add(next)) {
                drawTables(drawing, next, direction, seen);
            }
        }
    }

    private void drawSteps(Drawing drawing, Set<ColumnWalk.Step> steps) {
        steps.forEach(step -> drawing.link(draw(drawing, step.from()), draw(drawing, step.to()), step.role()));
    }

    private String draw(Drawing drawing, Place place) {
        return drawing.place(place, lineages.of(place.table()).doubt());
    }

    private TableName tableOf(String name) {
        return graph.names().directory().resolve(TableName.parse(name)).table();
    }

    private Place placeOf(String target) {
        String[] parts = target.split("\\.", 3);
        if (parts.length < 3) {
            return Place.rowsOf(tableOf(target));
        }
        TableName table = tableOf(parts[0] + "." + parts[1]);
        Schema schema = lineages.schemaOf(table);
        List<String> columns =
                schema.columns().stream().map(Types.NestedField::name).toList();
        return Place.find(table, schema, parts[2])
                .orElseThrow(() -> new AssayException(
                        ErrorCode.NOT_FOUND,
                        columns.isEmpty()
                                ? "The columns of " + table + " are not known. "
                                        + lineages.of(table).doubt()
                                : table + " has no column \"" + parts[2] + "\"."
                                        + Suggestions.didYouMean(parts[2], columns) + " It has "
                                        + String.join(", ", columns) + "."));
    }

    private static List<TableLineage.Input> inputs(Stream<Origin> origins) {
        return origins.map(origin -> new TableLineage.Input(origin.table(), origin.path(), origin.role()))
                .toList();
    }
}
