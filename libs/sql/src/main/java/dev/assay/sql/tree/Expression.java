package dev.assay.sql.tree;

import dev.assay.sql.tree.Layout.Field;
import dev.assay.sql.tree.Layout.Tag;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What gives a value, or for a star several. */
public sealed interface Expression extends Node
        permits Expression.Column,
                Expression.Positional,
                Expression.Constant,
                Expression.Parameter,
                Expression.Default,
                Expression.Star,
                Expression.Cast,
                Expression.Collate,
                Expression.Comparison,
                Expression.Between,
                Expression.Conjunction,
                Expression.Operator,
                Expression.Case,
                Expression.Lambda,
                Expression.Subquery,
                Call,
                Unknown {
    /** Empty unless it is a constant. */
    default Optional<Literal> literal() {
        return this instanceof Constant constant ? Optional.of(constant.value()) : Optional.empty();
    }

    /** The parts of a dotted name; none unless it is a column. */
    default List<String> columnNames() {
        return List.of();
    }

    @Tag({"class=COLUMN_REF", "type=COLUMN_REF"})
    record Column(Label label, List<String> columnNames) implements Expression {
        public String name() {
            return columnNames.get(columnNames.size() - 1);
        }
    }

    /** As in {@code #1}. The parser also makes one of {@code ORDER BY -1}, with a number of 64 unsigned bits. */
    @Tag({"class=POSITIONAL_REFERENCE", "type=POSITIONAL_REFERENCE"})
    record Positional(Label label, @Field("index") Verbatim number) implements Expression {
        public int index() {
            return number.json().asInt();
        }
    }

    @Tag({"class=CONSTANT", "type=VALUE_CONSTANT"})
    record Constant(Label label, Literal value) implements Expression {}

    @Tag({"class=PARAMETER", "type=VALUE_PARAMETER"})
    record Parameter(Label label, String identifier) implements Expression {}

    @Tag({"class=DEFAULT", "type=VALUE_DEFAULT"})
    record Default(Label label) implements Expression {}

    /** @param chooser what is inside COLUMNS(...), unless that is only a star */
    @Tag({"class=STAR", "type=STAR"})
    record Star(
            Label label,
            String relationName,
            List<String> excludeList,
            List<Part.Replacement> replaceList,
            @Field("columns") boolean isColumns,
            @Field("expr") @Nullable Expression chooser,
            List<Part.QualifiedName> qualifiedExcludeList,
            List<Part.Rename> renameList)
            implements Expression {
        /** @param relation empty for all */
        public static Star of(String relation) {
            return new Star(Label.NONE, relation, List.of(), List.of(), false, null, List.of(), List.of());
        }
    }

    @Tag({"class=CAST", "type=OPERATOR_CAST"})
    record Cast(
            Label label,
            Expression child,
            @Field("cast_type") DataType type,
            boolean tryCast) implements Expression {}

    @Tag({"class=COLLATE", "type=COLLATE"})
    record Collate(Label label, Expression child, String collation) implements Expression {}

    @Tag("class=COMPARISON")
    record Comparison(Label label, Comparison.Type type, Expression left, Expression right) implements Expression {
        public enum Type {
            COMPARE_EQUAL,
            COMPARE_NOTEQUAL,
            COMPARE_LESSTHAN,
            COMPARE_GREATERTHAN,
            COMPARE_LESSTHANOREQUALTO,
            COMPARE_GREATERTHANOREQUALTO,
            COMPARE_DISTINCT_FROM,
            COMPARE_NOT_DISTINCT_FROM,
            /** Of a subquery that is not compared. */
            INVALID
        }
    }

    @Tag({"class=BETWEEN", "type=COMPARE_BETWEEN"})
    record Between(Label label, Expression input, Expression lower, Expression upper) implements Expression {}

    @Tag("class=CONJUNCTION")
    record Conjunction(
            Label label,
            Conjunction.Type type,
            @Field("children") List<Expression> operands) implements Expression {
        public enum Type {
            CONJUNCTION_AND,
            CONJUNCTION_OR
        }
    }

    @Tag("class=OPERATOR")
    record Operator(
            Label label,
            Operator.Type type,
            @Field("children") List<Expression> operands) implements Expression {
        public enum Type {
            OPERATOR_NOT,
            OPERATOR_IS_NULL,
            OPERATOR_IS_NOT_NULL,
            OPERATOR_COALESCE,
            OPERATOR_TRY,
            OPERATOR_UNPACK,
            COMPARE_IN,
            COMPARE_NOT_IN,
            ARRAY_CONSTRUCTOR,
            ARRAY_EXTRACT,
            ARRAY_SLICE,
            STRUCT_EXTRACT,
            GROUPING_FUNCTION
        }
    }

    @Tag({"class=CASE", "type=CASE_EXPR"})
    record Case(Label label, List<Part.When> caseChecks, Expression elseExpr) implements Expression {}

    /** Outside a function that takes a lambda, it is the {@code ->} that extracts from JSON. */
    @Tag({"class=LAMBDA", "type=LAMBDA"})
    record Lambda(
            Label label, Expression lhs, @Field("expr") Expression body) implements Expression {}

    /** @param child what ANY compares with the rows */
    @Tag({"class=SUBQUERY", "type=SUBQUERY"})
    record Subquery(
            Label label,
            @Field("subquery_type") Subquery.Type type,
            @Field("subquery/node") Query query,
            @Nullable Expression child,
            Comparison.Type comparisonType)
            implements Expression {
        public enum Type {
            SCALAR,
            EXISTS,
            ANY
        }
    }
}
