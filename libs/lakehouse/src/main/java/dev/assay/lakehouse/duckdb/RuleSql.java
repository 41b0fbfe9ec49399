package dev.assay.lakehouse.duckdb;

import dev.assay.contracts.model.Column;
import dev.assay.contracts.model.ColumnType;
import dev.assay.contracts.model.ColumnType.Scalar;
import dev.assay.contracts.model.Constraints;
import dev.assay.contracts.model.Constraints.Bound;
import dev.assay.contracts.model.Literals;
import dev.assay.lakehouse.values.Paths;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/** Compiles one column's rules, and those of its parts, to conditions that are true where a row breaks them. */
final class RuleSql {
    private static final int LISTED_VALUES = 8;
    private static final String OUTSIDE_ENUM = "not one of ";
    private static final String MISSING = "required, but missing";

    private final List<Rule> rules = new ArrayList<>();
    private final String mistyped;

    /** @param column the part of the column that the rule is about, with {@code path} as its name */
    record Rule(Column column, String path, String reason, String broken) {
        boolean isEnum() {
            return reason.startsWith(OUTSIDE_ENUM);
        }
    }

    private RuleSql(String mistyped) {
        this.mistyped = mistyped;
    }

    /**
     * @param text the column's text, as from {@link ValueSql#text}
     * @param value its value, as from {@link ValueSql#value}
     */
    static List<Rule> of(Column column, boolean required, String text, String value) {
        boolean nested = ValueSql.isNested(column.type());
        RuleSql compiler = new RuleSql(value + ".mistyped");
        String missing = ValueSql.isMissing(column, text);
        if (column.type() != Scalar.TEXT) {
            // CASE, so that the text is looked at again only in the few rows that have no value.
            String unreadable = "CASE WHEN %s IS NULL THEN NOT (%s) ELSE %s END"
                    .formatted(value, missing, nested ? compiler.isMistyped(column.name()) : "false");
            compiler.add(column, column.name(), notOfType(column), unreadable);
        }
        if (required) {
            String jsonNull = nested ? value + ".value IS NULL AND NOT " + compiler.isMistyped(column.name()) : "false";
            compiler.add(
                    column,
                    column.name(),
                    MISSING,
                    "CASE WHEN %s IS NULL THEN %s ELSE %s END".formatted(value, missing, jsonNull));
        }
        compiler.addRules(column, column.name(), nested ? value + ".value" : value, UnaryOperator.identity());
        return compiler.rules;
    }

    /** @param anywhere turns a condition on one value of this part into one on the row */
    private void addRules(Column column, String path, String value, UnaryOperator<String> anywhere) {
        for (Check check : checks(column, value)) {
            add(column, path, check.reason(), anywhere.apply(check.broken()));
        }
        if (column.type() instanceof ColumnType.Struct struct) {
            for (Column field : struct.fields()) {
                addPart(
                        field,
                        Paths.field(path, field),
                        "struct_extract(" + value + ", " + Sql.text(field.name()) + ")",
                        broken -> anywhere.apply("(" + value + " IS NOT NULL AND " + broken + ")"));
            }
        } else if (column.type() instanceof ColumnType.ListOf list) {
            addEach(list.item(), Paths.item(path), value, anywhere);
        } else if (column.type() instanceof ColumnType.MapOf map) {
            addEach(map.key(), Paths.key(path), "map_keys(" + value + ")", anywhere);
            addEach(map.value(), Paths.value(path), "map_values(" + value + ")", anywhere);
        }
    }

    private void addEach(Column part, String path, String list, UnaryOperator<String> anywhere) {
        // A deeper part has a longer path, so nested lambdas never share a name.
        String each = "x" + path.length();
        addPart(
                part,
                path,
                each,
                broken -> anywhere.apply("len(list_filter(%s, lambda %s: %s)) > 0".formatted(list, each, broken)));
    }

    private void addPart(Column part, String path, String value, UnaryOperator<String> anywhere) {
        add(part, path, notOfType(part), isMistyped(path));
        if (part.required()) {
            add(part, path, MISSING, anywhere.apply(value + " IS NULL") + " AND NOT " + isMistyped(path));
        }
        addRules(part, path, value, anywhere);
    }

    private void add(Column column, String path, String reason, String broken) {
        rules.add(new Rule(column, path, reason, "(" + broken + ")"));
    }

    private String isMistyped(String path) {
        return "list_contains(" + mistyped + ", " + Sql.text(path) + ")";
    }

    private record Check(String reason, String broken) {}

    private static List<Check> checks(Column column, String value) {
        Constraints constraints = column.constraints();
        String asText = "CAST(" + value + " AS VARCHAR)";
        List<Check> checks = new ArrayList<>();
        List<String> allowed = constraints.allowedValues();
        if (!allowed.isEmpty()) {
            checks.add(new Check(
                    OUTSIDE_ENUM + listed(allowed),
                    value + " NOT IN (" + Sql.join(allowed, each -> ValueSql.literal(column, each)) + ")"));
        }
        if (constraints.pattern() != null) {
            checks.add(new Check("does not match " + constraints.pattern(), lacks(asText, constraints.pattern())));
        }
        if (constraints.format() != null) {
            checks.add(new Check(
                    "not in the format " + constraints.format().label(),
                    lacks(asText, constraints.format().pattern())));
        }
        if (constraints.minimum() != null) {
            checks.add(bound(column, value, constraints.minimum(), true));
        }
        if (constraints.maximum() != null) {
            checks.add(bound(column, value, constraints.maximum(), false));
        }
        if (constraints.multipleOf() != null) {
            String step = constraints.multipleOf().toPlainString();
            checks.add(new Check("not a multiple of " + step, notMultiple(column, value, step)));
        }
        String length = (column.type() instanceof ColumnType.MapOf ? "cardinality(" : "length(")
                + (ValueSql.isNested(column.type()) ? value : asText) + ")";
        if (constraints.minLength() != null) {
            checks.add(new Check("shorter than " + constraints.minLength(), length + " < " + constraints.minLength()));
        }
        if (constraints.maxLength() != null) {
            checks.add(new Check("longer than " + constraints.maxLength(), length + " > " + constraints.maxLength()));
        }
        if (constraints.uniqueItems() && column.type() instanceof ColumnType.ListOf) {
            checks.add(new Check("has an item twice", "list_unique(%s) < list_count(%s)".formatted(value, value)));
        }
        return checks;
    }

    private static Check bound(Column column, String value, Bound bound, boolean lower) {
        String reason = (bound.exclusive()
                        ? lower ? "not above " : "not below "
                        : lower ? "below the minimum of " : "above the maximum of ")
                + bound.value();
        String beyond = (lower ? " <" : " >") + (bound.exclusive() ? "= " : " ");
        if (column.type() == Scalar.DOUBLE) {
            return new Check(reason, value + beyond + "CAST(" + Sql.text(bound.value()) + " AS DOUBLE)");
        }
        if (column.type() != Scalar.INTEGER && !(column.type() instanceof ColumnType.Decimal)) {
            return new Check(reason, value + beyond + ValueSql.literal(column, bound.value()));
        }
        // A bound need not fit the column's type. Moved to the next value that does, it rejects the same rows.
        int scale = column.type() instanceof ColumnType.Decimal decimal ? decimal.scale() : 0;
        BigDecimal limit = new BigDecimal(bound.value())
                .setScale(scale, lower != bound.exclusive() ? RoundingMode.CEILING : RoundingMode.FLOOR);
        if (Literals.canonical(column.type(), limit.toPlainString(), null).isEmpty()) {
            return new Check(reason, lower == (limit.signum() > 0) ? value + " IS NOT NULL" : "false");
        }
        return new Check(reason, value + beyond + ValueSql.literal(column, limit.toPlainString()));
    }

    private static String notMultiple(Column column, String value, String step) {
        if (column.type() != Scalar.DOUBLE) {
            return value + " % " + step + " <> 0";
        }
        // In binary, 0.3 is no multiple of 0.1; as the decimal that was typed, it is.
        return "TRY_CAST(CAST(" + value + " AS VARCHAR) AS DECIMAL(38,18)) % " + step + " <> 0";
    }

    private static String lacks(String text, String pattern) {
        return "NOT regexp_matches(" + text + ", " + Sql.text(pattern) + ")";
    }

    private static String notOfType(Column column) {
        if (column.type() == Scalar.TEXT || column.type() == Scalar.JSON) {
            return column.type() == Scalar.TEXT ? "not text" : "not JSON";
        }
        String label = column.type().label();
        String format = column.input().format();
        return "not " + ("aeiou".indexOf(label.charAt(0)) >= 0 ? "an " : "a ") + label
                + (format == null ? "" : " written as " + format);
    }

    private static String listed(List<String> values) {
        return values.size() <= LISTED_VALUES
                ? String.join(", ", values)
                : String.join(", ", values.subList(0, LISTED_VALUES)) + " and " + (values.size() - LISTED_VALUES)
                        + " more";
    }

    /** For a value that has its type already, as in a model's result. */
    static List<Rule> ofTyped(Column column, String value) {
        RuleSql compiler = new RuleSql("[]::VARCHAR[]");
        if (column.required()) {
            compiler.add(column, column.name(), MISSING, value + " IS NULL");
        }
        compiler.addRules(column, column.name(), value, UnaryOperator.identity());
        return compiler.rules;
    }
}
