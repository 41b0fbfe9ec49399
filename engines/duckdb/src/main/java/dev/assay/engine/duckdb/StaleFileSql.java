package dev.assay.engine.duckdb;

import dev.assay.contracts.model.Dataset;
import dev.assay.engine.BatchGauges.Extent;
import dev.assay.engine.BatchGauges.Repeat;
import dev.assay.engine.Engine.BronzeRows;
import dev.assay.tables.Layouts;
import dev.assay.tables.PlannedFiles;
import java.util.List;
import java.util.Optional;

/**
 * Finds a file that undoes more than it brings. Silver has forgotten its older values, so this compares bronze's text;
 * one person's sealed cells are equal where their values are.
 */
record StaleFileSql(Session session, Dataset dataset) {
    private static final int PROBES = 2000;
    private static final int SUSPECTS = 3;

    private record Suspect(String file, long batchId, String source) {}

    Optional<Repeat> find(BronzeRows batch, PlannedFiles staged, long deleted, BronzeRows earlier) {
        session.run("CREATE VIEW own AS " + texts(batch));
        session.run("CREATE VIEW earlier AS " + texts(earlier));
        session.run("CREATE TABLE written AS SELECT _batch_id, _row FROM " + ParquetSql.scan(session, staged));
        long written = session.count("SELECT count(*) FROM written");
        // A delete leaves no row to look up, so where they are the larger part any row of the batch will do.
        String changing = deleted > written ? "own" : "own SEMI JOIN written USING (_batch_id, _row)";
        session.joinsAsWritten()
                .run("CREATE TABLE probes AS SELECT DISTINCT _source, k, h FROM (FROM %s ORDER BY hash(_row) LIMIT %s)"
                        .formatted(changing, PROBES));
        return session
                .list("""
                        SELECT p._source, e._batch_id, e._source
                        FROM (FROM earlier SEMI JOIN probes USING (k)) e JOIN probes p USING (k, h)
                        JOIN (SELECT _source, count(*) AS asked FROM probes GROUP BY ALL) a ON a._source = p._source
                        GROUP BY ALL HAVING 2 * count(DISTINCT h) > max(asked)
                        ORDER BY count(DISTINCT h) DESC, 2, 1, 3 LIMIT %s
                        """.formatted(SUSPECTS), row -> new Suspect(row.getString(1), row.getLong(2), row.getString(3)))
                .stream()
                .flatMap(suspect -> confirm(suspect, deleted).stream())
                .findFirst();
    }

    /** A few rows that happen to go back, in a file that has more news than that, are ordinary changes. */
    private Optional<Repeat> confirm(Suspect suspect, long deleted) {
        return session
                .list(
                        """
                        WITH theirs AS MATERIALIZED (SELECT DISTINCT h, true AS known FROM earlier WHERE _batch_id = %s AND _source = %s)
                        SELECT undone, news FROM (
                            SELECT count(*) FILTER (known AND changes) + %s AS undone, count(*) FILTER (known IS NULL) AS news,
                                   count(known) AS shared
                            FROM (FROM own WHERE _source = %s) LEFT JOIN theirs USING (h)
                            LEFT JOIN (SELECT *, true AS changes FROM written) USING (_batch_id, _row))
                        WHERE undone > news AND 2 * shared > (SELECT count(*) FROM theirs)
                        """.formatted(suspect.batchId(), Sql.text(suspect.source()), deleted, Sql.text(suspect.file())),
                        row -> new Repeat(
                                suspect.file(),
                                suspect.batchId(),
                                row.getLong(2) == 0 ? Extent.ALL : Extent.MOST,
                                row.getLong(1)))
                .stream()
                .findFirst();
    }

    /** Each row's first key cell {@code k}, and a hash {@code h} of all the cells that the contract reads. */
    private String texts(BronzeRows rows) {
        List<String> available = Layouts.cells(rows.files().schema());
        return "SELECT _batch_id, _row, _source, %s AS k, hash(%s) AS h FROM %s WHERE _raw IS NULL AND _batch_id IN (%s)"
                .formatted(
                        CheckSql.cell(dataset.column(dataset.key().get(0)).orElseThrow(), available),
                        Sql.join(dataset.columns(), column -> CheckSql.cell(column, available)),
                        ParquetSql.scan(session, rows.files()),
                        Sql.join(rows.batchIds(), String::valueOf));
    }
}
