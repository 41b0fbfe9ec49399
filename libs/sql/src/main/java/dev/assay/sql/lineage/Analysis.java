package dev.assay.sql.lineage;

import dev.assay.core.TableName;
import dev.assay.sql.guard.ParsedSelect;
import dev.assay.sql.lineage.Value.Named;
import dev.assay.sql.tree.Expression;
import dev.assay.sql.tree.Expression.Operator;
import dev.assay.sql.tree.Identifiers;
import dev.assay.sql.tree.Label;
import dev.assay.sql.tree.Node;
import dev.assay.sql.tree.Query;
import dev.assay.sql.tree.Trees;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** Follows one SELECT's columns back to those of its inputs, resolving each name as DuckDB does. */
public final class Analysis {
    final Binder binder;
    final Map<TableName, List<InputColumn>> inputs;
    final Queries queries = new Queries(this);
    final FromClauses fromClauses = new FromClauses(this);
    final Stars stars = new Stars(this);
    final Expressions expressions = new Expressions(this);

    private final ParsedSelect select;
    private final Set<Origin> named = new HashSet<>();
    private final Set<Lineage.Comparison> comparisons = new HashSet<>();
    private final Set<Expression> takenForOneColumn = Collections.newSetFromMap(new IdentityHashMap<>());

    private Analysis(ParsedSelect select, Map<TableName, List<InputColumn>> inputs, Binder binder) {
        this.select = select;
        this.inputs = inputs;
        this.binder = binder;
    }

    /**
     * @param inputs under the names that the SQL has for them
     * @param columns the result's names, as DuckDB gave them when it bound the SELECT; of two alike, the first counts
     */
    public static Lineage of(
            ParsedSelect select, Map<TableName, List<InputColumn>> inputs, List<String> columns, Binder binder) {
        try {
            return new Analysis(select, inputs, binder).follow(select.query(), columns);
        } catch (CannotTell e) {
            int line = select.lineOf(e.where);
            return Lineage.unknown(
                    columns.stream().distinct().toList(),
                    inputs,
                    "Lineage cannot follow " + e.getMessage() + (line > 0 ? ", on line " + line : "") + ".");
        }
    }

    private Lineage follow(Query query, List<String> names) {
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

    int lineOf(Node node) {
        return select.lineOf(node);
    }

    /** An unnest of a struct gives many columns, and the type of a computed value is not followed. */
    void takeForOneColumn(Expression unnest) {
        takenForOneColumn.add(unnest);
    }

    /** DuckDB refuses to unnest a struct inside another expression, so one that it takes there is one column. */
    private void confirmUnnests(Query query) {
        for (Expression unnest :
                query.walk(Expression.class).filter(takenForOneColumn::contains).toList()) {
            Label name = Label.NONE.as(unnest.alias().isEmpty() ? binder.nameOf(unnest) : unnest.alias());
            Expression wrapped = new Operator(name, Operator.Type.OPERATOR_COALESCE, List.of(unnest));
            if (!binder.binds(Trees.replace(query, unnest, wrapped))) {
                throw new CannotTell(unnest, "an unnest of a computed struct");
            }
        }
    }

    /** Only plain names count: DuckDB may spell an expression otherwise once it has bound it. */
    private static boolean differ(String found, String actual) {
        return found.matches("\\w+") && !Identifiers.same(found, actual);
    }

    private static List<Origin> sorted(Set<Origin> origins) {
        return origins.stream().sorted().toList();
    }
}
