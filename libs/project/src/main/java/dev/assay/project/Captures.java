package dev.assay.project;

import dev.assay.sql.tree.Call;
import dev.assay.sql.tree.Expression;
import dev.assay.sql.tree.Identifiers;
import dev.assay.sql.tree.Node;
import dev.assay.sql.tree.TableRef;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Finds a name in an argument that would mean something else where the macro's body puts it. It knows the body's tables,
 * CTEs and lambdas, but not those tables' columns.
 */
final class Captures {
    private Captures() {}

    /** What is wrong, and the way out. */
    static Optional<String> of(Expression argument, Scope place) {
        List<String> found = new ArrayList<>();
        Scope.NONE.visit(argument, (node, own) -> of(node, own, place).ifPresent(found::add));
        return found.stream().findFirst();
    }

    private static Optional<String> of(Node node, Scope own, Scope place) {
        List<String> name = Scope.nameRead(node);
        if (!name.isEmpty()) {
            return ofName(name, own, place);
        }
        if (node instanceof TableRef.Table table && table.cte() != null) {
            return Optional.of(Identifiers.key(table.name()))
                    .filter(place.relations()::contains)
                    .map(cte -> "It has a table named " + cte + " too. Rename one of them.");
        }
        boolean isOfTheQuery = node instanceof Expression.Positional
                || node instanceof Call.Window
                || (node instanceof Call call && call.name().matches("count(_star)?"));
        return isOfTheQuery && place.inQuery() && !own.inQuery()
                ? Optional.of("It would work that out over the rows of its own query. Compute it in a CTE first.")
                : Optional.empty();
    }

    private static Optional<String> ofName(List<String> name, Scope own, Scope place) {
        String first = name.get(0);
        boolean qualified = name.size() > 1;
        if (Macro.isPlaceholder(first)
                || own.lambdaParameters().contains(first)
                || (qualified && own.relations().contains(first))) {
            return Optional.empty();
        }
        if (place.lambdaParameters().contains(first)) {
            return Optional.of("It has a lambda whose parameter is named " + first + " too. Rename one of them.");
        }
        if (place.inQuery() && !qualified) {
            return Optional.of("It has a query of its own, whose tables may have a column " + first
                    + " too. Name the column with its table's alias, as in t." + first + ".");
        }
        return name.subList(0, name.size() - 1).stream()
                .filter(place.relations()::contains)
                .findFirst()
                .map(table -> "It has a table named " + table + " too. Give yours another alias.");
    }
}
