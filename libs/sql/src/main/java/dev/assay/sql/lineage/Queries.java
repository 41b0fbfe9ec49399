package dev.assay.sql.lineage;

import static dev.assay.sql.tree.Trees.present;

import dev.assay.api.lineage.Role;
import dev.assay.sql.lineage.Value.Named;
import dev.assay.sql.tree.CteName;
import dev.assay.sql.tree.Expression;
import dev.assay.sql.tree.Identifiers;
import dev.assay.sql.tree.Literal;
import dev.assay.sql.tree.Modifier;
import dev.assay.sql.tree.Part;
import dev.assay.sql.tree.Query;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Follows SELECTs, set operations and common table expressions. */
final class Queries {
    private final Analysis analysis;
    private final Map<CteName, Supplier<Relation>> ctes = new HashMap<>();

    Queries(Analysis analysis) {
        this.analysis = analysis;
    }

    Relation of(Query query, Scope scope) {
        // Each is followed when it is first read, as DuckDB does not bind one that nothing reads.
        for (Part.Cte cte : query.with().ctes()) {
            ctes.put(cte.name(), () -> define(cte.name(), of(cte.query(), scope).renamed(cte.aliases())));
        }
        if (query instanceof Query.Select select) {
            return select(select, scope);
        } else if (query instanceof Query.SetOperation operation) {
            return setOperation(operation, scope);
        } else if (query instanceof Query.Recursive recursive) {
            return recursive(recursive, scope);
        }
        throw new CannotTell(query);
    }

    Relation cte(CteName name) {
        return Objects.requireNonNull(ctes.get(name)).get();
    }

    private Relation define(CteName name, Relation result) {
        ctes.put(name, () -> result);
        return result;
    }

    private Relation select(Query.Select query, Scope outer) {
        Scope scope = outer.inner(analysis.fromClauses.of(query.from(), outer));
        Set<Origin> rows = new HashSet<>(scope.from.rows());
        Set<String> grouped = new HashSet<>();
        List<Named> columns = new ArrayList<>();
        for (Expression item : query.selectList()) {
            int aggregatesBefore = scope.aggregatesSeen();
            int outerNamesBefore = scope.outerNamesSeen();
            List<Named> given = analysis.stars.columnsOf(item, scope);
            boolean aggregated = scope.aggregatesSeen() > aggregatesBefore;
            for (Named column : given) {
                columns.add(column);
                if (!item.alias().isEmpty() || item instanceof Expression.Star) {
                    scope.alias(
                            column.name(),
                            new Scope.Alias(column.value(), aggregated, scope.outerNamesSeen() > outerNamesBefore));
                }
                if (query.groupsByAll() && !aggregated) {
                    rows.addAll(column.value().as(Role.GROUP));
                }
            }
        }
        for (Expression group : query.groups()) {
            rows.addAll(byNumber(group, columns)
                    .map(value -> value.as(Role.GROUP))
                    .orElseGet(() -> as(Role.GROUP, group, scope)));
            group.columnNames().forEach(name -> grouped.add(Identifiers.key(name)));
        }
        present(query.where(), query.qualify()).forEach(filter -> rows.addAll(as(Role.FILTER, filter, scope)));
        Set<String> hiding = new HashSet<>(scope.aliasNames());
        hiding.removeAll(grouped);
        present(query.having())
                .forEach(filter -> rows.addAll(scope.withAliasesFirst(hiding, () -> as(Role.FILTER, filter, scope))));
        rows.addAll(scope.unnested);
        return modified(query, new Relation(columns, rows, scope.from.tables()), scope);
    }

    private Relation setOperation(Query.SetOperation query, Scope scope) {
        Relation left = of(query.left(), scope);
        Relation right = of(query.right(), scope);
        Relation result = switch (query.type()) {
            case UNION, INTERSECT -> byPosition(query, left, right);
            case UNION_BY_NAME -> byName(query, left, right);
            case EXCEPT -> left.decidedBy(right.rows());
        };
        if (query.type() == Query.SetOperation.Type.INTERSECT || query.type() == Query.SetOperation.Type.EXCEPT) {
            result = result.decidedBy(left.allAs(Role.FILTER)).decidedBy(right.allAs(Role.FILTER));
        } else if (!query.all()) {
            result = result.decidedBy(result.allAs(Role.GROUP));
        }
        return modified(query, result, scope.inner(From.of("", "", result)));
    }

    /** The recursive half is followed again until it adds nothing. */
    private Relation recursive(Query.Recursive query, Scope scope) {
        Relation result = of(query.left(), scope).renamed(query.aliases());
        while (true) {
            Relation known = define(query.cteName(), result);
            result = byPosition(query, known, of(query.right(), scope));
            if (result.equals(known)) {
                break;
            }
        }
        Scope own = scope.inner(From.of("", query.cteName().toString(), result));
        for (Expression key : query.keyTargets()) {
            result = result.decidedBy(as(Role.GROUP, key, own));
        }
        boolean distinct = !query.unionAll() && query.keyTargets().isEmpty();
        return distinct ? result.decidedBy(result.allAs(Role.GROUP)) : result;
    }

    private static Relation byPosition(Query query, Relation left, Relation right) {
        if (left.columns().size() != right.columns().size()) {
            throw new CannotTell(query, "how the halves of a set operation line up");
        }
        return both(
                IntStream.range(0, left.columns().size())
                        .mapToObj(i ->
                                either(left.columns().get(i), right.columns().get(i)))
                        .toList(),
                left,
                right);
    }

    private static Relation byName(Query query, Relation left, Relation right) {
        Map<String, Named> columns = new LinkedHashMap<>();
        Stream.concat(left.columns().stream(), right.columns().stream())
                .forEach(column -> columns.merge(Identifiers.key(column.name()), column, Queries::either));
        if (columns.containsKey("")) {
            throw new CannotTell(query, "a UNION BY NAME of a column without a name; give it one with AS");
        }
        return both(List.copyOf(columns.values()), left, right);
    }

    private static Named either(Named left, Named right) {
        return new Named(left.name(), left.value().or(right.value()));
    }

    private static Relation both(List<Named> columns, Relation left, Relation right) {
        return new Relation(
                columns, Value.union(left.rows(), right.rows()), Value.union(left.tables(), right.tables()));
    }

    /** DISTINCT, ORDER BY and LIMIT. */
    private Relation modified(Query query, Relation result, Scope scope) {
        Set<Origin> rows = new HashSet<>();
        for (Modifier modifier : query.modifiers()) {
            if (modifier instanceof Modifier.Distinct distinct) {
                rows.addAll(distinct.on().isEmpty() ? result.allAs(Role.GROUP) : Set.of());
                distinct.on().forEach(term -> rows.addAll(term(Role.GROUP, term, result, scope)));
            } else if (modifier instanceof Modifier.OrderBy sort) {
                sort.orders().forEach(order -> rows.addAll(term(Role.SORT, order.expression(), result, scope)));
            } else if (modifier instanceof Modifier.Limit || modifier instanceof Modifier.LimitPercent) {
                modifier.operands().forEach(limit -> rows.addAll(as(Role.FILTER, limit, scope)));
            } else {
                throw new CannotTell(modifier);
            }
        }
        return result.decidedBy(rows);
    }

    /** A term that is ALL, a number or a bare name means the result's columns before those of the FROM clause. */
    private Set<Origin> term(Role role, Expression collated, Relation result, Scope scope) {
        Expression term = collated instanceof Expression.Collate collate ? collate.child() : collated;
        if (Stars.isAll(term)) {
            return result.allAs(role);
        }
        List<String> name = term.columnNames();
        return byNumber(term, result.columns())
                .or(() -> result.columns().stream()
                        .filter(column -> name.size() == 1 && Identifiers.same(column.name(), name.get(0)))
                        .map(Named::value)
                        .reduce((earlier, later) -> later))
                .or(() -> term instanceof Expression.Positional reference
                        ? at(reference.index(), result.columns())
                        : Optional.empty())
                .map(value -> value.as(role))
                .orElseGet(() -> as(role, term, scope));
    }

    private static Optional<Value> byNumber(Expression term, List<Named> columns) {
        return term.literal().flatMap(Literal::unscaled).flatMap(number -> at(number.intValue(), columns));
    }

    private static Optional<Value> at(int position, List<Named> columns) {
        return position < 1 || position > columns.size()
                ? Optional.empty()
                : Optional.of(columns.get(position - 1).value());
    }

    private Set<Origin> as(Role role, Expression expression, Scope scope) {
        return Value.computed(analysis.stars.valuesOf(expression, scope)).as(role);
    }
}
