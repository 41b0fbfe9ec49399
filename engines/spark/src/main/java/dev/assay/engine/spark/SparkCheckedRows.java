package dev.assay.engine.spark;

import dev.assay.api.batches.Rejection;
import dev.assay.contracts.model.Column;
import dev.assay.contracts.model.ColumnInput.OnViolation;
import dev.assay.contracts.model.Dataset;
import dev.assay.contracts.model.TableSettings;
import dev.assay.core.ColumnNames;
import dev.assay.engine.Accepted;
import dev.assay.engine.Arrival;
import dev.assay.engine.CheckedRows;
import dev.assay.engine.Engine.BronzeRows;
import dev.assay.engine.EngineSettings;
import dev.assay.engine.Places;
import dev.assay.engine.Reference;
import dev.assay.engine.SilverTransactions;
import dev.assay.engine.StaleKeys;
import dev.assay.engine.spark.dialect.Sql;
import dev.assay.formats.rows.RowRules;
import dev.assay.formats.values.Reasons;
import dev.assay.tables.PlannedFiles;
import dev.assay.tables.TableTransaction;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Judged rows that the cluster keeps until they are closed. */
final class SparkCheckedRows implements CheckedRows {
    private final Job job;
    private final Values values;
    private final Places places;
    private final Verdicts verdicts;
    private final Verdicts.Tally alone;
    private final List<RowRules.Rule> rules;
    private final String judged;
    private final String rejected;
    private final long rejectedRows;

    SparkCheckedRows(Job job, EngineSettings settings, Dataset dataset, BronzeRows bronze, List<Reference> references) {
        this.job = job;
        this.places = bronze.places();
        this.values = new Values(dataset);
        this.verdicts = new Verdicts(job, settings, dataset);
        this.alone = verdicts.judge(bronze, "", !references.isEmpty());
        this.rules = new ArrayList<>(verdicts.rules());
        this.judged = references.isEmpty()
                ? alone.view()
                : new Orphans(job, settings, values, alone.view()).reject(references, rules.size());
        this.rejected =
                "(SELECT * FROM " + judged + " WHERE _broken IS NOT NULL AND NOT " + Verdicts.IS_DISMISSED + ")";
        this.rejectedRows = references.isEmpty() ? alone.rejected() : job.count(rejected);
        for (Reference reference : references) {
            int index = values.indexOf(reference.columns().get(0));
            rules.add(new RowRules.Rule(
                    index, values.column(index), reference.columns().get(0), reference.reason()));
        }
    }

    @Override
    public long rows() {
        return alone.rows();
    }

    @Override
    public long rejectedRows() {
        return rejectedRows;
    }

    /** Only sealed rows can be erased, and those never come here. */
    @Override
    public long erasedRows() {
        return 0;
    }

    @Override
    public long orphanRows() {
        return rejectedRows - alone.rejected();
    }

    @Override
    public long totalRows() {
        return job.count("(SELECT * FROM " + rejected + " WHERE " + verdicts.isTotal() + ")");
    }

    @Override
    public long keysNotRemoved(PlannedFiles silver) {
        return alone.unreadableKeys() == 0
                ? 0
                : job.count("(SELECT * FROM %s LEFT ANTI JOIN %s USING (%s))"
                        .formatted(keysOf(silver), judged, values.key()));
    }

    @Override
    public long staleKeys(PlannedFiles silver, PlannedFiles quarantine) {
        String held = "(SELECT * FROM " + judged + " LEFT %s JOIN "
                + Scan.of(job, quarantine).with(ColumnNames.BATCH_ID, ColumnNames.ROW) + " USING (_batch_id, _row) %s)";
        return job.rows(new StaleKeys(values.dataset(), places)
                        .sql(
                                held.formatted("SEMI", ""),
                                held.formatted("ANTI", "WHERE _broken IS NULL"),
                                keysOf(silver)))
                .get(0)
                .getLong(0);
    }

    private String keysOf(PlannedFiles silver) {
        Scan scan = Scan.of(job, silver);
        return "(SELECT %s, %s AS _batch_id, %s AS _row FROM %s)"
                .formatted(
                        values.each(i -> scan.column(values.column(i).name()) + " AS v" + i),
                        scan.column(ColumnNames.BATCH_ID),
                        scan.column(ColumnNames.ROW),
                        scan.view());
    }

    @Override
    public void stageGood(TableTransaction transaction, String condition) {
        new Output(job, transaction)
                .rows(
                        "(SELECT * FROM %s WHERE _broken IS NULL AND NOT gone AND %s)".formatted(judged, condition),
                        i -> i < values.width()
                                ? "v" + i
                                : transaction.schema().columns().get(i).name());
    }

    @Override
    public List<String> conventions() {
        return alone.conventions();
    }

    @Override
    public List<BrokenRule> brokenRules() {
        if (rejectedRows == 0) {
            return List.of();
        }
        return job
                .rows("""
                SELECT rule, count(*), min(origin)._row, min(origin).example, coalesce(min(why) <> max(why), false) FROM (
                  SELECT rule, %1$s AS why,
                         struct(_batch_id, _row, coalesce(%1$s, if(rule < 0, NULL, left(_cells[array(0%2$s)[rule + 1]], %3$s))) AS example) AS origin
                  FROM %4$s LATERAL VIEW explode(_broken) AS rule)
                GROUP BY rule, translate(why, '0123456789', '') ORDER BY 2 DESC, rule, min(origin)
                """.formatted(
                                rawReason(),
                                rules.stream().map(rule -> ", " + rule.column()).collect(Collectors.joining()),
                                EXAMPLE_LENGTH,
                                rejected))
                .stream()
                .map(row -> row.getInt(0) == Verdicts.MALFORMED
                        ? BrokenRule.ofLines(row.getString(3), row.getBoolean(4), row.getLong(1), row.getLong(2))
                        : brokenRule(row.getInt(0), row.getLong(1), row.getLong(2), row.getString(3)))
                .toList();
    }

    private String rawReason() {
        return "_cells[" + (values.width() + 2) + "]";
    }

    private BrokenRule brokenRule(int number, long rows, long firstRow, @Nullable String cell) {
        RowRules.Rule rule = rules.get(number);
        // DuckDB keeps no cells of an orphan, and the verdicts must agree.
        boolean total = rule.reason().equals(Reasons.TOTALS);
        String example = number < verdicts.rules().size() && !total ? cell : null;
        Column column = values.column(rule.column());
        boolean ofEnum = example != null
                && rule.reason().startsWith(Reasons.OUTSIDE_ENUM)
                && rule.path().equals(column.name());
        return new BrokenRule(
                new Rejection(
                        rule.path(), rule.reason(), rows, firstRow, example, ofEnum ? strayValues(number) : List.of()),
                !total
                        && Stream.of(column, rule.part())
                                .anyMatch(each -> each.input().onViolation() == OnViolation.BLOCK));
    }

    private List<String> strayValues(int number) {
        return job
                .rows("""
                SELECT left(_cells[%s], %s) AS stray FROM %s WHERE array_contains(_broken, %s)
                GROUP BY stray ORDER BY count(*) DESC, stray NULLS LAST LIMIT %s
                """.formatted(rules.get(number).column(), EXAMPLE_LENGTH, rejected, number, STRAY_VALUES))
                .stream()
                .map(row -> row.getString(0))
                .toList();
    }

    @Override
    public void stageRejected(TableTransaction quarantine) {
        if (rejectedRows > 0) {
            stage(quarantine, withReasons());
        }
    }

    @Override
    public void stageStoredRejects(TableTransaction quarantine, BronzeRows others) {
        stage(quarantine, verdicts.cells(others) + " JOIN " + stored(quarantine) + " USING (_batch_id, _row)");
    }

    @Override
    public void stageChangedRejects(TableTransaction quarantine) {
        String stored = stored(quarantine);
        String unlike = "(SELECT * FROM %s LEFT ANTI JOIN %s USING (_batch_id, _row, _reasons))";
        if (rejectedRows > 0) {
            stage(quarantine, unlike.formatted(withReasons(), stored));
        }
        new Output(job, quarantine)
                .deletes(unlike.formatted(
                        stored + " LEFT SEMI JOIN " + judged + " USING (_batch_id, _row)", withReasons()));
    }

    private String stored(TableTransaction quarantine) {
        return Scan.of(job, quarantine.baseFiles()).with(ColumnNames.BATCH_ID, ColumnNames.ROW, ColumnNames.REASONS);
    }

    private String withReasons() {
        List<String> reasons = Stream.concat(
                        Stream.of(Reasons.MALFORMED_LINE),
                        rules.stream().map(rule -> rule.path() + ": " + rule.reason()))
                .toList();
        return "(SELECT _batch_id, _row, _cells, transform(_broken, n -> coalesce(%s, %s[n + 1])) AS _reasons FROM %s)"
                .formatted(rawReason(), Sql.array(reasons), rejected);
    }

    private void stage(TableTransaction quarantine, String rows) {
        new Output(job, quarantine).rows(rows, index -> {
            String name = quarantine.schema().columns().get(index).name();
            return switch (name) {
                case ColumnNames.BATCH_ID, ColumnNames.ROW, ColumnNames.REASONS -> name;
                case ColumnNames.SOURCE -> "_cells[" + values.width() + "]";
                case ColumnNames.RAW -> "_cells[" + (values.width() + 1) + "]";
                default -> "_cells[" + values.indexOf(name) + "]";
            };
        });
    }

    @Override
    public Merged stageBatch(SilverTransactions transactions, Arrival batch, Accepted accepted) {
        return merge(transactions)
                .batch(batch, accepted, alone.unreadableKeys() == 0)
                .withDismissed(alone.dismissed());
    }

    @Override
    public Merged stageAdmission(SilverTransactions transactions, Accepted accepted) {
        return merge(transactions).admission(accepted).withDismissed(alone.dismissed());
    }

    @Override
    public long stageWhole(SilverTransactions transactions, List<Arrival> batches) {
        return merge(transactions).whole(batches);
    }

    private SparkMerge merge(SilverTransactions transactions) {
        transactions.rows().computedBy(TableSettings.EngineName.SPARK);
        return new SparkMerge(
                job, values, verdicts, judged, places, transactions, rows() - rejectedRows - alone.dismissed());
    }

    @Override
    public void close() {
        job.close();
    }
}
