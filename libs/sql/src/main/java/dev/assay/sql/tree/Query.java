package dev.assay.sql.tree;

import dev.assay.sql.tree.Layout.Field;
import dev.assay.sql.tree.Layout.Tag;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What gives rows. Its WITH is its first child, so a traversal meets each CTE before the references to it. */
public sealed interface Query extends Node permits Query.Select, Query.SetOperation, Query.Recursive, Unknown {
    Part.With with();

    List<Modifier> modifiers();

    /** @param groupSets each a list of indexes into the groups */
    @Tag("type=SELECT_NODE")
    record Select(
            @Field("cte_map") Part.With with,
            List<Modifier> modifiers,
            List<Expression> selectList,
            @Field("from_table") TableRef from,
            @Field("where_clause") @Nullable Expression where,
            @Field("group_expressions") List<Expression> groups,
            List<List<Integer>> groupSets,
            String aggregateHandling,
            @Nullable Expression having,
            Part.@Nullable Sample sample,
            @Nullable Expression qualify)
            implements Query {
        public static Select of(List<Expression> items, TableRef from) {
            return new Select(
                    Part.With.NONE,
                    List.of(),
                    items,
                    from,
                    null,
                    List.of(),
                    List.of(),
                    "STANDARD_HANDLING",
                    null,
                    null,
                    null);
        }

        public boolean groupsByAll() {
            return aggregateHandling.equals("FORCE_AGGREGATES");
        }
    }

    @Tag("type=SET_OPERATION_NODE")
    record SetOperation(
            @Field("cte_map") Part.With with,
            List<Modifier> modifiers,
            @Field("setop_type") Type type,
            Query left,
            Query right,
            @Field("setop_all") boolean all)
            implements Query {
        public enum Type {
            UNION,
            UNION_BY_NAME,
            EXCEPT,
            INTERSECT
        }
    }

    /** The body of a recursive CTE. Only its right half can read it. */
    @Tag("type=RECURSIVE_CTE_NODE")
    record Recursive(
            @Field("cte_map") Part.With with,
            List<Modifier> modifiers,
            CteName cteName,
            boolean unionAll,
            Query left,
            Query right,
            List<String> aliases,
            List<Expression> keyTargets)
            implements Query {}
}
