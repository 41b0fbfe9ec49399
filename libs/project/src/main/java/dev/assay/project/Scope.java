package dev.assay.project;

import dev.assay.sql.tree.Call;
import dev.assay.sql.tree.Expression;
import dev.assay.sql.tree.Identifiers;
import dev.assay.sql.tree.Node;
import dev.assay.sql.tree.Query;
import dev.assay.sql.tree.TableRef;
import dev.assay.sql.tree.Trees;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The names that a place in some SQL gets from the subqueries and lambdas around it.
 *
 * @param relations the names and aliases of tables, and the CTEs
 */
record Scope(boolean inQuery, Set<String> relations, Set<String> lambdaParameters) {
    static final Scope NONE = new Scope(false, Set.of(), Set.of());

    private static final Pattern TAKES_LAMBDA = Pattern.compile("((list|array)_)?(transform|apply|filter|reduce)");

    /** The parser gives these as columns. */
    private static final Pattern KEYWORD = Pattern.compile(
            "current_(date|time|timestamp|user|role|schema|catalog)|localtime|localtimestamp|session_user");

    /** Shows the visitor each node with its scope. A lambda's list of parameters is left out. */
    void visit(Node node, BiConsumer<Node, Scope> visitor) {
        visitor.accept(node, this);
        Scope inner = node instanceof Query query ? within(query) : this;
        for (Node child : node.children()) {
            if (child instanceof Expression.Lambda lambda && isLambdaOf(node, lambda)) {
                Stream<String> names =
                        lambda.lhs().walk(Expression.Column.class).map(Expression.Column::name);
                new Scope(inQuery, relations, union(lambdaParameters, names)).visit(lambda.body(), visitor);
            } else {
                inner.visit(child, visitor);
            }
        }
    }

    /** The parts of the name that a node reads, as in {@code o.id} and {@code o.name.lower()}; none if it reads none. */
    static List<String> nameRead(Node node) {
        Stream<String> parts = Stream.empty();
        if (node instanceof Expression.Column column) {
            parts = column.columnNames().stream();
        } else if (node instanceof Call call) {
            // The parser puts the functions that stand for syntax, such as [1, 2], into main.
            parts = Stream.of(call.catalog(), call.schema()).filter(part -> !part.isEmpty() && !part.equals("main"));
        }
        List<String> name = parts.map(Identifiers::key).toList();
        return name.size() == 1 && KEYWORD.matcher(name.get(0)).matches() ? List.of() : name;
    }

    /** Elsewhere the arrow extracts from JSON. */
    private static boolean isLambdaOf(Node parent, Expression.Lambda lambda) {
        return parent instanceof Expression.Star
                || (parent instanceof Call call
                        && TAKES_LAMBDA.matcher(call.name()).matches()
                        && (!Trees.same(call.arguments().get(0), lambda)
                                || call.arguments().size() == 1));
    }

    private Scope within(Query query) {
        Stream<String> tables = query.walkShallow(TableRef.class).map(table -> {
            if (!table.alias().isEmpty()) {
                return table.alias();
            }
            return table instanceof TableRef.TableFunction function
                    ? function.function().name()
                    : table instanceof TableRef.Table named ? named.name() : "";
        });
        Stream<String> ctes = query.with().ctes().stream().map(cte -> cte.name().toString());
        return new Scope(true, union(relations, Stream.concat(tables, ctes)), lambdaParameters);
    }

    private static Set<String> union(Set<String> names, Stream<String> more) {
        return Stream.concat(names.stream(), more.map(Identifiers::key)).collect(Collectors.toSet());
    }
}
