package dev.assay.engine.duckdb;

import dev.assay.contracts.model.ColumnType;
import dev.assay.contracts.model.Dataset;
import dev.assay.contracts.model.LoadSettings;
import dev.assay.core.Cancellation;
import dev.assay.engine.EngineSettings;
import dev.assay.engine.Places;
import dev.assay.engine.Thinner;
import dev.assay.tables.PlannedFiles;
import dev.assay.tables.TableTransaction;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

final class DuckDbThinner implements Thinner {
    private final EngineSettings settings;
    private final Session session;

    DuckDbThinner(EngineSettings settings, Cancellation cancellation) {
        this.settings = settings;
        this.session = Session.open(settings, cancellation).unordered();
    }

    @Override
    public Outlived find(PlannedFiles bronze, List<Limit> limits) {
        String base = limits.get(0).accepted().places().baseSql();
        // A correction or a dismissal goes with the row that it settles.
        session.run("CREATE VIEW stored AS SELECT _batch_id, %s AS base, _row FROM %s"
                .formatted(base, ParquetSql.positions(session, bronze)));
        List<String> each = new ArrayList<>();
        List<String> outlived = new ArrayList<>();
        for (Limit limit : limits) {
            each.add(inAccepted(limit));
            outlived.add(
                    "(SELECT base, _row FROM %s UNION ALL SELECT base, _row FROM stored WHERE base <= %s AND base NOT IN (%s))"
                            .formatted(
                                    each.get(each.size() - 1),
                                    limit.landedThrough(),
                                    Sql.join(limit.accepted().batchIds(), String::valueOf)));
        }
        session.run("CREATE TABLE outlived AS FROM stored SEMI JOIN (%s) USING (base, _row)"
                .formatted("FROM " + String.join(" INTERSECT FROM ", outlived)));
        Map<Long, Long> rows = new TreeMap<>();
        session.forEach(
                "SELECT _batch_id, count(*) FROM outlived GROUP BY 1", row -> rows.put(row.getLong(1), row.getLong(2)));
        return new Outlived(
                rows,
                each.stream()
                        .map(found -> session.count(
                                "SELECT count(*) FROM %s SEMI JOIN outlived USING (base, _row) WHERE is_current"
                                        .formatted(found)))
                        .toList());
    }

    @Override
    public void stageRest(PlannedFiles rows, TableTransaction bronze) {
        Staging.rows(
                session,
                bronze,
                "(FROM %s ANTI JOIN outlived USING (_batch_id, _row))".formatted(ParquetSql.scan(session, rows)));
    }

    @Override
    public void close() {
        session.close();
    }

    /**
     * A version of a key takes the earlier ones with it, or they would come back. A delete or a reject with no value goes by
     * its batch's age, and a file's totals go with any of its rows. Each major is read in a session with its own readers.
     */
    private String inAccepted(Limit limit) {
        Dataset dataset = limit.dataset();
        CheckSql check = new CheckSql(dataset);
        Places places = limit.accepted().places();
        TimelineSql timeline = new TimelineSql(check, places);
        Path file = session.newFolder().resolve("outlived.parquet");
        boolean keyed = dataset.load().mode() != LoadSettings.Mode.APPEND;
        try (Session own = Session.open(settings, session.cancellation()).unordered()) {
            Judging judging = new Judging(settings, own, dataset, check);
            judging.define("judged", limit.accepted(), "");
            own.run("CREATE VIEW merging AS FROM " + judging.forMerge("judged", limit.accepted()));
            own.run("""
                    CREATE TABLE aged AS
                    WITH each AS (
                        SELECT *, %1$s AS base,
                               coalesce(%2$s < %3$s, (gone OR _broken IS NOT NULL) AND %1$s <= %4$s) AS old FROM merging)
                    SELECT _batch_id, base, _row, %5$s AS total,
                           old OR (_broken IS NULL AND %6$s) AS outlived,
                           _broken IS NULL AND NOT gone AND %7$s AS is_current
                    FROM each
                    """.formatted(
                    places.baseSql(),
                    check.valueOf(limit.column()),
                    moment(limit),
                    limit.landedThrough(),
                    judging.isTotal(),
                    keyed ? "bool_or(old) OVER (" + newestFirst(timeline) + ")" : "false",
                    keyed ? "row_number() OVER (" + newestFirst(timeline) + ") = 1" + inLastSnapshot(limit) : "true"));
            own.run(
                    "COPY (SELECT base, _row, is_current FROM aged WHERE outlived OR (total AND base IN (SELECT base FROM aged WHERE outlived))) TO "
                            + Sql.text(file.toString()));
        }
        return ParquetSql.read(file);
    }

    private static String newestFirst(TimelineSql timeline) {
        return "PARTITION BY _broken IS NULL, %s ORDER BY row(%s, _row) DESC".formatted(timeline.key, timeline.order());
    }

    private static String inLastSnapshot(Limit limit) {
        Places places = limit.accepted().places();
        return limit.dataset().load().mode() == LoadSettings.Mode.SNAPSHOT
                ? " AND " + places.placeSql() + " = "
                        + limit.accepted().batchIds().stream()
                                .mapToLong(places::placeOf)
                                .max()
                                .orElse(0)
                : "";
    }

    /** A day has outlived it once all of it has. A time with no zone is taken for UTC. */
    private static String moment(Limit limit) {
        ColumnType type = limit.dataset().column(limit.column()).orElseThrow().type();
        String utc = "TIMESTAMP "
                + Sql.text(limit.before()
                        .atOffset(ZoneOffset.UTC)
                        .toLocalDateTime()
                        .toString());
        if (type == ColumnType.Scalar.DATE) {
            return "CAST(" + utc + " AS DATE)";
        }
        return type == ColumnType.Scalar.TIMESTAMP ? "make_timestamptz(epoch_us(" + utc + "))" : utc;
    }
}
