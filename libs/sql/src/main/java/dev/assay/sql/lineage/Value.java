package dev.assay.sql.lineage;

import dev.assay.api.lineage.Role;
import dev.assay.core.TableName;
import dev.assay.sql.tree.Identifiers;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What an expression is made from.
 *
 * @param literals the constant texts that it may hold
 * @param fields of a struct whose fields are known
 * @param item of a list whose items are known
 * @param typed false where it may be a struct or a list although it has neither fields nor an item here
 */
record Value(
        Set<Origin> origins,
        Set<Literal> literals,
        List<Named> fields,
        @Nullable Value item,
        boolean typed) {
    static final Value CONSTANT = new Value(Set.of(), Set.of(), List.of(), null, true);

    record Literal(String text, int line) {}

    /** A column or a field. Its name is empty where only DuckDB knows it. */
    record Named(String name, Value value) {}

    /** @param outer the path of the struct that holds the columns; empty for the table's own */
    static List<Named> stored(TableName table, List<String> outer, List<InputColumn> columns) {
        return columns.stream()
                .map(column -> new Named(
                        column.name(),
                        stored(
                                table,
                                Stream.concat(outer.stream(), Stream.of(column.name()))
                                        .toList(),
                                column)))
                .toList();
    }

    private static Value stored(TableName table, List<String> path, InputColumn column) {
        List<Named> fields = stored(table, path, column.fields());
        Value item = column.item() == null
                ? null
                : stored(table, path, column.item()).through(Role.TRANSFORMED);
        return new Value(Set.of(new Origin(table, path, Role.COPIED)), Set.of(), fields, item, true);
    }

    static Value literal(String text, int line) {
        return new Value(Set.of(), Set.of(new Literal(text, line)), List.of(), null, true);
    }

    /** The result of a function, whose type is not followed. */
    static Value computed(Role role, Collection<Value> arguments) {
        Set<Origin> origins = new HashSet<>();
        Set<Literal> literals = new HashSet<>();
        for (Value argument : arguments) {
            argument.origins.forEach(origin -> origins.add(raised(origin, role)));
            literals.addAll(argument.literals);
        }
        return new Value(origins, literals, List.of(), null, false);
    }

    static Value computed(Collection<Value> arguments) {
        return computed(Role.TRANSFORMED, arguments);
    }

    static Value struct(List<Named> fields) {
        Value whole = computed(fields.stream().map(Named::value).toList());
        return new Value(whole.origins, whole.literals, fields, null, true);
    }

    static Value listOf(Value item) {
        Value each = item.through(Role.TRANSFORMED);
        return new Value(each.origins, each.literals, List.of(), each, true);
    }

    static Value anyOf(List<Value> values) {
        return values.stream().reduce(Value::or).orElse(CONSTANT);
    }

    /** One or the other, as in a union. */
    Value or(Value other) {
        boolean sameFields = names().equals(other.names());
        boolean sameShape = sameFields && (item == null) == (other.item == null);
        return new Value(
                union(origins, other.origins),
                union(literals, other.literals),
                IntStream.range(0, sameFields ? fields.size() : 0)
                        .mapToObj(i -> new Named(
                                fields.get(i).name, fields.get(i).value.or(other.fields.get(i).value)))
                        .toList(),
                item == null || other.item == null ? null : item.or(other.item),
                typed && other.typed && sameShape);
    }

    /** After a step that transforms or aggregates it, and keeps its type. */
    Value through(Role role) {
        return everywhere(
                all -> all.stream().map(origin -> raised(origin, role)).collect(Collectors.toSet()));
    }

    Value plus(Set<Origin> more) {
        return more.isEmpty() ? this : everywhere(all -> union(all, more));
    }

    Value withoutLiterals() {
        return new Value(origins, Set.of(), fields, item, typed);
    }

    /** Its origins, where it serves only to filter, join, group and so on. */
    Set<Origin> as(Role role) {
        return origins.stream().map(origin -> origin.as(role)).collect(Collectors.toSet());
    }

    Optional<Value> knownField(String name) {
        return fields.stream()
                .filter(field -> Identifiers.same(field.name, name))
                .map(Named::value)
                .findFirst();
    }

    Value field(String name) {
        return knownField(name).orElseGet(() -> computed(List.of(this)));
    }

    Value element() {
        return item == null ? computed(List.of(this)) : item;
    }

    static <T> Set<T> union(Set<T> first, Set<T> second) {
        Set<T> both = new HashSet<>(first);
        both.addAll(second);
        return both;
    }

    private List<String> names() {
        return fields.stream().map(Named::name).toList();
    }

    private Value everywhere(UnaryOperator<Set<Origin>> change) {
        return new Value(
                change.apply(origins),
                literals,
                fields.stream()
                        .map(field -> new Named(field.name, field.value.everywhere(change)))
                        .toList(),
                item == null ? null : item.everywhere(change),
                typed);
    }

    private static Origin raised(Origin origin, Role role) {
        return origin.role().compareTo(role) < 0 ? origin.as(role) : origin;
    }
}
