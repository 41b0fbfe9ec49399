package dev.assay.contracts.model;

import dev.assay.core.Labelled;
import java.math.BigDecimal;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A rule about a table, or about a column as a whole.
 *
 * @param threshold null for a rule in prose or for another engine
 * @param body the query, in which every placeholder reads {@code {object}} or {@code {property}}; or another engine's
 *     implementation
 */
public record QualityRule(
        Kind kind,
        List<Argument> arguments,
        @Nullable Threshold threshold,
        @Nullable String body,
        @Nullable String engine,
        Severity severity,
        Wording wording) {

    public enum Kind {
        NULL_VALUES("nullValues"),
        MISSING_VALUES("missingValues"),
        INVALID_VALUES("invalidValues"),
        DUPLICATE_VALUES("duplicateValues"),
        ROW_COUNT("rowCount"),
        SQL("sql"),
        TEXT("text"),
        CUSTOM("custom");

        private final String key;

        Kind(String key) {
            this.key = key;
        }

        /** Its {@code metric} in ODCS, or its {@code type} if it is no metric. */
        public String key() {
            return key;
        }

        public boolean isMetric() {
            return this != SQL && this != TEXT && this != CUSTOM;
        }
    }

    /** Only an error stops publishing. */
    public enum Severity implements Labelled {
        INFO,
        WARNING,
        ERROR
    }

    /** A range includes both of its ends. */
    public enum Operator {
        EQUAL("mustBe"),
        NOT_EQUAL("mustNotBe"),
        GREATER("mustBeGreaterThan"),
        AT_LEAST("mustBeGreaterOrEqualTo"),
        LESS("mustBeLessThan"),
        AT_MOST("mustBeLessOrEqualTo"),
        BETWEEN("mustBeBetween"),
        NOT_BETWEEN("mustNotBeBetween");

        private final String key;

        Operator(String key) {
            this.key = key;
        }

        public String key() {
            return key;
        }

        public boolean takesRange() {
            return this == BETWEEN || this == NOT_BETWEEN;
        }
    }

    /** @param values two for a range, else one */
    public record Threshold(Operator operator, List<BigDecimal> values, boolean percent) {
        @Override
        public String toString() {
            return operator.key() + " "
                    + values.stream().map(BigDecimal::toPlainString).collect(Collectors.joining(" and "))
                    + (percent ? "%" : "");
        }
    }

    /** The rule as messages name it. */
    public String label() {
        return kind.key() + (engine == null ? "" : " " + engine) + (threshold == null ? "" : " " + threshold);
    }
}
