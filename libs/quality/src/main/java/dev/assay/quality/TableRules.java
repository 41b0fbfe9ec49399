package dev.assay.quality;

import dev.assay.api.checks.Acceptance;
import dev.assay.api.checks.Check;
import dev.assay.contracts.model.Column;
import dev.assay.contracts.model.Contract;
import dev.assay.contracts.model.Dataset;
import dev.assay.contracts.model.LoadSettings;
import dev.assay.contracts.model.QualityRule;
import dev.assay.core.AssayException;
import dev.assay.core.Cancellation;
import dev.assay.core.Layer;
import dev.assay.core.TableName;
import dev.assay.engine.Engine;
import dev.assay.engine.Gauges;
import dev.assay.tables.PlannedFiles;
import dev.assay.tables.TableTransaction;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The gates of one table: the rules of its contract that are run on the whole of it, before it is published. */
public final class TableRules {
    private final TableName table;
    private final Dataset dataset;
    private final List<TableRule> rules;
    /** Those whose values nothing has checked on their way in. */
    private final List<Column> unchecked;

    private final boolean ofModel;
    private final Optional<PlannedFiles> batch;

    /** Stands for the checks of columns' values among the names of rules, none of which has a star. */
    private static final String VALUES = "*";

    private static final String OF_VALUES = ".values";

    /** A rule that could not run on any rows. */
    public record Defect(TableRule rule, String cause) {}

    private TableRules(
            TableName table, Dataset dataset, List<TableRule> rules, boolean ofModel, Optional<PlannedFiles> batch) {
        this.table = table;
        this.dataset = dataset;
        this.rules = rules;
        this.unchecked = ofModel ? dataset.columns() : List.of();
        this.ofModel = ofModel;
        this.batch = batch;
    }

    public static TableRules ofDataset(TableName silver, Dataset dataset) {
        boolean keyIsKeptUnique = dataset.load().mode() != LoadSettings.Mode.APPEND;
        return new TableRules(silver, dataset, DeclaredRules.of(dataset, keyIsKeptUnique), false, Optional.empty());
    }

    public static TableRules ofDataset(Contract contract, Dataset dataset) {
        return ofDataset(
                TableName.versioned(
                        Layer.SILVER, dataset.name(), contract.version().major()),
                dataset);
    }

    /** A model has no quarantine, so its key and the rules about single values are gates too. */
    public static TableRules ofModel(TableName table, Dataset contract) {
        return new TableRules(table, contract, DeclaredRules.of(contract, false), true, Optional.empty());
    }

    /** For a version that brings no new batch. A rule such as "the table grows" would fail every repair. */
    public TableRules forRebuild() {
        return only(rule -> !QueryRule.judgesAChange(rule));
    }

    public TableRules only(Predicate<TableRule> wanted) {
        return new TableRules(table, dataset, rules.stream().filter(wanted).toList(), ofModel, batch);
    }

    public boolean readTheBatch() {
        return rules.stream().anyMatch(rule -> QueryRule.uses(rule, "batch"));
    }

    /** @param rows what {@code {batch}} stands for */
    public TableRules withBatch(PlannedFiles rows) {
        return new TableRules(table, dataset, rules, ofModel, Optional.of(rows));
    }

    /** Why these checks keep a table from being published, if they do. */
    public static Optional<String> blocking(List<Check> checks) {
        return Optional.of(checks.stream()
                        .filter(Check::blocks)
                        .map(Check::summary)
                        .collect(Collectors.joining("; ")))
                .filter(text -> !text.isEmpty());
    }

    public List<TableRule> rules() {
        return rules;
    }

    /** Judges the transaction as it would be if published. Without rules it reads nothing, not even a manifest. */
    public List<Check> run(
            Engine engine,
            TableTransaction transaction,
            Function<TableName, PlannedFiles> others,
            @Nullable Acceptance accept,
            Cancellation cancellation) {
        return rules.isEmpty() && unchecked.isEmpty()
                ? List.of()
                : run(engine, Candidate.of(transaction, others, List.of()), Optional.empty(), accept, cancellation);
    }

    /** The rules about single rows that these checks found no row to break. */
    public List<String> kept(List<Check> checks) {
        Set<String> atZero = checks.stream()
                .filter(check -> check.value() != null && check.value().signum() == 0)
                .map(Check::name)
                .collect(Collectors.toSet());
        return Stream.concat(
                        Stream.of(VALUES)
                                .filter(all -> checks.stream()
                                        .noneMatch(check -> check.name().endsWith(OF_VALUES))),
                        rules.stream()
                                .filter(TableRule::isAboutSingleRows)
                                .map(TableRule::name)
                                .filter(atZero::contains))
                .toList();
    }

    /** Gives the verdicts of the whole table, from the new rows alone where the others are known to pass. */
    public List<Check> run(
            Engine engine,
            Candidate candidate,
            Optional<Unjudged> news,
            @Nullable Acceptance accept,
            Cancellation cancellation) {
        Gauges gauges = engine.gauges(cancellation);
        List<Check> checks = new ArrayList<>();
        Function<String, Optional<Unjudged>> enough =
                rule -> news.filter(rows -> rows.kept().contains(rule));
        gauges.brokenValues(unchecked, enough.apply(VALUES).map(Unjudged::rows).orElse(candidate.rows()))
                .forEach(broken -> checks.add(failed(broken)));
        for (TableRule rule : rules) {
            checks.add(orElse(
                    () -> isQuery(rule)
                            ? new QueryRule(rule, table, gauges, batch).run(candidate)
                            : new MetricRule(rule, dataset).run(gauges, candidate.rows(), enough.apply(rule.name())),
                    cause -> rule.check(false, null, cause)));
        }
        return checks.stream().map(check -> check.under(accept)).toList();
    }

    /** The tables that the SQL rules read besides their own. SQL that does not parse is left to {@link #defects}. */
    public List<TableName> otherTables(Engine engine) {
        return rules.stream()
                .flatMap(rule -> others(rule, engine).stream())
                .distinct()
                .sorted()
                .toList();
    }

    public List<String> namesOfRulesOnOtherTables(Engine engine) {
        return rules.stream()
                .filter(rule -> !others(rule, engine).isEmpty())
                .map(TableRule::name)
                .toList();
    }

    private List<TableName> others(TableRule rule, Engine engine) {
        return isQuery(rule)
                ? orElse(
                        new QueryRule(rule, table, engine.gauges(new Cancellation()), batch)::others,
                        cause -> List.<TableName>of())
                : List.of();
    }

    /** Tries each rule on tables that need have no rows. */
    public List<Defect> defects(Engine engine, Candidate shapes) {
        Gauges gauges = engine.gauges(new Cancellation());
        List<Defect> defects = new ArrayList<>();
        for (TableRule rule : rules) {
            TableRules.<Optional<String>>orElse(
                            () -> {
                                if (isQuery(rule)) {
                                    new QueryRule(
                                                    rule,
                                                    table,
                                                    gauges,
                                                    ofModel ? Optional.empty() : Optional.of(shapes.rows()))
                                            .bind(shapes);
                                } else {
                                    new MetricRule(rule, dataset).metric();
                                }
                                return Optional.empty();
                            },
                            Optional::of)
                    .ifPresent(cause -> defects.add(new Defect(rule, cause)));
        }
        return defects;
    }

    private static Check failed(Gauges.BrokenValues broken) {
        return new Check(
                DeclaredRules.typable(broken.column() + OF_VALUES),
                Check.Severity.ERROR,
                Check.Status.FAILED,
                BigDecimal.valueOf(broken.rows()),
                "0",
                "rows: " + String.join(", ", broken.reasons()),
                null);
    }

    private static boolean isQuery(TableRule rule) {
        return rule.rule().kind() == QualityRule.Kind.SQL;
    }

    /** A fault of the rule is an answer. A fault of the engine is not, or a full disk would block a batch for good. */
    private static <T> T orElse(Supplier<T> work, Function<String, T> onFault) {
        try {
            return work.get();
        } catch (AssayException e) {
            return onFault.apply(
                    e.usersFault().replace(QueryRule.PREVIOUS, "{previous}").replace(QueryRule.BATCH, "{batch}"));
        }
    }
}
