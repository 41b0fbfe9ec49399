package dev.assay.sql.lineage;

import static dev.assay.sql.lineage.Nodes.text;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.core.TableName;
import dev.assay.sql.guard.ParsedSelect;
import dev.assay.sql.lineage.Value.Named;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.iceberg.Schema;

/** Follows one SELECT's columns back to those of its inputs, resolving each name as DuckDB does. */
public final class Analysis {
    final Binder binder;
    final Map<TableName, Schema> inputs;
    final Queries queries = new Queries(this);
    final FromClauses fromClauses = new FromClauses(this);
    final Stars stars = new Stars(this);
    final Expressions expressions = new Expressions(this);

    private final ParsedSelect select;
    private final Set<Origin> named = new HashSet<>();
    private final Set<Lineage.Comparison> comparisons = new HashSet<>();
    private final Set<JsonNode> takenForOneColumn = Collections.newSetFromMap(new IdentityHashMap<>());

    private Analysis(ParsedSelect select, Map<TableName, Schema> inputs, Binder binder) {
        this.select = select;
        this.inputs = inputs;
        this.binder = binder;
    }

    /**
     * @param query the SELECT's whole parse tree, which this may change
     * @param inputs under the names that the SQL has for them
     * @param columns the result's names, as DuckDB gave them when it bound the SELECT; of two alike, the first counts
     */
    public static Lineage of(
            ParsedSelect select, JsonNode query, Map<TableName, Schema> inputs, List<String> columns, Binder binder) {
        try {
            return new Analysis(select, inputs, binder).follow(query, columns);
        } catch (CannotTell e) {
            int line = select.lineOf(e.where);
            return Lineage.unknown(
                    columns.stream().distinct().toList(),
                    inputs,
                    "Lineage cannot follow " + e.getMessage() + (line > 0 ? ", on line " + line : "") + ".");
        }
    }

    private Lineage follow(JsonNode query, List<String> names) {
        Relation result = queries.of(query, Scope.outermost());
        confirmUnnests(query);
        List<Named> found = result.columns();
        if (found.size() != names.size()
                || IntStream.range(0, found.size())
                        .anyMatch(i -> differ(found.get(i).name(), names.get(i)))) {
            throw new CannotTell(query, "how the result comes to have these columns");
        }
        return new Lineage(
                IntStream.range(0, found.size())
                        .filter(i -> names.indexOf(names.get(i)) == i)
                        .mapToObj(i -> new Lineage.Column(
                                names.get(i), sorted(found.get(i).value().origins())))
                        .toList(),
                sorted(result.rows()),
                result.tables().stream().sorted().toList(),
                Set.copyOf(named),
                comparisons.stream()
                        .sorted(Comparator.comparing(Lineage.Comparison::line)
                                .thenComparing(Lineage.Comparison::constant))
                        .toList(),
                null);
    }

    /** Notes that the SQL names what the value is made from. */
    Value named(Value value) {
        named.addAll(value.origins());
        return value;
    }

    /** Notes each column that meets a constant of another operand. */
    void compare(List<Value> operands, boolean like) {
        for (int i = 0; i < operands.size(); i++) {
            for (Origin origin : operands.get(i).origins()) {
                List<Value> others = new ArrayList<>(operands);
                others.remove(i);
                others.stream()
                        .filter(other -> origin.role().carriesValue())
                        .flatMap(other -> other.literals().stream())
                        .forEach(literal ->
                                comparisons.add(new Lineage.Comparison(origin, literal.text(), like, literal.line())));
            }
        }
    }

    int lineOf(JsonNode node) {
        return select.lineOf(node);
    }

    /** An unnest of a struct gives many columns, and the type of a computed value is not followed. */
    void takeForOneColumn(JsonNode unnest) {
        takenForOneColumn.add(unnest);
    }

    /** DuckDB refuses to unnest a struct inside another expression, so one that it takes there is one column. */
    private void confirmUnnests(JsonNode query) {
        for (JsonNode unnest : takenForOneColumn) {
            String name = text(unnest, "alias").isEmpty() ? binder.nameOf(unnest) : text(unnest, "alias");
            JsonNode inner = ((ObjectNode) unnest).objectNode().setAll((ObjectNode) unnest);
            ((ObjectNode) unnest)
                    .removeAll()
                    .put("class", "OPERATOR")
                    .put("type", "OPERATOR_COALESCE")
                    .put("alias", name)
                    .putArray("children")
                    .add(inner);
            if (!binder.binds(query)) {
                throw new CannotTell(inner, "an unnest of a computed struct");
            }
        }
    }

    /** Only plain names count: DuckDB may spell an expression otherwise once it has bound it. */
    private static boolean differ(String found, String actual) {
        return found.matches("\\w+") && !Nodes.same(found, actual);
    }

    private static List<Origin> sorted(Set<Origin> origins) {
        return origins.stream().sorted().toList();
    }
}
