package dev.assay.sql.incremental;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.api.query.TableColumn;
import dev.assay.core.Json;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * One SELECT, with its expressions in a plain form: no aliases or places, and each column by its id. Two expressions
 * that are equal in that form give the same value.
 */
final class SelectNode {
    private static final String OPAQUE = "assay_opaque";
    private static final Set<String> NOT_FOLLOWED =
            Set.of("SUBQUERY", "WINDOW", "STAR", "LAMBDA", "POSITIONAL_REFERENCE");

    final FromClause from;

    private final Dialect dialect;
    private final JsonNode node;
    private final List<JsonNode> results = new ArrayList<>();
    private final List<Alias> aliases = new ArrayList<>();
    private final Map<String, FromClause.Column> columnsById = new HashMap<>();

    private record Alias(String name, JsonNode expression) {}

    /** @param width how many columns it gives */
    SelectNode(Dialect dialect, JsonNode node, int width) {
        this.dialect = dialect;
        this.node = node;
        this.from = new FromClause(dialect, node.path("from_table"));
        Trees.items(node, "select_list").forEach(this::addResults);
        if (results.size() != width) {
            throw new Unsafe(node, "COLUMNS(...) or the unnest of a struct hides which column is which; list them");
        }
    }

    /** As it is written, for its place. */
    JsonNode written(int position) {
        return results.get(position);
    }

    /** Empty if it is more than a function of the columns of one row. */
    Optional<JsonNode> result(int position) {
        return Optional.of(plain(results.get(position), aliases, false))
                .filter(plain ->
                        Trees.all(plain).noneMatch(part -> part.asText().equals(OPAQUE)));
    }

    List<FromClause.Column> columnsIn(List<JsonNode> expressions) {
        return expressions.stream()
                .flatMap(Trees::all)
                .filter(part -> Trees.isA(part, "COLUMN_REF"))
                .map(reference -> Objects.requireNonNull(
                        columnsById.get(reference.at("/column_names/0").asText())))
                .distinct()
                .toList();
    }

    /** Refuses whatever brings together rows that differ in these expressions. A plain GROUP BY cannot. */
    void requireRowsStayApart(List<JsonNode> keys) {
        Stream.of("select_list", "qualify", "modifiers")
                .flatMap(clause -> Trees.shallow(node.path(clause)))
                .filter(part -> Trees.isA(part, "WINDOW"))
                .filter(window -> !decide(Trees.items(window, "partitions"), keys))
                .findFirst()
                .ifPresent(window -> {
                    throw new Unsafe(
                            window,
                            "the window of " + Trees.word(window, "function_name")
                                    + " reaches across partitions, since its PARTITION BY lacks the partition column");
                });
        for (JsonNode modifier : node.path("modifiers")) {
            List<JsonNode> targets = byPosition(Trees.items(modifier, "distinct_on_targets"));
            if (!targets.isEmpty() && !decide(targets, keys)) {
                throw new Unsafe(modifier, "DISTINCT ON chooses among rows of different partitions");
            }
        }
        if (node.path("group_sets").size() > 1) {
            requireInEveryGroupingSet(keys);
        }
    }

    private void requireInEveryGroupingSet(List<JsonNode> keys) {
        List<JsonNode> groups = byPosition(Trees.items(node, "group_expressions"));
        List<JsonNode> always = IntStream.range(0, groups.size())
                .filter(i -> node.path("group_sets")
                        .valueStream()
                        .allMatch(set -> set.valueStream().anyMatch(index -> index.asInt() == i)))
                .mapToObj(groups::get)
                .toList();
        boolean sometimesNull = groups.stream()
                .filter(group -> !always.contains(group))
                .flatMap(group -> Stream.of(plain(group, aliases, false), plain(group, aliases, true)))
                .anyMatch(group -> keys.stream().flatMap(Trees::all).anyMatch(group::equals));
        if (sometimesNull || !decide(always, keys)) {
            throw new Unsafe(
                    node.path("group_expressions"),
                    "ROLLUP, CUBE or GROUPING SETS adds up rows of different partitions");
        }
    }

    /** Whether rows that agree in the terms agree in the keys, whichever a name means that is an alias and a column. */
    private boolean decide(List<JsonNode> terms, List<JsonNode> keys) {
        return Stream.of(false, true).allMatch(aliasesFirst -> {
            List<JsonNode> known = terms.stream()
                    .map(term -> plain(term, aliases, aliasesFirst))
                    .toList();
            return keys.stream().allMatch(key -> followsFrom(key, known));
        });
    }

    private static boolean followsFrom(JsonNode expression, List<JsonNode> known) {
        return known.contains(expression)
                || (!Trees.isA(expression, "COLUMN_REF")
                        && expression.valueStream().allMatch(part -> followsFrom(part, known)));
    }

    private List<JsonNode> byPosition(List<JsonNode> terms) {
        return terms.stream()
                .map(term -> {
                    int number = Trees.isA(term, "CONSTANT")
                                    && term.at("/value/type/id").asText().equals("INTEGER")
                            ? term.at("/value/value").asInt()
                            : 0;
                    return number > 0 && number <= results.size() ? results.get(number - 1) : term;
                })
                .toList();
    }

    private void addResults(JsonNode item) {
        if (!Trees.isA(item, "STAR")) {
            results.add(item);
            aliases.add(new Alias(Trees.word(item, "alias"), item));
            return;
        }
        List<Alias> replaced = Trees.items(item, "replace_list").stream()
                .map(entry -> new Alias(Trees.word(entry, "key"), entry.path("value")))
                .toList();
        aliases.addAll(replaced);
        Trees.items(item, "rename_list").forEach(entry -> aliases.add(new Alias(Trees.word(entry, "value"), item)));
        ObjectNode bare = item.deepCopy();
        bare.putArray("replace_list");
        bare.putArray("rename_list");
        List<TableColumn> columns = dialect.columns(Trees.select(dialect, List.of(bare), node.path("from_table")))
                .orElseThrow(() -> new Unsafe(item, "the columns of this * cannot be told; list them"));
        for (TableColumn column : columns) {
            results.add(replaced.stream()
                    .filter(alias -> alias.name().equalsIgnoreCase(column.name()))
                    .map(Alias::expression)
                    .findFirst()
                    .orElseGet(() -> starred(item, column.name())));
        }
    }

    private JsonNode starred(JsonNode star, String name) {
        String table = Trees.word(star, "relation_name");
        List<String> parts = table.isEmpty() ? List.of(name) : List.of(table, name);
        // COLUMNS(...) can give a column the name of another.
        return Trees.word(star, "alias").isEmpty() && from.resolve(parts).isPresent()
                ? reference(parts).set("query_location", star.path("query_location"))
                : star;
    }

    private JsonNode plain(JsonNode part, List<Alias> visible, boolean aliasesFirst) {
        if (part.isArray()) {
            ArrayNode copy = Json.MAPPER.createArrayNode();
            part.forEach(item -> copy.add(plain(item, visible, aliasesFirst)));
            return copy;
        }
        if (!part.isObject()) {
            return part;
        }
        if (NOT_FOLLOWED.contains(Trees.word(part, "class"))) {
            return reference(List.of(OPAQUE));
        }
        if (Trees.isA(part, "COLUMN_REF")) {
            return named(Trees.words(part, "column_names"), visible, aliasesFirst);
        }
        if (Trees.isA(part, "CONSTANT") && part.at("/value/type/id").asText().equals("DOUBLE")) {
            // DuckDB would print 1e0 as 1.0, which is a decimal.
            String cast = "SELECT CAST('" + part.at("/value/value").asDouble() + "' AS DOUBLE)";
            return plain(dialect.tree(cast).at("/select_list/0"), visible, aliasesFirst);
        }
        ObjectNode copy = Json.MAPPER.createObjectNode();
        part.properties().forEach(field -> copy.set(field.getKey(), plain(field.getValue(), visible, aliasesFirst)));
        copy.remove(List.of("alias", "query_location"));
        return copy;
    }

    private JsonNode named(List<String> parts, List<Alias> visible, boolean aliasesFirst) {
        List<Alias> matching = visible.stream()
                .filter(alias -> parts.size() == 1 && alias.name().equalsIgnoreCase(parts.get(0)))
                .toList();
        if (!matching.isEmpty() && (aliasesFirst || !from.hasColumn(parts.get(0)))) {
            List<Alias> others =
                    visible.stream().filter(alias -> !matching.contains(alias)).toList();
            return matching.size() == 1
                    ? plain(matching.get(0).expression(), others, false)
                    : reference(List.of(OPAQUE));
        }
        return reference(from.resolve(parts)
                .map(found -> {
                    columnsById.put(found.column().id(), found.column());
                    return Stream.concat(Stream.of(found.column().id()), found.fields().stream())
                            .toList();
                })
                .orElse(List.of(OPAQUE)));
    }

    private static ObjectNode reference(List<String> parts) {
        ObjectNode reference =
                Json.MAPPER.createObjectNode().put("class", "COLUMN_REF").put("type", "COLUMN_REF");
        parts.forEach(reference.putArray("column_names")::add);
        return reference;
    }
}
