package dev.assay.engine.duckdb;

import dev.assay.api.batches.Rejection;
import dev.assay.contracts.model.Column;
import dev.assay.contracts.model.ColumnInput.OnViolation;
import dev.assay.contracts.model.Dataset;
import dev.assay.core.Operation;
import dev.assay.engine.Accepted;
import dev.assay.engine.Arrival;
import dev.assay.engine.CheckedRows;
import dev.assay.engine.Engine.BronzeRows;
import dev.assay.engine.EngineSettings;
import dev.assay.engine.Reference;
import dev.assay.engine.SilverTransactions;
import dev.assay.engine.StaleKeys;
import dev.assay.formats.values.Reasons;
import dev.assay.tables.Layouts;
import dev.assay.tables.PlannedFiles;
import dev.assay.tables.SealedColumns;
import dev.assay.tables.TableTransaction;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Checks the rows in one pass, and keeps the result in memory or in scratch. */
final class DuckDbCheckedRows implements CheckedRows {
    private final Session session;
    private final CheckSql check;
    private final Judging judging;
    private final BronzeRows bronze;
    private final Judging.Judged judged;
    /** The part of the staged silver that has these rows' keys, where the merge has it at hand. */
    private Optional<String> shown = Optional.empty();

    DuckDbCheckedRows(
            EngineSettings settings, Session session, Dataset dataset, BronzeRows bronze, List<Reference> references) {
        this.session = session;
        this.check = new CheckSql(dataset);
        this.judging = new Judging(settings, session, dataset, check);
        this.judged = judging.defineWithOrphans("judged", bronze, references);
        this.bronze = bronze;
        session.run(
                "CREATE TABLE broken AS SELECT _batch_id, _row, _broken, _cells, _broken[1] = %s AS erased FROM judged WHERE _broken IS NOT NULL"
                        .formatted(CheckSql.ERASED));
        session.run("CREATE VIEW rejected AS FROM broken WHERE NOT erased AND _broken[-1] <> " + CheckSql.DISMISSED);
    }

    @Override
    public long rows() {
        return session.count("SELECT count(*) FROM judged");
    }

    @Override
    public long erasedRows() {
        return session.count("SELECT count(*) FROM broken WHERE erased");
    }

    @Override
    public long orphanRows() {
        return judged.orphans();
    }

    @Override
    public long totalRows() {
        return session.count("SELECT count(*) FROM rejected WHERE " + judging.isTotal());
    }

    @Override
    public boolean truncates() {
        return new OperationSql(session, bronze).count(Operation.TRUNCATE) > 0;
    }

    @Override
    public long keysNotRemoved(PlannedFiles silver) {
        return session.count("SELECT count(*) FROM broken WHERE " + judging.keyIsUnreadable()) == 0
                ? 0
                : session.count("SELECT count(*) FROM %s ANTI JOIN judged USING (%s)"
                        .formatted(keysOf(silver), Sql.join(check.dataset().key(), check::valueOf)));
    }

    @Override
    public long staleKeys(PlannedFiles silver, PlannedFiles quarantine) {
        String held = "(FROM judged %s JOIN "
                + ParquetSql.positions(session, quarantine).replace("%", "%%") + " USING (_batch_id, _row) %s)";
        return session.joinsAsWritten()
                .count(staleKeys()
                        .sql(
                                held.formatted("SEMI", ""),
                                held.formatted("ANTI", "WHERE _broken IS NULL"),
                                shown.orElseGet(() -> keysOf(silver))));
    }

    private StaleKeys staleKeys() {
        return new StaleKeys(check.dataset(), bronze.places());
    }

    private String keysOf(PlannedFiles silver) {
        return "(SELECT %s, _batch_id, _row FROM %s)"
                .formatted(
                        Sql.join(
                                staleKeys().columns(),
                                i -> Sql.name(check.column(i).name()) + " AS v" + i),
                        ParquetSql.scan(session, silver));
    }

    @Override
    public void stageGood(TableTransaction transaction, String condition) {
        Staging.rows(
                session,
                transaction,
                "(SELECT %s, _batch_id, _row FROM judged WHERE _broken IS NULL AND NOT gone AND %s)"
                        .formatted(
                                check.eachColumn(i -> "v" + i + " AS "
                                        + Sql.name(check.column(i).name())),
                                condition));
    }

    @Override
    public List<String> conventions() {
        return judged.conventions().remarks();
    }

    @Override
    public long rejectedRows() {
        return session.count("SELECT count(*) FROM rejected");
    }

    @Override
    public List<BrokenRule> brokenRules() {
        return session.list(
                """
                WITH tally AS (
                    SELECT rule, count(*) AS rows, min({b: _batch_id, r: _row}) AS first, min(why) <> max(why) AS varied
                    FROM (SELECT unnest(_broken) AS rule, _batch_id, _row, _cells[-3] AS why FROM rejected)
                    GROUP BY rule, regexp_replace(why, '[0-9]+', '', 'g'))
                SELECT rule, rows, _row, if(rule = %s, _cells[-3], left(_cells[([1, %s])[rule + 1]], %s)), varied
                FROM tally JOIN rejected ON _batch_id = first.b AND _row = first.r
                ORDER BY rows DESC, rule, _batch_id, _row
                """.formatted(
                                CheckSql.MALFORMED,
                                Sql.join(judging.rules(), rule -> rule.columnIndex() + 1 + ""),
                                EXAMPLE_LENGTH),
                this::brokenRule);
    }

    private BrokenRule brokenRule(ResultSet row) throws SQLException {
        int number = row.getInt(1);
        if (number == CheckSql.MALFORMED) {
            return BrokenRule.ofLines(row.getString(4), row.getBoolean(5), row.getLong(2), row.getLong(3));
        }
        CheckSql.NumberedRule numbered = judging.rules().get(number - 1);
        RuleSql.Rule rule = numbered.rule();
        Column column = check.column(numbered.columnIndex());
        boolean total = rule.reason().equals(Reasons.TOTALS);
        // A cell that breaks its rules may have slipped in from any other column.
        String example =
                check.dataset().isPersonal() || SealedColumns.any(bronze.files().schema()) || total
                        ? null
                        : row.getString(4);
        return new BrokenRule(
                new Rejection(
                        rule.path(),
                        rule.reason(),
                        row.getLong(2),
                        row.getLong(3),
                        example,
                        example != null && rule.isEnum() && rule.column().equals(column)
                                ? strayValues(numbered)
                                : List.of()),
                (blocks(column) || blocks(rule.column())) && !total);
    }

    private List<String> strayValues(CheckSql.NumberedRule rule) {
        return session.list(
                """
                SELECT left(_cells[%s], %s) AS value FROM rejected WHERE list_contains(_broken, %s)
                GROUP BY value ORDER BY count(*) DESC, value LIMIT %s
                """.formatted(rule.columnIndex() + 1, EXAMPLE_LENGTH, rule.number(), STRAY_VALUES),
                row -> row.getString(1));
    }

    private static boolean blocks(Column column) {
        return column.input().onViolation() == OnViolation.BLOCK;
    }

    @Override
    public void stageRejected(TableTransaction quarantine) {
        // A dry run keeps only which rows were rejected.
        if (!Layouts.cells(quarantine.schema()).isEmpty()) {
            requireSealed();
        }
        Staging.rows(session, quarantine, asQuarantine());
    }

    @Override
    public void stageStoredRejects(TableTransaction quarantine, BronzeRows others) {
        new ErasureSql(check.dataset(), Unsealing.of(others)).requireSealed();
        judging.open(others);
        Staging.rows(
                session,
                quarantine,
                asQuarantine(
                        check.cells(session, others) + " JOIN " + ParquetSql.positions(session, quarantine.baseFiles())
                                + " USING (_batch_id, _row)",
                        "_reasons"));
    }

    @Override
    public void stageChangedRejects(TableTransaction quarantine) {
        requireSealed();
        String stored = ParquetSql.positions(session, quarantine.baseFiles());
        String unlike = "(FROM %s ANTI JOIN %s USING (_batch_id, _row, _reasons))";
        Staging.rows(session, quarantine, unlike.formatted(asQuarantine(), stored));
        Staging.deletes(
                session,
                quarantine,
                unlike.formatted(stored + " SEMI JOIN judged USING (_batch_id, _row)", asQuarantine()));
    }

    private void requireSealed() {
        new ErasureSql(check.dataset(), Unsealing.of(bronze)).requireSealed();
    }

    private String asQuarantine() {
        List<String> reasons = new ArrayList<>(List.of(Reasons.MALFORMED_LINE));
        judging.rules()
                .forEach(each ->
                        reasons.add(each.rule().path() + ": " + each.rule().reason()));
        // No cells were kept of a row that a later step rejected.
        String rows = judging.addsRules()
                ? check.cells(session, bronze)
                        + " JOIN (SELECT _batch_id, _row, _broken FROM rejected) USING (_batch_id, _row)"
                : "rejected";
        return asQuarantine(
                rows, "list_transform(_broken, lambda n: coalesce(_cells[-3], ([" + Sql.texts(reasons) + "])[n + 1]))");
    }

    private String asQuarantine(String rows, String reasons) {
        return "(SELECT %s, _batch_id, _row, %s AS _reasons, _cells[-2] AS _source, _cells[-1] AS _raw FROM %s)"
                .formatted(
                        check.eachColumn(i -> "_cells[" + (i + 1) + "] AS "
                                + Sql.name(check.column(i).name())),
                        reasons,
                        rows);
    }

    @Override
    public Merged stageBatch(SilverTransactions transactions, Arrival batch, Accepted accepted) {
        DuckDbMerge merge = merge(transactions);
        Merged merged = merge.batch(batch, accepted);
        shown = merge.shown();
        return merged.withDismissed(dismissedRows());
    }

    @Override
    public Merged stageAdmission(SilverTransactions transactions, Accepted accepted) {
        return merge(transactions).admission(accepted).withDismissed(dismissedRows());
    }

    @Override
    public long stageWhole(SilverTransactions transactions, List<Arrival> batches) {
        return merge(transactions).whole(batches);
    }

    private DuckDbMerge merge(SilverTransactions transactions) {
        return new DuckDbMerge(
                session, check, judging, bronze, transactions, rows() - session.count("SELECT count(*) FROM broken"));
    }

    private long dismissedRows() {
        return session.count("SELECT count(*) FROM broken WHERE NOT erased AND _broken[-1] = " + CheckSql.DISMISSED);
    }

    @Override
    public void close() {
        session.close();
    }
}
