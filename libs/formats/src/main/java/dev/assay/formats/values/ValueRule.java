package dev.assay.formats.values;

import dev.assay.contracts.model.Column;
import dev.assay.contracts.model.ColumnType;
import dev.assay.contracts.model.Constraints;
import dev.assay.contracts.model.Constraints.Bound;
import dev.assay.contracts.model.Dataset;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;

/** One constraint on a value that has its type. Each engine has its own way to test it. */
public sealed interface ValueRule {
    /** What the quarantine says of a value that breaks it. */
    String reason();

    /** In the order of a row's reasons. */
    static List<ValueRule> of(Column column) {
        Constraints constraints = column.constraints();
        List<ValueRule> rules = new ArrayList<>();
        if (!constraints.allowedValues().isEmpty()) {
            rules.add(new Among(constraints.allowedValues()));
        }
        if (constraints.pattern() != null) {
            rules.add(new Matches(constraints.pattern(), "does not match " + constraints.pattern()));
        }
        if (constraints.format() != null) {
            rules.add(new Matches(
                    constraints.format().pattern(),
                    "not in the format " + constraints.format().label()));
        }
        if (constraints.minimum() != null) {
            rules.add(new Within(constraints.minimum(), true));
        }
        if (constraints.maximum() != null) {
            rules.add(new Within(constraints.maximum(), false));
        }
        if (constraints.multipleOf() != null) {
            rules.add(new MultipleOf(constraints.multipleOf()));
        }
        if (constraints.minLength() != null) {
            rules.add(new Length(constraints.minLength(), true));
        }
        if (constraints.maxLength() != null) {
            rules.add(new Length(constraints.maxLength(), false));
        }
        if (constraints.uniqueItems() && column.type() instanceof ColumnType.ListOf) {
            rules.add(new UniqueItems());
        }
        return rules;
    }

    /** What a top-level column is held to beside its own rules. A spreadsheet makes one key of many long ones. */
    static List<ValueRule> ofRole(Dataset dataset, Column column) {
        return column.type() == ColumnType.Scalar.TEXT
                        && (column.unique() || dataset.key().contains(column.name()))
                ? List.of(new Avoids("^[0-9]([.,][0-9]+)?[eE]\\+[0-9]{2}$", Reasons.SHORTENED))
                : List.of();
    }

    record Among(List<String> values) implements ValueRule {
        private static final int LISTED = 8;

        @Override
        public String reason() {
            return Reasons.OUTSIDE_ENUM
                    + (values.size() <= LISTED
                            ? String.join(", ", values)
                            : String.join(", ", values.subList(0, LISTED)) + " and " + (values.size() - LISTED)
                                    + " more");
        }
    }

    /** @param pattern in RE2's syntax, found anywhere in the text */
    record Matches(String pattern, String reason) implements ValueRule {}

    /** @param pattern in RE2's syntax; only a text with a plus can have it */
    record Avoids(String pattern, String reason) implements ValueRule {}

    record Within(Bound bound, boolean lower) implements ValueRule {
        @Override
        public String reason() {
            if (bound.exclusive()) {
                return (lower ? "not above " : "not below ") + bound.value();
            }
            return (lower ? "below the minimum of " : "above the maximum of ") + bound.value();
        }
    }

    record MultipleOf(BigDecimal step) implements ValueRule {
        @Override
        public String reason() {
            return "not a multiple of " + step.toPlainString();
        }
    }

    record Length(int limit, boolean lower) implements ValueRule {
        @Override
        public String reason() {
            return (lower ? "shorter than " : "longer than ") + limit;
        }
    }

    record UniqueItems() implements ValueRule {
        @Override
        public String reason() {
            return "has an item twice";
        }
    }
}
