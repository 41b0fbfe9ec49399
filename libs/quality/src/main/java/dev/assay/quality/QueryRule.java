package dev.assay.quality;

import dev.assay.api.checks.Check;
import dev.assay.contracts.model.Column;
import dev.assay.contracts.model.ColumnType;
import dev.assay.contracts.model.QualityRule;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.core.TableName;
import dev.assay.engine.Gauges;
import dev.assay.engine.Scope;
import dev.assay.sql.guard.ParsedSelect;
import dev.assay.tables.Descriptions;
import dev.assay.tables.PlannedFiles;
import java.math.BigDecimal;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Runs a rule that is a user's SQL.
 *
 * @param batch the good rows of the batch that is being judged, if one is
 */
record QueryRule(TableRule rule, TableName table, Gauges gauges, Optional<PlannedFiles> batch) {
    static final String PREVIOUS = "assay_previous";
    static final String BATCH = "assay_batch";

    /** Authors put a placeholder in double quotes, in case the name needs them. */
    private static final Pattern PLACEHOLDER = Pattern.compile("(\"?)\\$?\\{(object|property|previous|batch)}\\1");

    /** Whether the rule is about what a new batch changes, and not about the table as it is. */
    static boolean judgesAChange(TableRule rule) {
        return uses(rule, "previous") || uses(rule, "batch");
    }

    static boolean uses(TableRule rule, String placeholder) {
        return rule.rule().kind() == QualityRule.Kind.SQL
                && PLACEHOLDER
                        .matcher(Objects.requireNonNull(rule.rule().body()))
                        .results()
                        .anyMatch(found -> found.group(2).equals(placeholder));
    }

    /** The tables that it reads besides its own. */
    List<TableName> others() {
        return names().stream()
                .filter(name -> !isOwn(name) && !name.equals(previous()) && !name.equals(batchName()))
                .toList();
    }

    void bind(Candidate candidate) {
        gauges.bind(sql(), scope(names(), candidate, candidate.rows()));
    }

    Check run(Candidate candidate) {
        List<TableName> names = names();
        boolean ofBatch = names.contains(batchName());
        if (ofBatch && batch.isEmpty()) {
            return nothingToCompare("no batch has come");
        }
        boolean compares = names.contains(previous());
        if (compares && candidate.previous().isEmpty()) {
            return nothingToCompare("no version has been published");
        }
        PlannedFiles previous = candidate.previous().orElse(candidate.rows());
        Scope scope = scope(names, candidate, previous);
        if (compares
                && !Descriptions.sameColumns(previous.schema(), candidate.rows().schema())) {
            try {
                gauges.bind(sql(), scope);
            } catch (ParsedSelect.Refusal e) {
                bind(candidate);
                return nothingToCompare("the last version lacks the rule's columns");
            }
        }
        Optional<BigDecimal> value = gauges.query(sql(), scope);
        if (value.isPresent()) {
            return rule.judge(value.get(), null);
        }
        if (ofBatch && batch.orElseThrow().data().isEmpty()) {
            return nothingToCompare("the batch has no rows");
        }
        return compares && previous.data().isEmpty()
                ? nothingToCompare("the last version has no rows")
                : rule.check(false, null, "The SQL gives NULL or no finite number. Say with coalesce what that means.");
    }

    private Check nothingToCompare(String why) {
        return rule.check(true, null, "nothing to compare: " + why);
    }

    private List<TableName> names() {
        List<TableName> names = gauges.tablesOf(sql(), table.layer());
        for (TableName name : names) {
            if (!table.layer().mayRead(name.layer())) {
                throw new AssayException(
                        ErrorCode.SQL_NOT_ALLOWED,
                        "A rule in " + table.layer().label() + " may not read " + name + ".");
            }
        }
        return names;
    }

    private Scope scope(List<TableName> names, Candidate candidate, PlannedFiles previous) {
        return Scope.reaching(names, candidate.views(), name -> {
                    if (isOwn(name)) {
                        return candidate.rows();
                    }
                    if (name.equals(batchName())) {
                        return batch.orElseThrow(() -> new AssayException(
                                ErrorCode.SQL_INVALID,
                                "A model has no batches, so {batch} means nothing here. Use {object}."));
                    }
                    return name.equals(previous())
                            ? previous
                            : candidate.others().apply(name);
                })
                .at(table.layer());
    }

    /** By any of its names the table is the candidate: the published one would pass for it without a word. */
    private boolean isOwn(TableName name) {
        return name.equals(table)
                || (name.layer() == table.layer() && name.name().equals(table.stem()));
    }

    private TableName previous() {
        return new TableName(table.layer(), PREVIOUS);
    }

    private TableName batchName() {
        return new TableName(table.layer(), BATCH);
    }

    private String sql() {
        return PLACEHOLDER
                .matcher(Objects.requireNonNull(rule.rule().body()))
                .replaceAll(found -> Matcher.quoteReplacement(
                        switch (found.group(2)) {
                            case "object" -> table.layer().label() + "." + quoted(table.name());
                            case "previous" -> previous().toString();
                            case "batch" -> batchName().toString();
                            default -> property();
                        }));
    }

    private String property() {
        List<Column> path = rule.path();
        if (path.isEmpty() || !path.stream().limit(path.size() - 1L).allMatch(QueryRule::isStruct)) {
            throw new AssayException(
                    ErrorCode.SQL_INVALID,
                    "{property} stands for a column or a field of an object, and this rule is on neither."
                            + " Write the column's name.");
        }
        return path.stream().map(column -> quoted(column.name())).collect(Collectors.joining("."));
    }

    private static boolean isStruct(Column column) {
        return column.type() instanceof ColumnType.Struct;
    }

    static String quoted(String name) {
        return '"' + name.replace("\"", "\"\"") + '"';
    }
}
