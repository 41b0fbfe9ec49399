package dev.assay.sql.incremental;

import dev.assay.api.registry.Model;
import dev.assay.sql.tree.CteName;
import dev.assay.sql.tree.Label;
import dev.assay.sql.tree.Node;
import dev.assay.sql.tree.Part;
import dev.assay.sql.tree.Query;
import dev.assay.sql.tree.TableRef;
import dev.assay.sql.tree.Trees;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** Writes each CTE and view out where it is read, so that every subquery stands alone and every mention is its own. */
final class Inliner {
    /** CTEs that each read the last one twice double the tree at every step. */
    private static final int MOST_NODES = 100_000;

    private final Dialect dialect;
    private final List<Model.View> views;
    private final Map<CteName, Definition> ctes = new HashMap<>();
    private long nodes;

    private record Definition(Query query, List<String> columnNames) {}

    Inliner(Dialect dialect, List<Model.View> views) {
        this.dialect = dialect;
        this.views = views;
    }

    Query inline(Query query) {
        return (Query) expand(query);
    }

    private Node expand(Node node) {
        if (node instanceof Query.Recursive) {
            throw new Unsafe(node, "a recursive CTE lets any row bear on any other");
        }
        if (node instanceof Part.With with) {
            with.ctes().forEach(cte -> ctes.put(cte.name(), new Definition(inline(cte.query()), cte.aliases())));
            return Part.With.NONE;
        }
        if (node instanceof TableRef.Table mention) {
            return definitionOf(mention)
                    .map(definition -> subquery(mention, definition))
                    .orElse(mention);
        }
        return Trees.map(node, this::expand);
    }

    private Optional<Definition> definitionOf(TableRef.Table mention) {
        if (mention.cte() != null) {
            return Optional.ofNullable(ctes.get(mention.cte()));
        }
        // A view's own locations are in another file.
        UnaryOperator<Label> moved = label -> mention.label().as(label.alias());
        return views.stream()
                .filter(view -> mention.stored().equals(Optional.of(view.name())))
                .findFirst()
                .map(view -> new Definition(Trees.copy(inline(dialect.tree(view.sql())), moved), List.of()));
    }

    private TableRef subquery(TableRef.Table mention, Definition definition) {
        nodes += definition.query().walk().count();
        if (nodes > MOST_NODES) {
            throw new Unsafe(mention, "its CTEs are read too often to follow each reading");
        }
        List<String> names = new ArrayList<>(mention.columnAliases());
        definition.columnNames().stream().skip(names.size()).forEach(names::add);
        Label label = mention.alias().isEmpty() ? mention.label().as(mention.name()) : mention.label();
        return new TableRef.Derived(
                label, mention.sample(), Trees.copy(definition.query(), UnaryOperator.identity()), names);
    }
}
