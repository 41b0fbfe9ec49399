package dev.assay.engine.duckdb;

import dev.assay.api.batches.BronzeBatch;
import dev.assay.contracts.model.Column;
import dev.assay.engine.BatchGauges.Extent;
import dev.assay.engine.BatchGauges.Repeat;
import dev.assay.tables.PlannedFiles;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Looks for an appended batch's rows among those that came before. It compares values, so that neither a file's name
 * nor the way in which it was saved matters. A unit is an earlier batch, or a file of this one.
 *
 * @param columns those that are compared
 */
record RepeatedRowsSql(Session session, List<Column> columns, BronzeBatch batch) {
    /** Of each file, about this many rows are looked up. */
    private static final int PROBES = 2000;

    Optional<Repeat> find(PlannedFiles staged, PlannedFiles table) {
        return lookUp(staged, ParquetSql.scan(session, table))
                ? same().or(this::most).or(this::some)
                : Optional.empty();
    }

    /** Rows that these batches share with each other too are how the feed looks, and no evidence. */
    Optional<Repeat> findMostOf(List<Long> batchIds, PlannedFiles staged, PlannedFiles table) {
        String rows = "(FROM %s WHERE _batch_id IN (%s, %s))"
                .formatted(ParquetSql.scan(session, table), batch.batchId(), Sql.join(batchIds, String::valueOf));
        return lookUp(staged, rows) ? most() : Optional.empty();
    }

    /** False if no other unit has any of the rows. */
    private boolean lookUp(PlannedFiles staged, String table) {
        List<BronzeBatch.Source> files = batch.files();
        List<Integer> filled = IntStream.range(0, files.size())
                .filter(i -> files.get(i).rows() > 0)
                .boxed()
                .toList();
        session.run(
                "CREATE TABLE files AS SELECT unnest([%s]) AS file, unnest([%s]::BIGINT[]) AS first_row, unnest([%s]::BIGINT[]) AS step"
                        .formatted(
                                Sql.join(filled, String::valueOf),
                                Sql.join(filled, i -> Long.toString(files.get(i).firstRow())),
                                Sql.join(
                                        filled,
                                        i -> Long.toString(1 + files.get(i).rows() / PROBES))));
        String values = Sql.join(IntStream.range(0, columns.size()).boxed().toList(), i -> "v" + i);
        session.run("CREATE VIEW stored AS FROM " + named(table, values));
        session.run("""
                CREATE TABLE probes AS
                SELECT %1$s, _row, step
                FROM (FROM %2$s WHERE _batch_id = %3$s) ASOF JOIN files ON _row >= first_row WHERE (_row - first_row) %% step = 0
                """.formatted(values, named(ParquetSql.scan(session, staged), values), batch.batchId()));
        session.joinsAsWritten()
                .run("CREATE TABLE met AS SELECT _batch_id, _row, hash(%s) AS h FROM stored s SEMI JOIN probes p ON %s"
                        .formatted(values, sameValues()));
        if (filled.size() == 1
                && session.count("SELECT count(*) FROM met WHERE _batch_id <> " + batch.batchId()) == 0) {
            return false;
        }
        defineUnits();
        return true;
    }

    private String named(String rows, String values) {
        return "(FROM (SELECT %s, _batch_id, _row FROM %s) t(%s, _batch_id, _row))"
                .formatted(Sql.join(columns, column -> Sql.name(column.name())), rows, values);
    }

    private Optional<Repeat> same() {
        return repeat(Extent.ALL, """
                        SELECT file, batch, n FROM (
                            SELECT file, n, min(batch) OVER alike AS batch, min(unit) OVER alike < unit AS later
                            FROM (SELECT unit, sum(h) AS digest FROM placed GROUP BY unit) JOIN units USING (unit)
                            WINDOW alike AS (PARTITION BY digest, n))
                        WHERE later AND file IS NOT NULL
                        """);
    }

    private Optional<Repeat> most() {
        return repeat(Extent.MOST, """
                        SELECT file, arg_max(batch, shared), least(sum(shared), max(own)) FROM pairs
                        WHERE 2 * shared > least(own, theirs) GROUP BY file
                        HAVING sum(found) >= least(3, max(own) - 1, max(theirs)) AND sum(found) >= 2 AND (10 * sum(shared) > max(own) OR sum(found) >= 20)
                        """);
    }

    private Optional<Repeat> some() {
        return repeat(
                Extent.SOME,
                "SELECT file, batch, shared FROM pairs WHERE found >= 10 AND 10 * shared >= own AND NOT repeats");
    }

    /**
     * Rows that repeat by their nature, such as a plan and a number of seats, are no evidence. So {@code pairs} counts
     * only those that are in two units, once in each.
     */
    private void defineUnits() {
        session.run("""
                CREATE VIEW everywhere AS
                SELECT _batch_id, _row, {file: -1, batch: _batch_id} AS unit FROM stored WHERE _batch_id <> %1$s
                UNION ALL SELECT _batch_id, _row, {file: file, batch: _batch_id}
                FROM (FROM stored WHERE _batch_id = %1$s) ASOF JOIN files ON _row >= first_row;

                CREATE TABLE placed AS
                SELECT unit, h, coalesce(step, 0) AS weight FROM everywhere JOIN met USING (_batch_id, _row)
                LEFT JOIN (SELECT %1$s AS _batch_id, _row, step FROM probes) USING (_batch_id, _row);

                CREATE TABLE units AS
                SELECT unit, nullif(unit.file, -1) AS file, unit.batch AS batch, count(*) AS n
                FROM everywhere WHERE _batch_id IN (SELECT _batch_id FROM met) GROUP BY unit;

                CREATE TABLE pairs AS
                SELECT f.file, b.batch, f.n AS own, b.n AS theirs, found, shared,
                       f.unit IN (SELECT unit FROM placed GROUP BY unit, h HAVING count(*) > 1) AS repeats
                FROM (SELECT earlier, later, count(*) AS found, sum(weight) AS shared
                      FROM (SELECT min(unit) AS earlier, max(unit) AS later, arg_max(weight, unit) AS weight
                            FROM placed GROUP BY h HAVING count(*) = 2)
                      WHERE earlier < later AND weight > 0 GROUP BY earlier, later)
                JOIN units f ON f.unit = later JOIN units b ON b.unit = earlier
                """.formatted(batch.batchId()));
    }

    /** With a plain equality wherever it will do, DuckDB skips the row groups whose bounds rule out every probe. */
    private String sameValues() {
        List<Integer> places = IntStream.range(0, columns.size()).boxed().toList();
        return session
                .list(
                        "SELECT unnest([%s]) FROM probes"
                                .formatted(Sql.join(
                                        places,
                                        "'s.v%1$s ' || if(count(v%1$s) = count(*), '=', 'IS NOT DISTINCT FROM') || ' p.v%1$s'"
                                                ::formatted)),
                        row -> row.getString(1))
                .stream()
                .reduce("true", (all, one) -> all + " AND " + one);
    }

    private Optional<Repeat> repeat(Extent extent, String select) {
        return session
                .list(
                        "FROM (" + select + ") ORDER BY 3 DESC, 1, 2 LIMIT 1",
                        row -> new Repeat(
                                batch.files().get(row.getInt(1)).name(), row.getLong(2), extent, row.getLong(3)))
                .stream()
                .findFirst();
    }
}
