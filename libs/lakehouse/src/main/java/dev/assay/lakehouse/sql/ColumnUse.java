package dev.assay.lakehouse.sql;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.re2j.Pattern;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/**
 * What a SELECT does with one column, judged by names alone. It errs towards yes: a column of the same name in another
 * table counts, and so does whatever is computed from the column.
 */
public final class ColumnUse {
    private static final Set<String> COMPARING = Set.of("COMPARISON", "OPERATOR", "FUNCTION", "SUBQUERY", "BETWEEN");

    private final ParsedSelect select;
    private final Set<String> names;

    public record Comparison(String value, int line) {}

    /** @param columnNames what the column is called in the tables that the SELECT reads */
    public ColumnUse(ParsedSelect select, Collection<String> columnNames) {
        this.select = select;
        this.names = columnNames.stream()
                .map(name -> name.toLowerCase(Locale.ROOT))
                .collect(Collectors.toCollection(HashSet::new));
        int known = 0;
        while (known < names.size()) {
            known = names.size();
            names.addAll(tree(select.statement())
                    .flatMap(this::otherNames)
                    .map(ParsedSelect::lower)
                    .toList());
        }
    }

    /** What the node calls the column: by AS, by RENAME, or in the column list of a CTE or a subquery. */
    private Stream<JsonNode> otherNames(JsonNode node) {
        Stream<JsonNode> renamed = children(node.path("rename_list"))
                .filter(entry -> isName(entry.at("/key/column")))
                .map(entry -> entry.path("value"));
        Stream<JsonNode> given = Stream.of(
                        node.has("class") && node.has("alias")
                                ? Stream.of(node.path("alias"))
                                : Stream.<JsonNode>empty(),
                        children(node.path("aliases")),
                        children(node.path("column_name_alias")))
                .flatMap(each -> each);
        return Stream.concat(renamed, given.filter(name -> mentions(node)));
    }

    /** The column's names and those of what is computed from it: what to look for in the models downstream. */
    public Set<String> names() {
        return Set.copyOf(names);
    }

    /** By its name, by a star, or as part of a join's condition. */
    public boolean isUsed() {
        return mentions(select.statement())
                || tree(select.statement())
                        .anyMatch(node -> node.path("class").asText().equals("STAR")
                                || node.path("ref_type").asText().equals("NATURAL")
                                || children(node.path("using_columns")).anyMatch(this::isName));
    }

    /** Where the column meets one of these values: with =, IN, CASE, LIKE, a function, a PIVOT or a list of VALUES. */
    public List<Comparison> comparisonsWith(Collection<String> values) {
        boolean named = mentions(select.statement());
        List<Comparison> found = new ArrayList<>();
        tree(select.statement()).forEach(node -> {
            List<JsonNode> sides = operands(node);
            boolean comparing = COMPARING.contains(node.path("class").asText())
                    && sides.stream().anyMatch(this::mentions);
            if (comparing || (named && node.path("type").asText().equals("EXPRESSION_LIST"))) {
                boolean like = node.path("function_name").asText().contains("~~");
                sides.stream()
                        .filter(side -> !mentions(side))
                        .flatMap(ColumnUse::tree)
                        .filter(part -> part.path("class").asText().equals("CONSTANT"))
                        .forEach(constant -> values.stream()
                                .filter(value ->
                                        meets(constant.at("/value/value").asText(), like, value))
                                .forEach(value -> found.add(new Comparison(value, select.lineOf(constant)))));
            }
            children(node.path("pivots")).forEach(pivot -> found.addAll(pivoted(pivot, node, values)));
        });
        return found.stream().distinct().toList();
    }

    /** Case is ignored, since the column may have gone through upper() or lower(). */
    private static boolean meets(String constant, boolean like, String value) {
        if (!like) {
            return constant.equalsIgnoreCase(value);
        }
        String pattern = constant.codePoints()
                .mapToObj(c -> c == '%' ? ".*" : c == '_' ? "." : Pattern.quote(Character.toString(c)))
                .collect(Collectors.joining());
        return Pattern.compile(pattern, Pattern.CASE_INSENSITIVE | Pattern.DOTALL)
                .matches(value);
    }

    private List<Comparison> pivoted(JsonNode pivot, JsonNode table, Collection<String> values) {
        if (!mentions(pivot.path("pivot_expressions"))) {
            return List.of();
        }
        return children(pivot.path("entries"))
                .flatMap(entry -> children(entry.path("values")))
                .map(value -> value.path("value").asText())
                .filter(values::contains)
                .map(value -> new Comparison(value, select.lineOf(table)))
                .toList();
    }

    private static List<JsonNode> operands(JsonNode node) {
        return children(node)
                .flatMap(child -> child.isArray() ? children(child) : Stream.of(child))
                .toList();
    }

    private boolean mentions(JsonNode node) {
        return tree(node).anyMatch(part -> children(part.path("column_names")).anyMatch(this::isName));
    }

    private boolean isName(JsonNode text) {
        return names.contains(ParsedSelect.lower(text));
    }

    private static Stream<JsonNode> tree(JsonNode node) {
        return Stream.concat(Stream.of(node), children(node).flatMap(ColumnUse::tree));
    }

    private static Stream<JsonNode> children(JsonNode node) {
        return StreamSupport.stream(node.spliterator(), false);
    }
}
