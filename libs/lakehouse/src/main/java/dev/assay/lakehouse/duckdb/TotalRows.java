package dev.assay.lakehouse.duckdb;

import dev.assay.contracts.model.Column;
import dev.assay.contracts.model.ColumnType;
import dev.assay.contracts.model.Dataset;
import dev.assay.contracts.model.Literals;
import dev.assay.core.Cancellation;
import dev.assay.lakehouse.engine.Engine.BronzeRows;
import dev.assay.lakehouse.engine.EngineSettings;
import dev.assay.lakehouse.input.TableNotes;
import dev.assay.lakehouse.tables.Layouts;
import dev.assay.lakehouse.values.SourceColumns;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Collectors;

/**
 * The files' last rows that are labelled as totals, or not at all, and equal the sums above them, with their subtotals. They follow from bronze and the
 * contract alone, so a rebuild finds the same, and every engine rejects these.
 */
public record TotalRows(List<Row> rows) {
    /** @param firstRow of its file */
    public record Row(long batchId, long row, long firstRow) {}

    public static TotalRows of(EngineSettings settings, Dataset dataset, BronzeRows bronze, Cancellation cancellation) {
        List<Column> numbers = dataset.columns().stream()
                .filter(column -> Literals.isNumeric(column.masked().type()))
                .toList();
        if (numbers.isEmpty() || bronze.files().data().isEmpty()) {
            return new TotalRows(List.of());
        }
        try (Session session = Session.open(settings, cancellation).unordered()) {
            List<Row> labelled = labelledLast(settings, session, dataset, bronze).stream()
                    .filter(row -> !bronze.places().amends(row.batchId()))
                    .toList();
            return new TotalRows(
                    labelled.isEmpty() ? labelled : summing(settings, session, dataset, numbers, bronze, labelled));
        }
    }

    /** The column under which such a row is rejected. */
    public static Column columnOf(Dataset dataset) {
        return dataset.columns().stream()
                .filter(column -> Literals.isNumeric(column.masked().type()))
                .findFirst()
                .orElseThrow();
    }

    /** True of these rows, in DuckDB's SQL and in Spark's. */
    public String condition() {
        return "concat(CAST(_batch_id AS STRING), ':', CAST(_row AS STRING)) IN ("
                + Sql.join(rows, row -> "'" + row.batchId() + ":" + row.row() + "'") + ")";
    }

    private static List<Row> labelledLast(
            EngineSettings settings, Session session, Dataset dataset, BronzeRows bronze) {
        session.run(
                """
                CREATE TABLE last_rows AS
                SELECT _batch_id, max(_row) AS _row, min(_row) AS first_row FROM %s
                WHERE _raw IS NULL AND _batch_id IN (%s) GROUP BY _batch_id, _source HAVING count(*) > 1
                """.formatted(ParquetSql.scan(session, bronze.files()), Sql.join(bronze.batchIds(), String::valueOf)));
        Unsealing last =
                new Unsealing(bronze.files(), "(_batch_id, _row) IN (SELECT (_batch_id, _row) FROM last_rows)");
        last.prepare(session, settings.keys());
        return session.joinsAsWritten()
                .list(
                        "SELECT _batch_id, _row, l.first_row FROM %s b JOIN last_rows l USING (_batch_id, _row) WHERE %s OR %s"
                                .formatted(last.relation(session), isLabelled(bronze), isVague(dataset, bronze)),
                        TotalRows::row);
    }

    /** True of a bronze row {@code b}. */
    private static String isLabelled(BronzeRows bronze) {
        return "list_bool_or(list_transform([%s]::VARCHAR[], lambda assay_cell: regexp_full_match(assay_cell, %s)))"
                .formatted(
                        Sql.join(Layouts.cells(bronze.files().schema()), cell -> "b." + Sql.name(cell)),
                        Sql.text(TableNotes.TOTAL.pattern()));
    }

    /** True of a bronze row that has nothing but its quantities, and perhaps one cell that is like a label. */
    private static String isVague(Dataset dataset, BronzeRows bronze) {
        List<String> available = Layouts.cells(bronze.files().schema());
        List<Column> labels = dataset.columns().stream()
                .filter(column -> !Literals.isNumeric(column.type())
                        || ProfileSql.isIdentifier(column)
                        || dataset.key().contains(column.name()))
                .toList();
        if (labels.isEmpty()) {
            return "false";
        }
        String filled = "list_filter([%s]::VARCHAR[], lambda assay_cell: trim(assay_cell, ' -') <> '')"
                .formatted(Sql.join(labels, column -> CheckSql.cell(column, available)));
        // A row that an erasure has emptied was somebody's.
        String erased = labels.stream()
                .flatMap(column -> SourceColumns.of(column, available).stream())
                .map(cell -> " OR " + Unsealing.of(bronze).isErased(cell))
                .collect(Collectors.joining());
        return "(len(%1$s) <= 1 AND coalesce(regexp_full_match(%1$s[1], %2$s), true) AND NOT (false%3$s))"
                .formatted(filled, Sql.text(TableNotes.LIKE_A_TOTAL.pattern()), erased);
    }

    private static Row row(ResultSet row) throws SQLException {
        return new Row(row.getLong(1), row.getLong(2), row.getLong(3));
    }

    /**
     * One number must be a sum, and each other one a sum or, like a mean price, within the range of its column. If that
     * holds only with the other labelled rows set {@code apart}, they are subtotals. A vague row must be the only one
     * of its kind, and the very sum of several numbers.
     */
    private static List<Row> summing(
            EngineSettings settings,
            Session session,
            Dataset dataset,
            List<Column> numbers,
            BronzeRows bronze,
            List<Row> labelled) {
        CheckSql check = new CheckSql(dataset);
        BronzeRows whole = BronzeRows.of(
                bronze.files(), labelled.stream().map(Row::batchId).distinct().toList());
        CellReaders.define(session, dataset.columns());
        MaskSql.prepare(session, dataset, settings.keys());
        Unsealing.of(whole).prepare(session, settings.keys());
        return session.list(
                """
                WITH files AS (FROM (VALUES %2$s) f(_batch_id, last_row, first_row)),
                labels AS (SELECT _batch_id, _row, coalesce(%6$s, false) AS labelled FROM %5$s b
                           WHERE _raw IS NULL AND (%6$s OR %7$s)),
                summed AS (
                    SELECT _batch_id, last_row, first_row, apart
                    FROM (SELECT *, _row = last_row AS last FROM (%1$s) JOIN files USING (_batch_id)
                          LEFT JOIN labels USING (_batch_id, _row) WHERE _row BETWEEN first_row AND last_row),
                         (VALUES (false), (true)) ways(apart)
                    WHERE last OR labelled IS NOT TRUE OR NOT apart
                    GROUP BY ALL HAVING %4$s AND if(bool_or(last AND labelled), %3$s, count(*) FILTER (NOT labelled) = 1 AND (%8$s)))
                SELECT _batch_id, _row, first_row
                FROM (SELECT _batch_id, last_row, first_row, min(apart) AS apart FROM summed GROUP BY ALL)
                JOIN labels USING (_batch_id) WHERE _row = last_row OR (apart AND labelled AND _row BETWEEN first_row AND last_row)
                ORDER BY ALL
                """.formatted(
                        check.select(session, whole, Conventions.survey(session, check, whole)),
                        Sql.join(labelled, row -> "(" + row.batchId() + ", " + row.row() + ", " + row.firstRow() + ")"),
                        numbers.stream()
                                .map(column -> isSum(check, column) + " AND " + total(check, column) + " <> 0")
                                .collect(Collectors.joining(" OR ")),
                        numbers.stream()
                                .map(column ->
                                        "coalesce(%1$s OR %2$s BETWEEN min(%3$s) FILTER (NOT last) AND max(%3$s) FILTER (NOT last), true)"
                                                .formatted(
                                                        isSum(check, column),
                                                        total(check, column),
                                                        check.valueOf(column.name())))
                                .collect(Collectors.joining(" AND ")),
                        Unsealing.of(whole).relation(session),
                        isLabelled(bronze),
                        isVague(dataset, bronze),
                        numbers.stream()
                                .map(column -> "%s AND %s <> 0 AND count(*) FILTER (NOT last AND %s <> 0) > 1"
                                        .formatted(
                                                isVerySum(check, column),
                                                total(check, column),
                                                check.valueOf(column.name())))
                                .collect(Collectors.joining(" OR "))),
                TotalRows::row);
    }

    private static String total(CheckSql check, Column column) {
        return "max(" + check.valueOf(column.name()) + ") FILTER (last)";
    }

    /** A report also adds the cells that the contract cannot read. */
    private static String isSum(CheckSql check, Column column) {
        return "(%s OR (%s > %s AND count(*) FILTER (NOT last AND %s IS NULL AND _cells[%s] IS NOT NULL) > 0))"
                .formatted(
                        isVerySum(check, column),
                        total(check, column),
                        sum(check, column),
                        check.valueOf(column.name()),
                        check.dataset().columns().indexOf(column) + 1);
    }

    /** A report adds up before it rounds. */
    private static String isVerySum(CheckSql check, Column column) {
        double rounding = column.type() instanceof ColumnType.Decimal decimal && decimal.scale() > 0
                ? Math.pow(10, -decimal.scale())
                : 0;
        return "abs(%1$s::DOUBLE - %2$s) <= 1e-9 * abs(%2$s) + %3$s * sqrt(greatest(count(*) - 2, 0))"
                .formatted(total(check, column), sum(check, column), rounding);
    }

    private static String sum(CheckSql check, Column column) {
        return "fsum(" + check.valueOf(column.name()) + "::DOUBLE) FILTER (NOT last)";
    }
}
