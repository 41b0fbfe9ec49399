package dev.assay.sql.tree;

import dev.assay.sql.tree.TableRef.Table;
import java.util.HashMap;
import java.util.Map;

/** Tells each table reference which CTE it means, if any. A scope is keyed by {@link Identifiers#key}. */
final class CteResolver {
    private CteResolver() {}

    static Node resolve(Node node, Map<String, CteName> outer) {
        // A WITH is the first child of its query, and adds to the scope of the others.
        Map<String, CteName> scope = node instanceof Query ? new HashMap<>(outer) : outer;
        Node resolved = Trees.map(node, child -> {
            if (node instanceof Query.Recursive recursive && Trees.same(child, recursive.right())) {
                return resolve(child, define(recursive.cteName(), new HashMap<>(scope)));
            }
            return resolve(child, scope);
        });
        if (resolved instanceof Part.Cte cte) {
            define(cte.name(), scope);
        }
        return resolved instanceof Table table ? bound(table, scope) : resolved;
    }

    private static Map<String, CteName> define(CteName name, Map<String, CteName> scope) {
        scope.put(Identifiers.key(name.toString()), name);
        return scope;
    }

    /** With USING KEY, {@code recurring.name} is all that the recursive CTE has given so far. */
    private static Table bound(Table table, Map<String, CteName> scope) {
        boolean bare = table.catalog().isEmpty()
                && (table.schema().isEmpty() || Identifiers.same(table.schema(), "recurring"));
        CteName cte = bare ? scope.get(Identifiers.key(table.name())) : null;
        return new Table(
                table.label(),
                table.sample(),
                table.catalog(),
                table.schema(),
                table.name(),
                table.columnAliases(),
                table.at(),
                cte);
    }
}
