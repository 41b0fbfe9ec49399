package dev.assay.engine.duckdb;

import dev.assay.contracts.model.Column;
import dev.assay.contracts.model.ColumnType;
import dev.assay.contracts.model.ColumnType.Scalar;
import dev.assay.contracts.model.Constraints.Bound;
import dev.assay.contracts.model.Dataset;
import dev.assay.contracts.model.Literals;
import dev.assay.formats.values.Fault;
import dev.assay.formats.values.Paths;
import dev.assay.formats.values.Reasons;
import dev.assay.formats.values.ValueRule;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Compiles one column's rules, and those of its parts, to conditions that are true where a row breaks them. */
final class RuleSql {
    private final List<Rule> rules = new ArrayList<>();
    private final String mistyped;
    private final String faults;
    private final @Nullable Character decimalSeparator;

    /**
     * @param column the part of the column that the rule is about, with {@code path} as its name
     * @param broken {@code false} for a {@link Fault} other than the first, which is found through the first
     * @param fault in a row that breaks it, how many rules further on its reason is
     */
    record Rule(Column column, String path, String reason, String broken, String fault) {
        Rule(Column column, String path, String reason, String broken) {
            this(column, path, reason, broken, "0");
        }

        boolean isEnum() {
            return reason.startsWith(Reasons.OUTSIDE_ENUM);
        }

        boolean isTested() {
            return !broken.equals("false");
        }

        Rule unless(String condition) {
            return isTested()
                    ? new Rule(column, path, reason, "(" + broken + " AND NOT " + condition + ")", fault)
                    : this;
        }
    }

    private RuleSql(String mistyped, String faults, @Nullable Character decimalSeparator) {
        this.mistyped = mistyped;
        this.faults = faults;
        this.decimalSeparator = decimalSeparator;
    }

    /**
     * @param text the column's text, as from {@link ValueSql#text}
     * @param value its value, as from {@link ValueSql#value}
     * @param fault as from {@link Conventions#fault}
     */
    static List<Rule> of(Dataset dataset, Column column, String text, String value, String fault) {
        boolean nested = ValueSql.isNested(column.type());
        RuleSql compiler = new RuleSql(
                value + ".mistyped", value + ".faults", dataset.read().decimalSeparator());
        String missing = ValueSql.isMissing(column, text);
        if (column.type() != Scalar.TEXT) {
            // CASE, so that the text is looked at again only in the few rows that have no value.
            String unreadable = "(CASE WHEN %s IS NULL THEN NOT (%s) ELSE %s END)"
                    .formatted(value, missing, nested ? compiler.isMistyped(column.name()) : "false");
            compiler.addType(column, column.name(), unreadable, fault);
        }
        // A version that cannot be ordered cannot be merged.
        if (column.required() || column.name().equals(dataset.load().sequenceBy())) {
            String jsonNull = nested ? value + ".value IS NULL AND NOT " + compiler.isMistyped(column.name()) : "false";
            compiler.add(
                    column,
                    column.name(),
                    Reasons.MISSING,
                    "CASE WHEN %s IS NULL THEN %s ELSE %s END".formatted(value, missing, jsonNull));
        }
        compiler.addRules(column, column.name(), nested ? value + ".value" : value, UnaryOperator.identity());
        if (column.type() == Scalar.TEXT) {
            compiler.rules.replaceAll(
                    rule -> rule.isEnum() ? new Rule(column, rule.path(), rule.reason(), rule.broken(), fault) : rule);
        }
        ValueRule.ofRole(dataset, column)
                .forEach(rule -> compiler.add(column, column.name(), rule.reason(), broken(rule, column, value)));
        return compiler.rules;
    }

    private void addType(Column column, String path, String broken, String fault) {
        for (Fault each : Fault.of(column)) {
            String reason = Reasons.of(each, column, decimalSeparator);
            rules.add(
                    each == Fault.NOT_OF_TYPE
                            ? new Rule(column, path, reason, broken, fault)
                            : new Rule(column, path, reason, "false"));
        }
    }

    /** @param anywhere turns a condition on one value of this part into one on the row */
    private void addRules(Column column, String path, String value, UnaryOperator<String> anywhere) {
        for (ValueRule rule : ValueRule.of(column)) {
            add(column, path, rule.reason(), anywhere.apply(broken(rule, column, value)));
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
        addType(part, path, isMistyped(path), "%s[list_position(%s, %s)]".formatted(faults, mistyped, Sql.text(path)));
        if (part.required()) {
            add(part, path, Reasons.MISSING, anywhere.apply(value + " IS NULL") + " AND NOT " + isMistyped(path));
        }
        addRules(part, path, value, anywhere);
    }

    private void add(Column column, String path, String reason, String broken) {
        rules.add(new Rule(column, path, reason, "(" + broken + ")"));
    }

    private String isMistyped(String path) {
        return "list_contains(" + mistyped + ", " + Sql.text(path) + ")";
    }

    private static String broken(ValueRule rule, Column column, String value) {
        String asText = "CAST(" + value + " AS VARCHAR)";
        if (rule instanceof ValueRule.Among among) {
            return value + " NOT IN (" + Sql.join(among.values(), each -> ValueSql.literal(column, each)) + ")";
        }
        if (rule instanceof ValueRule.Matches matches) {
            return lacks(asText, matches.pattern());
        }
        if (rule instanceof ValueRule.Avoids avoids) {
            return "CASE WHEN contains(%s, '+') THEN NOT %s ELSE false END"
                    .formatted(value, "(" + lacks(value, avoids.pattern()) + ")");
        }
        if (rule instanceof ValueRule.Within within) {
            return beyond(column, value, within.bound(), within.lower());
        }
        if (rule instanceof ValueRule.MultipleOf multiple) {
            return notMultiple(column, value, multiple.step().toPlainString());
        }
        if (rule instanceof ValueRule.Length length) {
            return (column.type() instanceof ColumnType.MapOf ? "cardinality(" : "length(")
                    + (ValueSql.isNested(column.type()) ? value : asText)
                    + (length.lower() ? ") < " : ") > ")
                    + length.limit();
        }
        return "list_unique(%s) < list_count(%s)".formatted(value, value);
    }

    private static String beyond(Column column, String value, Bound bound, boolean lower) {
        String beyond = (lower ? " <" : " >") + (bound.exclusive() ? "= " : " ");
        if (column.type() == Scalar.DOUBLE) {
            return value + beyond + "CAST(" + Sql.text(bound.value()) + " AS DOUBLE)";
        }
        if (column.type() != Scalar.INTEGER && !(column.type() instanceof ColumnType.Decimal)) {
            return value + beyond + ValueSql.literal(column, bound.value());
        }
        // A bound need not fit the column's type. Moved to the next value that does, it rejects the same rows.
        int scale = column.type() instanceof ColumnType.Decimal decimal ? decimal.scale() : 0;
        BigDecimal limit = new BigDecimal(bound.value())
                .setScale(scale, lower != bound.exclusive() ? RoundingMode.CEILING : RoundingMode.FLOOR);
        if (Literals.canonical(column.type(), limit.toPlainString(), null).isEmpty()) {
            return lower == (limit.signum() > 0) ? value + " IS NOT NULL" : "false";
        }
        return value + beyond + ValueSql.literal(column, limit.toPlainString());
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

    /** For a value that has its type already, as in a model's result. */
    static List<Rule> ofTyped(Column column, String value) {
        RuleSql compiler = new RuleSql("[]::VARCHAR[]", "[]::INTEGER[]", null);
        if (column.required()) {
            compiler.add(column, column.name(), Reasons.MISSING, value + " IS NULL");
        }
        compiler.addRules(column, column.name(), value, UnaryOperator.identity());
        return compiler.rules.stream().filter(Rule::isTested).toList();
    }
}
