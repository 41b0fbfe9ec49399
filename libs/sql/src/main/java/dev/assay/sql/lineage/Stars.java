package dev.assay.sql.lineage;

import static dev.assay.sql.lineage.Nodes.is;
import static dev.assay.sql.lineage.Nodes.list;
import static dev.assay.sql.lineage.Nodes.text;
import static dev.assay.sql.lineage.Nodes.texts;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.api.lineage.Role;
import dev.assay.sql.lineage.Value.Named;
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

    static boolean hasStar(JsonNode expression) {
        return Nodes.within(expression).anyMatch(node -> is(node, "STAR"));
    }

    /** ORDER BY ALL. */
    static boolean isAll(JsonNode term) {
        return is(term, "STAR")
                && !term.path("expr").isObject()
                && text(term, "relation_name").isEmpty()
                && list(term, "exclude_list").isEmpty();
    }

    /** The columns that an item of a select list gives. */
    List<Named> columnsOf(JsonNode item, Scope scope) {
        if (is(item, "STAR") || isFilteredStar(item)) {
            return expand(item, text(item, "alias"), scope);
        }
        Optional<JsonNode> star = repeatingStar(item);
        if (star.isPresent()) {
            return expand(star.get(), text(item, "alias"), scope).stream()
                    .map(column -> new Named(nameUnder(item, star.get(), column), valueFor(column, item, scope)))
                    .toList();
        }
        if (Calls.isUnnest(item)) {
            return unnest(item, scope);
        }
        return List.of(new Named(nameOf(item, scope), analysis.expressions.of(item, scope)));
    }

    /** Of an expression in any other clause. */
    List<Value> valuesOf(JsonNode expression, Scope scope) {
        if (is(expression, "STAR")) {
            return expand(expression, "", scope).stream().map(Named::value).toList();
        }
        return repeatingStar(expression)
                .map(star -> expand(star, "", scope).stream()
                        .map(column -> valueFor(column, expression, scope))
                        .toList())
                .orElseGet(() -> List.of(analysis.expressions.of(expression, scope)));
    }

    List<Named> everyColumn(Scope scope) {
        return plain(MissingNode.getInstance(), scope);
    }

    private Value valueFor(Named column, JsonNode expression, Scope scope) {
        return scope.withParameters(Map.of(EACH, column.value()), () -> analysis.expressions.of(expression, scope));
    }

    /** Such as {@code * LIKE 'a%'}. */
    private static boolean isFilteredStar(JsonNode item) {
        return Nodes.within(item)
                .filter(node -> is(node, "STAR"))
                .findFirst()
                .filter(star -> !star.path("columns").asBoolean())
                .isPresent();
    }

    /** The COLUMNS(...) for each of whose columns the expression is repeated; an unpacked one is not. */
    private static Optional<JsonNode> repeatingStar(JsonNode expression) {
        List<JsonNode> unpacked = Nodes.within(expression)
                .filter(node -> text(node, "type").equals("OPERATOR_UNPACK"))
                .flatMap(Nodes::within)
                .toList();
        return Nodes.within(expression)
                .filter(node -> is(node, "STAR") && !unpacked.contains(node))
                .findFirst();
    }

    private List<Named> expand(JsonNode star, String alias, Scope scope) {
        boolean choosing = !is(star, "STAR") || star.path("expr").isObject();
        if (!choosing) {
            List<Named> columns = plain(star, scope);
            return alias.isEmpty()
                    ? columns
                    : columns.stream()
                            .map(column -> new Named(alias.replace("\\0", column.name()), column.value()))
                            .toList();
        }
        ObjectNode question = star.deepCopy();
        Optional<JsonNode> inner = Nodes.within(question)
                .filter(node -> is(node, "STAR") && !node.path("columns").asBoolean())
                .findFirst();
        List<Named> candidates = plain(inner.orElse(star), scope);
        inner.ifPresent(node -> ((ObjectNode) node)
                .retain("class", "type", "columns", "replace_list", "exclude_list")
                .put("relation_name", "")
                .<ObjectNode>set("exclude_list", question.arrayNode())
                .set("replace_list", question.arrayNode()));
        Set<String> seen = new HashSet<>();
        List<String> names = candidates.stream()
                .map(Named::name)
                .filter(name -> seen.add(Nodes.key(name)))
                .toList();
        if (names.contains("")) {
            throw new CannotTell(star, "a choice among columns of which one has no name; give it one with AS");
        }
        if (candidates.stream().anyMatch(column -> !names.contains(column.name()))) {
            throw new CannotTell(star, "a choice among columns whose names differ only in case");
        }
        Map<String, String> picked = analysis.binder.pick(question.put("alias", alias), names);
        if (picked.isEmpty()) {
            throw new CannotTell(star, "which columns are chosen");
        }
        return candidates.stream()
                .filter(column -> picked.containsKey(column.name()))
                .map(column -> new Named(picked.getOrDefault(column.name(), ""), analysis.named(column.value())))
                .toList();
    }

    /** A star with its EXCLUDE, REPLACE and RENAME. */
    private List<Named> plain(JsonNode star, Scope scope) {
        boolean qualified = !text(star, "relation_name").isEmpty();
        List<Named> columns = new ArrayList<>();
        Set<From.Using> shared = new HashSet<>();
        Set<String> replaced = new HashSet<>();
        for (From.Entry entry : qualified ? entriesOf(star, scope) : scope.from.entries()) {
            if (texts(star, "exclude_list").stream().anyMatch(name -> Nodes.same(name, entry.name()))
                    || list(star, "qualified_exclude_list").stream().anyMatch(name -> means(name, entry))) {
                analysis.named(entry.value());
                continue;
            }
            if (!qualified && entry.using() != null && !shared.add(entry.using())) {
                continue;
            }
            Optional<JsonNode> replacement = list(star, "replace_list").stream()
                    .filter(each -> Nodes.same(text(each, "key"), entry.name()))
                    .findFirst();
            Optional<String> newName = list(star, "rename_list").stream()
                    .filter(each -> means(each.path("key"), entry))
                    .map(each -> text(each, "value"))
                    .findFirst();
            if (replacement.isPresent() || newName.isPresent()) {
                analysis.named(entry.value());
            }
            if (replacement.isEmpty() || replaced.add(Nodes.key(entry.name()))) {
                columns.add(new Named(
                        newName.orElse(entry.name()),
                        replacement
                                .map(each -> analysis.expressions.of(each.path("value"), scope))
                                .orElse(qualified ? entry.value() : entry.unqualified())));
            }
        }
        return columns;
    }

    /** Of {@code x.*}, where x is a table or a struct. */
    private List<From.Entry> entriesOf(JsonNode star, Scope scope) {
        String name = text(star, "relation_name");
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

    private static boolean means(JsonNode qualifiedName, From.Entry entry) {
        String table = text(qualifiedName, "table");
        String schema = text(qualifiedName, "schema");
        return Nodes.same(text(qualifiedName, "column"), entry.name())
                && (table.isEmpty() || entry.isIn(schema.isEmpty() ? List.of(table) : List.of(schema, table)));
    }

    private List<Named> unnest(JsonNode item, Scope scope) {
        List<JsonNode> arguments = list(item, "children");
        if (arguments.isEmpty() || !text(item, "schema").isEmpty()) {
            return oneColumn(item, scope);
        }
        Value value = analysis.expressions.of(arguments.get(0), scope);
        int depth = 1;
        boolean keepParents = false;
        for (JsonNode option : arguments.subList(1, arguments.size())) {
            String setting = (is(option, "CAST") ? option.path("child") : option)
                    .at("/value/value")
                    .asText();
            if (!setting.matches("t|f|true|false|[0-9]{1,9}")) {
                throw new CannotTell(item, "an unnest with a computed option");
            }
            boolean on = setting.startsWith("t") || setting.equals("1");
            switch (Nodes.key(text(option, "alias"))) {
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

    private List<Named> oneColumn(JsonNode unnest, Scope scope) {
        analysis.takeForOneColumn(unnest);
        return List.of(new Named(nameOf(unnest, scope), analysis.expressions.of(unnest, scope)));
    }

    private static Stream<Named> fieldsOf(Value struct, String prefix, int depth, boolean keepParents, JsonNode item) {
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
    private static String nameUnder(JsonNode item, JsonNode star, Named column) {
        boolean replaced =
                list(star, "replace_list").stream().anyMatch(each -> Nodes.same(text(each, "key"), column.name()));
        return replaced && text(item, "alias").isEmpty() ? "" : column.name();
    }

    private String nameOf(JsonNode item, Scope scope) {
        List<String> parts = texts(item, "column_names");
        if (!text(item, "alias").isEmpty()) {
            return text(item, "alias");
        }
        if (!parts.isEmpty()) {
            return parts.get(parts.size() - 1);
        }
        if (is(item, "POSITIONAL_REFERENCE")) {
            return Expressions.positional(item, scope).name();
        }
        return hasStar(item) ? "" : analysis.binder.nameOf(item);
    }
}
