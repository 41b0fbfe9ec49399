package dev.assay.sql.tree;

import dev.assay.sql.tree.Layout.Field;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A node that can stand in one place only, as a piece of another. */
public sealed interface Part extends Node {
    record With(@Field("map") List<Cte> ctes) implements Part {
        public static final With NONE = new With(List.of());
    }

    record Cte(
            @Field("key") CteName name,
            @Field("value/aliases") List<String> aliases,
            @Field("value/query/node") Query query,
            @Field("value/materialized") String materialized,
            @Field("value/key_targets") List<Expression> keyTargets)
            implements Part {}

    /** One term of an ORDER BY. */
    record Order(String type, String nullOrder, Expression expression) implements Part {
        public static List<Expression> expressions(List<Order> terms) {
            return terms.stream().map(Order::expression).toList();
        }

        public boolean descending() {
            return type.equals("DESCENDING");
        }

        public boolean nullsFirst() {
            return nullOrder.contains("FIRST");
        }
    }

    record When(Expression whenExpr, Expression thenExpr) implements Part {}

    record Replacement(@Field("key") String name, Expression value) implements Part {}

    record Rename(
            @Field("key") QualifiedName from,
            @Field("value") String to) implements Part {}

    record QualifiedName(String catalog, String schema, String table, String column) implements Part {}

    record Sample(Literal sampleSize, boolean isPercentage, String method, Verbatim seed) implements Part {}

    record At(String unit, Expression expr) implements Part {}

    record PivotColumn(
            List<Expression> pivotExpressions, List<String> unpivotNames, List<PivotEntry> entries, String pivotEnum)
            implements Part {}

    record PivotEntry(List<Literal> values, @Nullable Expression starExpr, String alias) implements Part {}
}
