package dev.assay.contracts.read;

import dev.assay.contracts.document.Section;
import dev.assay.contracts.model.QualityRule;
import dev.assay.contracts.model.QualityRule.Operator;
import dev.assay.contracts.model.QualityRule.Threshold;
import java.math.BigDecimal;
import java.util.stream.Collectors;

/** ODCS leaves the ends out of a range, and the tools that run it take them in. Says where that makes a difference. */
final class RangeEnds {
    private static final BigDecimal ALL = BigDecimal.valueOf(100);

    private RangeEnds() {}

    static Section check(Section element) {
        for (QualityRules.Declared declared : QualityRules.read(element)) {
            Threshold range = declared.rule().threshold();
            if (range == null || !range.operator().takesRange()) {
                continue;
            }
            String ends = range.values().stream()
                    .filter(end -> canBeMet(end, declared.rule().kind(), range.percent()))
                    .map(BigDecimal::toPlainString)
                    .collect(Collectors.joining(" or "));
            String outcome = range.operator() == Operator.BETWEEN
                    ? "passes. To be plain, write two rules, with mustBeGreaterThan or mustBeGreaterOrEqualTo and their opposites."
                    : "fails. To be plain, choose ends that cannot be met, such as 0.5 for a count.";
            if (!ends.isEmpty()) {
                element.findings()
                        .warn(
                                declared.line(),
                                "Assay includes both ends of %s, which ODCS excludes: exactly %s %s"
                                        .formatted(range.operator().key(), ends, outcome));
            }
        }
        return element;
    }

    private static boolean canBeMet(BigDecimal end, QualityRule.Kind kind, boolean percent) {
        return !kind.isMetric() || (end.signum() >= 0 && (percent ? end.compareTo(ALL) <= 0 : end.scale() <= 0));
    }
}
