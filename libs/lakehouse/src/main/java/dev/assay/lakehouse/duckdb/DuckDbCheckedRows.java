package dev.assay.lakehouse.duckdb;

import dev.assay.api.batches.Rejection;
import dev.assay.contracts.model.Column;
import dev.assay.contracts.model.ColumnInput.OnViolation;
import dev.assay.contracts.model.Dataset;
import dev.assay.contracts.model.Privacy;
import dev.assay.lakehouse.engine.CheckedRows;
import dev.assay.lakehouse.engine.Engine.BronzeRows;
import dev.assay.lakehouse.tables.PlannedFiles;
import dev.assay.lakehouse.tables.TableDraft;
import dev.assay.lakehouse.values.Paths;
import dev.assay.lakehouse.values.ValueReader;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Checks the rows in one pass, into a table of the session that spills to disk when it must. */
final class DuckDbCheckedRows implements CheckedRows {
    private static final String MALFORMED_LINE =
            "malformed line: broken quotes, more or fewer cells than the header, or no valid JSON object";
    private static final int EXAMPLE_LENGTH = 60;

    private static final int STRAY_VALUES = 5;

    private final Session session;
    private final BronzeRows bronze;
    private final CheckSql check;
    private final MergeSql merge;

    DuckDbCheckedRows(Session session, Dataset dataset, BronzeRows bronze) {
        this.session = session;
        this.bronze = bronze;
        this.check = new CheckSql(dataset);
        this.merge = new MergeSql(dataset, check);
        ValueSql.defineReaders(
                session, dataset.columns().stream().map(ValueReader::of).toList());
        session.run("CREATE TABLE checked AS " + check.select(bronze));
        session.run(
                "CREATE TABLE rejected AS SELECT _batch_id, _row, _broken, _cells FROM checked WHERE _broken IS NOT NULL");
    }

    @Override
    public long rows() {
        return session.count("SELECT count(*) FROM checked");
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
                    SELECT rule, count(*) AS rows, min({b: _batch_id, r: _row}) AS first
                    FROM (SELECT unnest(_broken) AS rule, _batch_id, _row FROM rejected) GROUP BY rule)
                SELECT rule, rows, _row, left(_cells[([1, %s])[rule + 1]], %s)
                FROM tally JOIN rejected ON _batch_id = first.b AND _row = first.r
                ORDER BY rows DESC, rule
                """.formatted(Sql.join(check.rules(), rule -> rule.columnIndex() + 1 + ""), EXAMPLE_LENGTH),
                this::brokenRule);
    }

    private BrokenRule brokenRule(ResultSet row) throws SQLException {
        int number = row.getInt(1);
        if (number == CheckSql.MALFORMED) {
            return new BrokenRule(
                    new Rejection(null, MALFORMED_LINE, row.getLong(2), row.getLong(3), null, List.of()), false);
        }
        CheckSql.NumberedRule numbered = check.rules().get(number - 1);
        RuleSql.Rule rule = numbered.rule();
        Column column = check.column(numbered.columnIndex());
        String example = isPersonal(column) ? null : row.getString(4);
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
                blocks(column) || blocks(rule.column()));
    }

    private List<String> strayValues(CheckSql.NumberedRule rule) {
        return session.list(
                """
                SELECT left(_cells[%s], %s) AS value FROM rejected WHERE list_contains(_broken, %s)
                GROUP BY value ORDER BY count(*) DESC, value LIMIT %s
                """.formatted(rule.columnIndex() + 1, EXAMPLE_LENGTH, rule.number(), STRAY_VALUES),
                row -> row.getString(1));
    }

    private static boolean isPersonal(Column column) {
        return !column.privacy().equals(Privacy.NONE)
                || Paths.parts(column).stream().anyMatch(DuckDbCheckedRows::isPersonal);
    }

    private static boolean blocks(Column column) {
        return column.input().onViolation() == OnViolation.BLOCK;
    }

    @Override
    public void stageRejected(TableDraft quarantine) {
        List<String> reasons = new ArrayList<>(List.of(MALFORMED_LINE));
        check.rules()
                .forEach(each ->
                        reasons.add(each.rule().path() + ": " + each.rule().reason()));
        stage(quarantine, """
                (SELECT %s, _batch_id, _row, list_transform(_broken, lambda n: ([%s])[n + 1]) AS _reasons,
                        _cells[-2] AS _source, _cells[-1] AS _raw
                 FROM rejected)
                """.formatted(
                        check.eachColumn(i -> "_cells[" + (i + 1) + "] AS "
                                + Sql.name(check.column(i).name())),
                        Sql.texts(reasons)));
    }

    @Override
    public void stageRejectedOfOtherBatches(TableDraft quarantine) {
        stage(
                quarantine,
                ParquetSql.scan(quarantine.baseFiles()) + " WHERE _batch_id NOT IN ("
                        + Sql.join(bronze.batchIds(), String::valueOf) + ")");
    }

    @Override
    public Merged stageMerge(TableDraft silver, Optional<BronzeRows> later) {
        PlannedFiles stored = silver.baseFiles();
        long good = rows() - rejectedRows();
        if (!merge.keyed() || stored.data().isEmpty()) {
            long winners = stageWhole(silver);
            return new Merged(winners, 0, 0, good - winners, 0);
        }
        long winners = findWinners();
        // DuckDB misjudges the size of a scan with deletes, and would build its hash table from all of silver.
        session.run("SET disabled_optimizers = 'join_order,build_side_probe_side'");
        later.map(rows -> merge.outOfTurn(stored, check.select(rows)))
                .orElseGet(() -> merge.inTurn(stored))
                .forEach(session::run);
        Merged merged = session.list(
                        """
                        SELECT count(*), count(*) FILTER (outcome = 'updated'), count(*) FILTER (outcome = 'unchanged'),
                               count(*) FILTER (outcome = 'superseded'), count(*) FILTER (rewritten)
                        FROM matched
                        """,
                        row -> new Merged(
                                winners - row.getLong(1),
                                row.getLong(2),
                                row.getLong(3),
                                good - winners + row.getLong(4),
                                row.getLong(5)))
                .get(0);
        stage(silver, merge.asSilver("written"));
        silver.stagePositionDeletes(folder ->
                session.run(ParquetSql.writePositionDeletes("(FROM matched WHERE rewritten)", stored, folder)));
        return merged;
    }

    @Override
    public long stageWhole(TableDraft silver) {
        long winners = findWinners();
        stage(silver, merge.asSilver("winners"));
        return winners;
    }

    private long findWinners() {
        merge.winners().forEach(session::run);
        return rows() - rejectedRows() - (merge.keyed() ? session.count("SELECT count(*) FROM losers") : 0);
    }

    private void stage(TableDraft draft, String relation) {
        draft.stageRows(folder -> session.run(ParquetSql.write(relation, draft.schema(), folder)));
    }

    @Override
    public void close() {
        session.close();
    }
}
