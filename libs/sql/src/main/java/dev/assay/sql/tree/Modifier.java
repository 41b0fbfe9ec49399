package dev.assay.sql.tree;

import dev.assay.sql.tree.Layout.Field;
import dev.assay.sql.tree.Layout.Tag;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What is done to a query's finished rows. */
public sealed interface Modifier extends Node
        permits Modifier.Distinct, Modifier.OrderBy, Modifier.Limit, Modifier.LimitPercent, Unknown {
    @Tag("type=DISTINCT_MODIFIER")
    record Distinct(@Field("distinct_on_targets") List<Expression> on) implements Modifier {}

    @Tag("type=ORDER_MODIFIER")
    record OrderBy(List<Part.Order> orders) implements Modifier {}

    @Tag("type=LIMIT_MODIFIER")
    record Limit(@Nullable Expression limit, @Nullable Expression offset) implements Modifier {}

    @Tag("type=LIMIT_PERCENT_MODIFIER")
    record LimitPercent(
            @Nullable Expression limit, @Nullable Expression offset) implements Modifier {}
}
