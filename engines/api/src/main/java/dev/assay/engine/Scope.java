package dev.assay.engine;

import dev.assay.api.registry.Model.View;
import dev.assay.core.Layer;
import dev.assay.core.TableName;
import dev.assay.tables.PlannedFiles;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * All that a user's SQL can reach, under the names that it uses.
 *
 * @param views each after those that it reads
 * @param home the layer of a name that is written without one; null where that is not allowed
 */
public record Scope(
        Map<TableName, PlannedFiles> tables,
        List<View> views,
        @Nullable Layer home) {

    public static Scope of(Map<TableName, PlannedFiles> tables) {
        return new Scope(tables, List.of(), null);
    }

    /** What these names need and no more: the views among them, and the tables at the bottom. */
    public static Scope reaching(
            Collection<TableName> names, List<View> known, Function<TableName, PlannedFiles> stored) {
        Scope scope = new Scope(new TreeMap<>(), new ArrayList<>(), null);
        names.forEach(name -> scope.reach(name, known, stored));
        return scope;
    }

    /** For binding SQL without reading a file. */
    public Scope withoutRows() {
        Map<TableName, PlannedFiles> empty = new TreeMap<>();
        tables.forEach((name, files) -> empty.put(name, PlannedFiles.none(files.schema())));
        return new Scope(empty, views, home);
    }

    public Scope at(Layer layer) {
        return new Scope(tables, views, layer);
    }

    private void reach(TableName name, List<View> known, Function<TableName, PlannedFiles> stored) {
        View view = known.stream()
                .filter(each -> each.name().equals(name))
                .findFirst()
                .orElse(null);
        if (view == null) {
            tables.computeIfAbsent(name, stored);
        } else if (!views.contains(view)) {
            view.reads().forEach(read -> reach(read, known, stored));
            views.add(view);
        }
    }
}
