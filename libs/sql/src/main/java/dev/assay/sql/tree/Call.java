package dev.assay.sql.tree;

import dev.assay.sql.tree.Layout.Field;
import dev.assay.sql.tree.Layout.Tag;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A call by name. The parser also makes one of an operator such as + or LIKE. */
public sealed interface Call extends Expression {
    String catalog();

    String schema();

    String functionName();

    List<Expression> arguments();

    boolean distinct();

    @Nullable
    Expression filter();

    /** The ORDER BY within its brackets. */
    List<Part.Order> argumentOrders();

    /** In lower case. */
    default String name() {
        return Identifiers.key(functionName());
    }

    @Tag({"class=FUNCTION", "type=FUNCTION", "order_bys/type=ORDER_MODIFIER"})
    record Function(
            Label label,
            String catalog,
            String schema,
            String functionName,
            @Field("children") List<Expression> arguments,
            @Nullable Expression filter,
            @Field("order_bys/orders") List<Part.Order> argumentOrders,
            boolean distinct,
            boolean isOperator,
            boolean exportState)
            implements Call {
        public static Function of(String name, Expression... arguments) {
            return new Function(Label.NONE, "", "", name, List.of(arguments), null, List.of(), false, false, false);
        }
    }

    @Tag("class=WINDOW")
    record Window(
            Label label,
            String type,
            String catalog,
            String schema,
            String functionName,
            @Field("children") List<Expression> arguments,
            List<Expression> partitions,
            List<Part.Order> orders,
            Boundary start,
            Boundary end,
            @Nullable Expression startExpr,
            @Nullable Expression endExpr,
            @Nullable Expression offsetExpr,
            @Nullable Expression defaultExpr,
            boolean ignoreNulls,
            @Field("filter_expr") @Nullable Expression filter,
            String excludeClause,
            boolean distinct,
            @Field("arg_orders") List<Part.Order> argumentOrders)
            implements Call {
        public enum Boundary {
            UNBOUNDED_PRECEDING,
            UNBOUNDED_FOLLOWING,
            CURRENT_ROW_ROWS,
            CURRENT_ROW_RANGE,
            CURRENT_ROW_GROUPS,
            EXPR_PRECEDING_ROWS,
            EXPR_PRECEDING_RANGE,
            EXPR_PRECEDING_GROUPS,
            EXPR_FOLLOWING_ROWS,
            EXPR_FOLLOWING_RANGE,
            EXPR_FOLLOWING_GROUPS
        }

        public boolean isAggregate() {
            return type.equals("WINDOW_AGGREGATE");
        }

        public boolean excludesRows() {
            return !excludeClause.equals("NO_OTHER");
        }
    }
}
