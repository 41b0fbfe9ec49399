package dev.assay.quality;

import dev.assay.api.checks.Check;
import dev.assay.contracts.model.Column;
import dev.assay.contracts.model.Dataset;
import dev.assay.contracts.model.QualityRule.Kind;
import dev.assay.core.AssayException;
import dev.assay.core.ColumnNames;
import dev.assay.core.ErrorCode;
import dev.assay.core.Suggestions;
import dev.assay.engine.Gauges;
import dev.assay.tables.PlannedFiles;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Runs a rule that is one of the standards' five metrics. */
record MetricRule(TableRule rule, Dataset dataset) {
    private static final MathContext SHOWN = new MathContext(6);

    /** @param news present if no other row can be among those that the rule counts */
    Check run(Gauges gauges, PlannedFiles rows, Optional<Unjudged> news) {
        Gauges.Tally tally = news.map(part ->
                        new Gauges.Tally(gauges.count(metric(), part.rows()).found(), part.tableRows()))
                .orElseGet(() -> gauges.count(metric(), rows));
        String unit = rule.path().size() > 1 ? "values" : "rows";
        if (!rule.threshold().percent()) {
            String among = String.format(Locale.ROOT, "of %,d %s", tally.among(), unit);
            return rule.judge(BigDecimal.valueOf(tally.found()), rule.rule().kind() == Kind.ROW_COUNT ? null : among);
        }
        BigDecimal percent = BigDecimal.valueOf(tally.found())
                .movePointRight(2)
                .divide(BigDecimal.valueOf(Math.max(tally.among(), 1)), MathContext.DECIMAL128);
        return rule.check(
                rule.holds(percent),
                new BigDecimal(percent.round(SHOWN).stripTrailingZeros().toPlainString()),
                String.format(Locale.ROOT, "%,d of %,d %s", tally.found(), tally.among(), unit));
    }

    /** Refuses a rule that does not say what to count. */
    Gauges.Metric metric() {
        Kind kind = rule.rule().kind();
        if (kind == Kind.ROW_COUNT) {
            if (rule.threshold().percent()) {
                throw invalid("rowCount has no percent. To limit a change, compare {object} with {previous} in SQL.");
            }
            return new Gauges.Metric(rule.rule(), List.of());
        }
        List<Column> named = rule.rule().arguments().stream()
                .filter(argument -> argument.name().equals(DeclaredRules.PROPERTIES))
                .flatMap(argument -> argument.values().stream())
                .map(this::column)
                .toList();
        if (named.isEmpty() && !rule.path().isEmpty()) {
            return new Gauges.Metric(rule.rule(), List.of(rule.path()));
        }
        if (named.isEmpty() && kind != Kind.DUPLICATE_VALUES) {
            throw invalid(kind.key() + " needs a column. Put it on one, or list them under arguments.properties.");
        }
        return new Gauges.Metric(
                rule.rule(),
                (named.isEmpty() ? dataset.columns() : named)
                        .stream().map(List::of).toList());
    }

    private Column column(String name) {
        return dataset.columns().stream()
                .filter(column -> ColumnNames.matchKey(column.name()).equals(ColumnNames.matchKey(name)))
                .findFirst()
                .orElseThrow(() -> invalid(name + " is not a column here."
                        + Suggestions.didYouMean(
                                name,
                                dataset.columns().stream().map(Column::name).toList())));
    }

    private static AssayException invalid(String message) {
        return new AssayException(ErrorCode.CONTRACT_INVALID, message);
    }
}
