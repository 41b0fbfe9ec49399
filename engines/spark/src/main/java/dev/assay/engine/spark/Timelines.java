package dev.assay.engine.spark;

import dev.assay.contracts.model.LoadSettings;
import dev.assay.engine.Arrival;
import dev.assay.engine.Places;
import dev.assay.engine.spark.dialect.Sql;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The rule by which rows become versions of a key, in Spark's SQL. A key's steps are ordered by (sequence, place), or by
 * place alone for snapshots; the last row wins a tie within a place; a step that repeats the one before it is no version.
 */
final class Timelines {
    final String key;
    /** Those of every relation here. */
    final String columns;

    private final Values values;
    private final Places places;
    private final String place;
    private final @Nullable String orderedBy;
    private final String order;
    private final String lastFirst;

    Timelines(Values values, Places places) {
        LoadSettings load = values.dataset().load();
        this.values = values;
        this.places = places;
        this.place = places.placeSql();
        this.key = values.key();
        this.columns = values.all() + ", _batch_id, _row, gone";
        this.orderedBy = load.orderedBy() == null ? null : values.of(load.orderedBy());
        this.order = orderedBy == null ? place : orderedBy + ", " + place;
        this.lastFirst = (load.sequenceBy() == null ? "" : values.of(load.sequenceBy()) + " DESC, ") + "_row DESC";
    }

    /** One row for each key, of rows that are all of one place. */
    String lastOfBatch(String rows) {
        return last(rows, key);
    }

    /** Each key's versions, with {@code latest} true of its last. */
    String versions(String rows) {
        return """
                SELECT %1$s, lead(1) OVER (PARTITION BY %2$s ORDER BY %3$s) IS NULL AS latest
                FROM (SELECT *, %4$s <=> lag(%4$s) OVER (PARTITION BY %2$s ORDER BY %3$s) AS repeats FROM (%5$s))
                WHERE NOT repeats
                """.formatted(columns, key, order, state(""), last(rows, key + ", " + order));
    }

    /** The versions that history keeps, with {@code _valid_from} and {@code _valid_to}. */
    String history(String versions) {
        return """
                SELECT * FROM (
                  SELECT %1$s, %2$s AS _valid_from, lead(%2$s) OVER (PARTITION BY %3$s ORDER BY %4$s) AS _valid_to FROM %5$s)
                WHERE NOT gone %6$s
                """.formatted(
                        columns,
                        orderedBy == null ? "arrived_at" : orderedBy,
                        key,
                        order,
                        orderedBy == null ? versions + " JOIN arrivals ON _place = " + place : versions,
                        // A version that a later batch replaced under the same sequence was never valid.
                        orderedBy == null ? "" : "AND NOT _valid_from <=> _valid_to");
    }

    String arrivals(List<Arrival> accepted) {
        List<Arrival> batches = accepted.stream().map(places::placeOf).toList();
        return batches.isEmpty()
                ? "SELECT 0L AS _place, CAST(NULL AS TIMESTAMP) AS arrived_at WHERE false"
                : "SELECT * FROM VALUES %s AS batches(_place, arrived_at)"
                        .formatted(Sql.list(
                                batches,
                                batch -> "(%sL, CAST(%s AS TIMESTAMP))"
                                        .formatted(
                                                batch.batchId(),
                                                Sql.text(batch.at().toString()))));
    }

    /**
     * The good rows; for snapshots also a delete of each key at the first whole snapshot that lacks it. A rejected row
     * still shows that its key is there.
     */
    String steps(String judged, String keyIsUnreadable) {
        String good = "SELECT " + columns + " FROM " + judged + " WHERE _broken IS NULL";
        if (values.dataset().load().mode() != LoadSettings.Mode.SNAPSHOT) {
            return "(" + good + ")";
        }
        return """
                (%4$s UNION ALL SELECT %5$s
                 FROM (SELECT %3$s, %6$s AS _place, lead(%6$s) OVER (PARTITION BY %3$s ORDER BY %6$s) AS again FROM %1$s)
                 JOIN (SELECT _place, min(if(partial, NULL, _place)) OVER (
                         ORDER BY _place DESC ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING) AS next_whole
                       FROM arrivals LEFT JOIN (SELECT DISTINCT %6$s AS _place, true AS partial FROM %1$s WHERE %2$s) USING (_place))
                 USING (_place)
                 WHERE next_whole IS NOT NULL AND (again IS NULL OR again > next_whole))
                """.formatted(judged, keyIsUnreadable, key, good, removal("next_whole"), place);
    }

    /** The columns of a delete that no row brought. */
    String removal(String batchId) {
        return values.each(i -> values.dataset().key().contains(values.column(i).name())
                        ? "v" + i
                        : SparkTypes.cast("NULL", values.type(i)))
                + ", " + batchId + ", 0L, true";
    }

    /** True where the first row is a step before the second, though of a later batch. */
    String isLate(String row, String stored) {
        return orderedBy == null ? "false" : "(%1$s.%3$s < %2$s.%3$s)".formatted(row, stored, orderedBy);
    }

    String same(String left, String right) {
        return "(" + state(left + ".") + " <=> " + state(right + ".") + ")";
    }

    private String last(String rows, String within) {
        return "SELECT %s FROM (SELECT *, row_number() OVER (PARTITION BY %s ORDER BY %s) AS place FROM %s) WHERE place = 1"
                .formatted(columns, within, lastFirst, rows);
    }

    private String state(String qualifier) {
        return "struct(" + values.each(i -> SparkTypes.comparable(qualifier + "v" + i, values.type(i))) + ", "
                + qualifier + "gone)";
    }
}
