package dev.assay.sql.lineage;

import dev.assay.api.lineage.Role;
import dev.assay.sql.lineage.Value.Named;
import dev.assay.sql.tree.Call;
import dev.assay.sql.tree.Expression;
import dev.assay.sql.tree.Expression.Operator;
import dev.assay.sql.tree.Expression.Star;
import dev.assay.sql.tree.Identifiers;
import dev.assay.sql.tree.Literal;
import dev.assay.sql.tree.Part;
import dev.assay.sql.tree.Trees;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Follows what stands for many columns: {@code *}, COLUMNS(...), and the unnest of a struct. */
final class Stars {
    /** The parameter that holds the column at hand, within an expression over COLUMNS(...). SQL cannot name it. */
    static final String EACH = "\0";

    private final Analysis analysis;

    Stars(Analysis analysis) {
        this.analysis = analysis;
    }

    static boolean hasStar(Expression expression) {
        return expression.walkShallow(Star.class).findAny().isPresent();
    }

    static boolean isUnpacked(Expression expression) {
        return expression instanceof Operator operator && operator.type() == Operator.Type.OPERATOR_UNPACK;
    }

    /** ORDER BY ALL. */
    static boolean isAll(Expression term) {
        return term instanceof Star star
                && star.chooser() == null
                && star.relationName().isEmpty()
                && star.excludeList().isEmpty();
    }

    /** The columns that an item of a select list gives. */
    List<Named> columnsOf(Expression item, Scope scope) {
        if (item instanceof Star || isFilteredStar(item)) {
            return expand(item, item.alias(), scope);
        }
        Optional<Star> star = repeatingStar(item);
        if (star.isPresent()) {
            return expand(star.get(), item.alias(), scope).stream()
                    .map(column -> new Named(nameUnder(item, star.get(), column), valueFor(column, item, scope)))
                    .toList();
        }
        if (item instanceof Call call && Calls.isUnnest(call)) {
            return unnest(call, scope);
        }
        return List.of(new Named(nameOf(item, scope), analysis.expressions.of(item, scope)));
    }

    /** Of an expression in any other clause. */
    List<Value> valuesOf(Expression expression, Scope scope) {
        if (expression instanceof Star) {
            return expand(expression, "", scope).stream().map(Named::value).toList();
        }
        return repeatingStar(expression)
                .map(star -> expand(star, "", scope).stream()
                        .map(column -> valueFor(column, expression, scope))
                        .toList())
                .orElseGet(() -> List.of(analysis.expressions.of(expression, scope)));
    }

    List<Named> everyColumn(Scope scope) {
        return plain(Star.of(""), scope);
    }

    private Value valueFor(Named column, Expression expression, Scope scope) {
        return scope.withParameters(Map.of(EACH, column.value()), () -> analysis.expressions.of(expression, scope));
    }

    /** Such as {@code * LIKE 'a%'}. */
    private static boolean isFilteredStar(Expression item) {
        return item.walkShallow(Star.class).limit(1).anyMatch(star -> !star.isColumns());
    }

    /** The COLUMNS(...) for each of whose columns the expression is repeated; an unpacked one is not. */
    private static Optional<Star> repeatingStar(Expression expression) {
        List<Star> unpacked = expression
                .walkShallow(Operator.class)
                .filter(Stars::isUnpacked)
                .flatMap(operator -> operator.walkShallow(Star.class))
                .toList();
        return expression
                .walkShallow(Star.class)
                .filter(star -> !unpacked.contains(star))
                .findFirst();
    }

    /** @param star a star, or an expression that filters one */
    private List<Named> expand(Expression star, String alias, Scope scope) {
        if (star instanceof Star whole && whole.chooser() == null) {
            List<Named> columns = plain(whole, scope);
            return alias.isEmpty()
                    ? columns
                    : columns.stream()
                            .map(column -> new Named(alias.replace("\\0", column.name()), column.value()))
                            .toList();
        }
        Optional<Star> inner =
                star.walkShallow(Star.class).filter(each -> !each.isColumns()).findFirst();
        List<Named> candidates = plain(inner.orElseGet(() -> (Star) star), scope);
        Expression question =
                inner.map(each -> Trees.replace(star, each, Star.of(""))).orElse(star);
        Set<String> seen = new HashSet<>();
        List<String> names = candidates.stream()
                .map(Named::name)
                .filter(name -> seen.add(Identifiers.key(name)))
                .toList();
        if (names.contains("")) {
            throw new CannotTell(star, "a choice among columns of which one has no name; give it one with AS");
        }
        if (candidates.stream().anyMatch(column -> !names.contains(column.name()))) {
            throw new CannotTell(star, "a choice among columns whose names differ only in case");
        }
        Map<String, String> picked = analysis.binder.pick(Trees.withAlias(question, alias), names);
        if (picked.isEmpty()) {
            throw new CannotTell(star, "which columns are chosen");
        }
        return candidates.stream()
                .filter(column -> picked.containsKey(column.name()))
                .map(column -> new Named(picked.getOrDefault(column.name(), ""), analysis.named(column.value())))
                .toList();
    }

    /** A star with its EXCLUDE, REPLACE and RENAME. */
    private List<Named> plain(Star star, Scope scope) {
        boolean qualified = !star.relationName().isEmpty();
        List<Named> columns = new ArrayList<>();
        Set<From.Using> shared = new HashSet<>();
        Set<String> replaced = new HashSet<>();
        for (From.Entry entry : qualified ? entriesOf(star, scope) : scope.from.entries()) {
            if (star.excludeList().stream().anyMatch(name -> Identifiers.same(name, entry.name()))
                    || star.qualifiedExcludeList().stream().anyMatch(name -> means(name, entry))) {
                analysis.named(entry.value());
                continue;
            }
            if (!qualified && entry.using() != null && !shared.add(entry.using())) {
                continue;
            }
            Optional<Part.Replacement> replacement = star.replaceList().stream()
                    .filter(each -> Identifiers.same(each.name(), entry.name()))
                    .findFirst();
            Optional<String> newName = star.renameList().stream()
                    .filter(each -> means(each.from(), entry))
                    .map(Part.Rename::to)
                    .findFirst();
            if (replacement.isPresent() || newName.isPresent()) {
                analysis.named(entry.value());
            }
            if (replacement.isEmpty() || replaced.add(Identifiers.key(entry.name()))) {
                columns.add(new Named(
                        newName.orElse(entry.name()),
                        replacement
                                .map(each -> analysis.expressions.of(each.value(), scope))
                                .orElse(qualified ? entry.value() : entry.unqualified())));
            }
        }
        return columns;
    }

    /** Of {@code x.*}, where x is a table or a struct. */
    private List<From.Entry> entriesOf(Star star, Scope scope) {
        String name = star.relationName();
        List<Named> fields = scope.from
                .row(List.of(name))
                .or(() -> scope.from.column(name))
                .map(Value::fields)
                .orElse(List.of());
        if (fields.isEmpty()) {
            throw new CannotTell(star, name + ".*, the fields of a computed struct");
        }
        return From.of("", name, new Relation(fields, Set.of(), Set.of())).entries();
    }

    private static boolean means(Part.QualifiedName name, From.Entry entry) {
        String table = name.table();
        String schema = name.schema();
        return Identifiers.same(name.column(), entry.name())
                && (table.isEmpty() || entry.isIn(schema.isEmpty() ? List.of(table) : List.of(schema, table)));
    }

    private List<Named> unnest(Call item, Scope scope) {
        List<Expression> arguments = item.arguments();
        if (arguments.isEmpty() || !item.schema().isEmpty()) {
            return oneColumn(item, scope);
        }
        Value value = analysis.expressions.of(arguments.get(0), scope);
        int depth = 1;
        boolean keepParents = false;
        for (Expression option : arguments.subList(1, arguments.size())) {
            String setting = (option instanceof Expression.Cast cast ? cast.child() : option)
                    .literal()
                    .flatMap(Literal::text)
                    .orElse("");
            if (!setting.matches("t|f|true|false|[0-9]{1,9}")) {
                throw new CannotTell(item, "an unnest with a computed option");
            }
            boolean on = setting.startsWith("t") || setting.equals("1");
            switch (Identifiers.key(option.alias())) {
                case "recursive" -> depth = on ? Integer.MAX_VALUE : depth;
                case "max_depth" -> depth = Integer.parseInt(setting);
                default -> keepParents = on;
            }
        }
        Value inner = value;
        for (; depth > 0 && inner.item() != null; depth--) {
            inner = inner.element();
        }
        if (depth == 0 || inner.fields().isEmpty()) {
            if (depth > 0 && !inner.typed()) {
                analysis.takeForOneColumn(item);
            }
            scope.unnested.addAll(value.as(Role.JOIN));
            return List.of(new Named(nameOf(item, scope), depth == 0 ? inner : Value.computed(List.of(inner))));
        }
        scope.unnested.addAll(value.item() == null ? Set.of() : value.as(Role.JOIN));
        return fieldsOf(inner, "", depth, keepParents, item).toList();
    }

    private List<Named> oneColumn(Expression unnest, Scope scope) {
        analysis.takeForOneColumn(unnest);
        return List.of(new Named(nameOf(unnest, scope), analysis.expressions.of(unnest, scope)));
    }

    private static Stream<Named> fieldsOf(
            Value struct, String prefix, int depth, boolean keepParents, Expression item) {
        return struct.fields().stream().flatMap(field -> {
            if (depth > 1 && !field.value().typed()) {
                throw new CannotTell(item, "a recursive unnest of a computed struct");
            }
            return depth == 1 || field.value().fields().isEmpty()
                    ? Stream.of(new Named(prefix + field.name(), field.value()))
                    : fieldsOf(
                            field.value(),
                            keepParents ? prefix + field.name() + "." : "",
                            depth - 1,
                            keepParents,
                            item);
        });
    }

    /** An expression over a column that REPLACE made is named after its text, which only DuckDB has. */
    private static String nameUnder(Expression item, Star star, Named column) {
        boolean replaced = star.replaceList().stream().anyMatch(each -> Identifiers.same(each.name(), column.name()));
        return replaced && item.alias().isEmpty() ? "" : column.name();
    }

    private String nameOf(Expression item, Scope scope) {
        if (!item.alias().isEmpty()) {
            return item.alias();
        }
        if (item instanceof Expression.Column column) {
            return column.name();
        }
        if (item instanceof Expression.Positional reference) {
            return Expressions.positional(reference, scope).name();
        }
        return hasStar(item) ? "" : analysis.binder.nameOf(item);
    }
}
