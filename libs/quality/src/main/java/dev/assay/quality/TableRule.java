package dev.assay.quality;

import dev.assay.api.checks.Check;
import dev.assay.contracts.model.Column;
import dev.assay.contracts.model.QualityRule;
import dev.assay.contracts.model.QualityRule.Threshold;
import dev.assay.core.Labelled;
import java.math.BigDecimal;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A rule that takes a whole table to judge.
 *
 * @param path from the top-level column down to the part that it is declared on; empty if that is the dataset
 */
public record TableRule(String name, QualityRule rule, Threshold threshold, List<Column> path) {

    public Optional<String> column() {
        return path.stream().map(Column::name).findFirst();
    }

    /** Whether it counts rows, each of which passes or fails by itself. */
    boolean isAboutSingleRows() {
        return path.size() <= 1
                && Set.of(
                                QualityRule.Kind.NULL_VALUES,
                                QualityRule.Kind.MISSING_VALUES,
                                QualityRule.Kind.INVALID_VALUES)
                        .contains(rule.kind());
    }

    Check judge(BigDecimal value, @Nullable String detail) {
        return check(holds(value), value, detail);
    }

    Check check(boolean passed, @Nullable BigDecimal value, @Nullable String detail) {
        return new Check(
                name,
                Labelled.find(Check.Severity.class, rule.severity().label()).orElseThrow(),
                passed ? Check.Status.PASSED : Check.Status.FAILED,
                value,
                expected(),
                detail,
                null);
    }

    boolean holds(BigDecimal value) {
        int first = value.compareTo(threshold.values().get(0));
        int last = value.compareTo(threshold.values().get(threshold.values().size() - 1));
        return switch (threshold.operator()) {
            case EQUAL -> first == 0;
            case NOT_EQUAL -> first != 0;
            case GREATER -> first > 0;
            case AT_LEAST -> first >= 0;
            case LESS -> first < 0;
            case AT_MOST -> first <= 0;
            case BETWEEN -> first >= 0 && last <= 0;
            case NOT_BETWEEN -> first < 0 || last > 0;
        };
    }

    private String expected() {
        String words = switch (threshold.operator()) {
            case EQUAL -> "";
            case NOT_EQUAL -> "anything but ";
            case GREATER -> "above ";
            case AT_LEAST -> "at least ";
            case LESS -> "below ";
            case AT_MOST -> "at most ";
            case BETWEEN -> "from ";
            case NOT_BETWEEN -> "outside ";
        };
        List<String> limits = threshold.values().stream()
                .map(limit -> limit.toPlainString() + (threshold.percent() ? "%" : ""))
                .toList();
        return words + String.join(" to ", limits);
    }
}
