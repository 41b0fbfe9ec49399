package dev.assay.sql.lineage;

import dev.assay.api.lineage.Role;
import dev.assay.core.TableName;
import dev.assay.sql.lineage.Value.Named;
import dev.assay.sql.tree.Expression;
import dev.assay.sql.tree.Identifiers;
import dev.assay.sql.tree.TableRef;
import dev.assay.sql.tree.TableRef.Join;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** Follows tables, joins, subqueries, VALUES and table functions. */
final class FromClauses {
    private static final List<String> JSON_COLUMNS =
            List.of("key", "value", "type", "atom", "id", "parent", "fullkey", "path");

    private final Analysis analysis;

    FromClauses(Analysis analysis) {
        this.analysis = analysis;
    }

    From of(TableRef table, Scope scope) {
        if (table instanceof TableRef.Empty) {
            return From.NOTHING;
        } else if (table instanceof TableRef.Table named) {
            return named.cte() == null
                    ? stored(named)
                    : aliased(table, named.name(), analysis.queries.cte(named.cte()));
        } else if (table instanceof Join join) {
            return join(join, scope);
        } else if (table instanceof TableRef.Derived derived) {
            return aliased(table, "", analysis.queries.of(derived.query(), scope));
        } else if (table instanceof TableRef.Values values) {
            return aliased(table, "", values(values.rows(), scope.inner(From.NOTHING)));
        } else if (table instanceof TableRef.TableFunction call) {
            return aliased(table, call.function().name(), function(call, scope.inner(From.NOTHING)));
        } else if (table instanceof TableRef.Pivot pivot) {
            return aliased(table, "", new Pivot(analysis, pivot, scope.inner(of(pivot.source(), scope))).result());
        }
        throw table instanceof TableRef.Show ? new CannotTell(table, "DESCRIBE or SUMMARIZE") : new CannotTell(table);
    }

    private From stored(TableRef.Table table) {
        String name = table.name();
        TableName stored = table.stored().orElse(null);
        List<InputColumn> columns = stored == null ? null : analysis.inputs.get(stored);
        if (stored == null || columns == null) {
            throw new CannotTell(table, "the table " + name);
        }
        Relation relation = new Relation(Value.stored(stored, List.of(), columns), Set.of(), Set.of(stored));
        return table.alias().isEmpty()
                ? From.of(stored.layer().label(), name, relation)
                : aliased(table, name, relation);
    }

    private static From aliased(TableRef table, String ownName, Relation relation) {
        return From.of("", table.alias().isEmpty() ? ownName : table.alias(), relation.renamed(table.columnAliases()));
    }

    /** Any right side may be lateral, with or without the word. */
    private From join(Join join, Scope scope) {
        From left = of(join.left(), scope);
        From right = of(join.right(), scope.inner(left));
        From joined = left.beside(right);
        for (String name : sharedNames(join, left, right)) {
            Value ofLeft = side(join, left, name);
            Value ofRight = side(join, right, name);
            analysis.compare(List.of(ofLeft, ofRight), false);
            Value shared = switch (join.type()) {
                case RIGHT -> ofRight;
                case FULL -> ofLeft.or(ofRight);
                default -> ofLeft;
            };
            joined = joined.sharing(name, new From.Using(shared))
                    .decidedBy(ofLeft.or(ofRight).as(Role.JOIN));
        }
        if (join.condition() != null) {
            joined = joined.decidedBy(analysis.expressions
                    .of(join.condition(), scope.inner(joined))
                    .as(Role.JOIN));
        }
        return join.onlyFilters() ? left.decidedBy(joined.rows()) : joined;
    }

    private static List<String> sharedNames(Join join, From left, From right) {
        if (join.pairing() != Join.Pairing.NATURAL) {
            return join.usingColumns();
        }
        return left.entries().stream()
                .map(entry -> Identifiers.key(entry.name()))
                .distinct()
                .filter(name -> right.entries().stream().anyMatch(entry -> Identifiers.same(entry.name(), name)))
                .toList();
    }

    private Value side(Join join, From side, String name) {
        return analysis.named(side.column(name).orElseThrow(() -> new CannotTell(join, "the join on " + name)));
    }

    private Relation values(List<List<Expression>> rows, Scope scope) {
        return new Relation(
                IntStream.range(0, rows.get(0).size())
                        .mapToObj(i -> new Named("col" + i, column(rows, i, scope)))
                        .toList(),
                Set.of(),
                Set.of());
    }

    private Value column(List<List<Expression>> rows, int position, Scope scope) {
        List<Value> cells = rows.stream()
                .map(row -> analysis.expressions.of(row.get(position), scope))
                .toList();
        // A long list is of constants, and merging those one by one would be quadratic.
        return cells.stream()
                        .allMatch(cell ->
                                cell.origins().isEmpty() && cell.fields().isEmpty())
                ? Value.computed(cells)
                : Value.anyOf(cells);
    }

    private Relation function(TableRef.TableFunction table, Scope scope) {
        String name = table.function().name();
        List<Value> arguments = analysis.expressions.all(table.function().arguments(), scope);
        Value computed = Value.computed(arguments);
        List<Named> columns = new ArrayList<>();
        switch (name) {
            case "unnest" -> columns.add(new Named(name, arguments.get(0).element()));
            case "range", "generate_series" -> columns.add(new Named(name, computed));
            case "json_each", "json_tree" -> JSON_COLUMNS.forEach(column -> columns.add(new Named(column, computed)));
            default -> throw new CannotTell(table, "the table function " + name);
        }
        if (table.hasOrdinality()) {
            columns.add(new Named("ordinality", computed));
        }
        return new Relation(columns, computed.as(Role.JOIN), Set.of());
    }
}
