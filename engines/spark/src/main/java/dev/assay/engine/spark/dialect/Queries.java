package dev.assay.engine.spark.dialect;

import dev.assay.core.TableName;
import dev.assay.engine.duckdb.TypedSelect;
import dev.assay.sql.tree.Expression;
import dev.assay.sql.tree.Modifier;
import dev.assay.sql.tree.Node;
import dev.assay.sql.tree.Part;
import dev.assay.sql.tree.Query;
import dev.assay.sql.tree.TableRef;
import dev.assay.sql.tree.TableRef.Join;
import dev.assay.sql.tree.Unknown;
import java.util.List;
import java.util.stream.Collectors;

/** Translates a SELECT into Spark's SQL, and refuses whatever could mean another thing there. */
public final class Queries {
    private final Expressions expressions;

    Queries(Expressions expressions) {
        this.expressions = expressions;
    }

    /** It reads each table from its {@link #viewOf view}, and nothing else. */
    public static String translate(TypedSelect select) {
        return new Queries(new Expressions(select, Queries::column))
                .query(select.parsed().query());
    }

    public static String viewOf(TableName table) {
        return Sql.name("input_" + table.layer().label() + "_" + table.name());
    }

    /** A view has no layer, so silver.orders.id becomes orders.id. */
    private static String column(List<String> parts) {
        boolean layered =
                parts.size() > 2 && TableName.of(parts.get(0), parts.get(1)).isPresent();
        return parts.stream().skip(layered ? 1 : 0).map(Sql::name).collect(Collectors.joining("."));
    }

    String query(Query node) {
        String body;
        if (node instanceof Query.Select select) {
            body = select(select);
        } else if (node instanceof Query.SetOperation operation) {
            body = setOperation(operation);
        } else {
            throw refusal(node, "a recursive CTE");
        }
        List<Part.Cte> ctes = node.with().ctes();
        return (ctes.isEmpty() ? "" : "WITH " + Sql.list(ctes, this::cte) + " ")
                + body
                + node.modifiers().stream().map(this::modifier).collect(Collectors.joining());
    }

    private String cte(Part.Cte cte) {
        return cteName(cte.name().toString()) + names("", cte.aliases()) + " AS (" + query(cte.query()) + ")";
    }

    private String setOperation(Query.SetOperation node) {
        refuseIf(node.type() == Query.SetOperation.Type.UNION_BY_NAME, node, "UNION BY NAME");
        return "(%s) %s%s (%s)"
                .formatted(query(node.left()), node.type(), node.all() ? " ALL" : "", query(node.right()));
    }

    private String select(Query.Select node) {
        refuseIf(node.sample() != null, node, "a sample");
        String distinct = node.modifiers().stream().anyMatch(Modifier.Distinct.class::isInstance) ? "DISTINCT " : "";
        String items = Sql.list(node.selectList(), item -> item(item, node.from()));
        String rest = (node.from() instanceof TableRef.Empty ? "" : " FROM " + relation(node.from()))
                + expressions.clause(" WHERE %s", node.where())
                + groups(node)
                + expressions.clause(" HAVING %s", node.having());
        // Spark has no QUALIFY.
        return node.qualify() != null
                ? "SELECT %s* EXCEPT (assay_qualifies) FROM (SELECT %s, %s AS assay_qualifies%s) WHERE assay_qualifies"
                        .formatted(distinct, items, expressions.translate(node.qualify()), rest)
                : "SELECT " + distinct + items + rest;
    }

    private String item(Expression item, TableRef from) {
        if (!(item instanceof Expression.Star star)) {
            return expressions.translate(item) + (item.alias().isEmpty() ? "" : " AS " + Sql.name(item.alias()));
        }
        // Each REPLACE, RENAME and qualified EXCLUDE is a child.
        refuseIf(
                star.isColumns() || !star.children().isEmpty(),
                item,
                "COLUMNS, or a star with REPLACE, RENAME or a qualified EXCLUDE");
        refuseIf(joinsByName(from), item, "a star over a join with USING, whose columns Spark puts in another order");
        return (star.relationName().isEmpty() ? "*" : Sql.name(star.relationName()) + ".*")
                + names(" EXCEPT", star.excludeList());
    }

    private static boolean joinsByName(TableRef from) {
        return from instanceof Join join
                && (!join.usingColumns().isEmpty() || joinsByName(join.left()) || joinsByName(join.right()));
    }

    private String groups(Query.Select node) {
        if (node.groupsByAll()) {
            return " GROUP BY ALL";
        }
        List<String> sets = node.groupSets().stream()
                .map(set -> Sql.list(
                        set, index -> expressions.translate(node.groups().get(index))))
                .toList();
        // Over no rows Spark gives no grand total.
        refuseIf(
                sets.size() > 1,
                node.groups().isEmpty() ? node : node.groups().get(0),
                "ROLLUP, CUBE or GROUPING SETS");
        return sets.isEmpty() || sets.get(0).isEmpty() ? "" : " GROUP BY " + sets.get(0);
    }

    private String modifier(Modifier modifier) {
        if (modifier instanceof Modifier.Distinct distinct) {
            refuseIf(!distinct.on().isEmpty(), modifier, "DISTINCT ON");
            return "";
        } else if (modifier instanceof Modifier.OrderBy sort) {
            return " ORDER BY " + Sql.list(sort.orders(), expressions::order);
        } else if (modifier instanceof Modifier.Limit limit) {
            return expressions.clause(" LIMIT %s", limit.limit()) + expressions.clause(" OFFSET %s", limit.offset());
        }
        throw refusal(modifier, "a LIMIT in percent");
    }

    private String relation(TableRef node) {
        refuseIf(node.sample() != null, node, "a sample");
        String alias = node.alias().isEmpty() && node instanceof TableRef.Table table ? table.name() : node.alias();
        String as = alias.isEmpty() ? "" : " AS " + Sql.name(alias) + names("", node.columnAliases());
        if (node instanceof TableRef.Table table) {
            // The guard has checked that every name is a table's or a CTE's.
            return table.stored().map(Queries::viewOf).orElse(cteName(table.name())) + as;
        } else if (node instanceof TableRef.Derived derived) {
            return "(" + query(derived.query()) + ")" + as;
        } else if (node instanceof TableRef.Values values) {
            String rows = Sql.list(values.rows(), row -> "(" + Sql.list(row, expressions::translate) + ")");
            return "VALUES %s AS %s(%s)"
                    .formatted(
                            rows, Sql.name(alias), Sql.list(values.rows().get(0).size(), i -> "col" + i));
        } else if (node instanceof Join join) {
            return join(join);
        } else if (node instanceof TableRef.TableFunction table) {
            throw refusal(
                    table.function(), "the table function " + table.function().functionName());
        }
        throw refusal(node, node instanceof TableRef.Pivot ? "PIVOT or UNPIVOT" : "DESCRIBE or SUMMARIZE");
    }

    private String join(Join node) {
        String words = switch (node.pairing()) {
            case CROSS -> "CROSS";
            case REGULAR -> (node.onlyFilters() ? "LEFT " : "") + node.type();
            default -> throw refusal(node, "a join of the kind " + node.pairing());
        };
        refuseIf(!node.alias().isEmpty(), node, "a join with a name of its own");
        return relation(node.left()) + " " + words + " JOIN "
                + (node.right() instanceof Join ? "(" + relation(node.right()) + ")" : relation(node.right()))
                + expressions.clause(" ON %s", node.condition())
                + names(" USING", node.usingColumns());
    }

    private void refuseIf(boolean unportable, Node node, String what) {
        if (unportable) {
            throw refusal(node, what);
        }
    }

    private Unportable refusal(Node node, String what) {
        return expressions.refusal(node, node instanceof Unknown ? "a " + node.kind() : what);
    }

    /** With a prefix, so that a name that Spark took for no CTE would not be one of the session's views either. */
    private static String cteName(String name) {
        return Sql.name("cte_" + name);
    }

    private static String names(String words, List<String> names) {
        return names.isEmpty() ? "" : words + " (" + Sql.list(names, Sql::name) + ")";
    }
}
