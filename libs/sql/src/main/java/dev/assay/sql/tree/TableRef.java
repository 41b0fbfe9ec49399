package dev.assay.sql.tree;

import dev.assay.core.TableName;
import dev.assay.sql.tree.Layout.Field;
import dev.assay.sql.tree.Layout.Tag;
import dev.assay.sql.tree.Part.Sample;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What a FROM clause is made of. */
public sealed interface TableRef extends Node
        permits TableRef.Empty,
                TableRef.Table,
                TableRef.Join,
                TableRef.Derived,
                TableRef.Values,
                TableRef.TableFunction,
                TableRef.Pivot,
                TableRef.Show,
                Unknown {
    default @Nullable Sample sample() {
        return null;
    }

    /** The names in {@code AS t(a, b)}. */
    default List<String> columnAliases() {
        return List.of();
    }

    /** Of a SELECT without FROM. */
    @Tag("type=EMPTY")
    record Empty(Label label) implements TableRef {
        public static final Empty NONE = new Empty(Label.NONE);
    }

    /** @param cte the CTE that the name means; null if it means a stored table */
    @Tag("type=BASE_TABLE")
    record Table(
            Label label,
            @Nullable Sample sample,
            @Field("catalog_name") String catalog,
            @Field("schema_name") String schema,
            @Field("table_name") String name,
            @Field("column_name_alias") List<String> columnAliases,
            @Field("at_clause") Part.@Nullable At at,
            @Field(Field.NONE) @Nullable CteName cte)
            implements TableRef {
        /** Empty for a CTE, and for a name without its layer. */
        public Optional<TableName> stored() {
            return TableName.of(schema, name);
        }
    }

    @Tag("type=JOIN")
    record Join(
            Label label,
            @Nullable Sample sample,
            TableRef left,
            TableRef right,
            @Nullable Expression condition,
            @Field("join_type") Type type,
            @Field("ref_type") Pairing pairing,
            List<String> usingColumns,
            boolean delimFlipped)
            implements TableRef {
        public enum Type {
            INNER,
            LEFT,
            RIGHT,
            FULL,
            SEMI,
            ANTI
        }

        public enum Pairing {
            REGULAR,
            NATURAL,
            CROSS,
            POSITIONAL,
            ASOF
        }

        /** Whether the right side only decides which rows of the left remain. */
        public boolean onlyFilters() {
            return type == Type.SEMI || type == Type.ANTI;
        }
    }

    /** A subquery in a FROM clause. */
    @Tag("type=SUBQUERY")
    record Derived(
            Label label,
            @Nullable Sample sample,
            @Field("subquery/node") Query query,
            @Field("column_name_alias") List<String> columnAliases)
            implements TableRef {}

    @Tag("type=EXPRESSION_LIST")
    record Values(
            Label label,
            @Nullable Sample sample,
            @Field("values") List<List<Expression>> rows) implements TableRef {}

    @Tag("type=TABLE_FUNCTION")
    record TableFunction(
            Label label,
            @Nullable Sample sample,
            Call.Function function,
            @Field("column_name_alias") List<String> columnAliases,
            String withOrdinality)
            implements TableRef {
        public boolean hasOrdinality() {
            return withOrdinality.equals("WITH_ORDINALITY");
        }
    }

    /** An UNPIVOT if it has unpivot names. */
    @Tag("type=PIVOT")
    record Pivot(
            Label label,
            @Nullable Sample sample,
            TableRef source,
            List<Expression> aggregates,
            List<String> unpivotNames,
            List<Part.PivotColumn> pivots,
            List<String> groups,
            @Field("column_name_alias") List<String> columnAliases,
            boolean includeNulls)
            implements TableRef {}

    /** DESCRIBE or SUMMARIZE of a query, or else a SHOW. */
    @Tag("type=SHOW_REF")
    record Show(
            Label label,
            @Nullable Query query,
            String showType,
            String catalogName,
            String schemaName,
            String tableName)
            implements TableRef {}
}
