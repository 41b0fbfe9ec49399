package dev.assay.engine.duckdb;

import dev.assay.contracts.model.Dataset;
import dev.assay.contracts.model.LoadSettings;
import dev.assay.engine.Arrival;
import dev.assay.engine.Places;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The rule by which rows become versions of a key, as SQL. Its relations have the values {@code v0}, {@code v1}, ...,
 * {@code _batch_id}, {@code _row}, and {@code gone} for a delete.
 *
 * <p>A key's steps are ordered by (sequence, place), or by place alone for snapshots, and the last row wins a tie within
 * a place. A step that repeats the one before it is no version, so a version's origin is the first row to bring it.
 */
final class TimelineSql {
    /** With commas between. */
    final String key;

    final String columns;

    private final CheckSql check;
    private final Places places;
    private final String place;
    private final @Nullable String sequence;
    private final boolean bySequence;

    TimelineSql(CheckSql check, Places places) {
        Dataset dataset = check.dataset();
        String sequenceBy = dataset.load().sequenceBy();
        this.check = check;
        this.places = places;
        this.place = places.placeSql();
        this.key = Sql.join(dataset.key(), check::valueOf);
        this.columns = check.eachColumn(i -> "v" + i) + ", _batch_id, _row, gone";
        this.sequence = sequenceBy == null ? null : check.valueOf(sequenceBy);
        this.bySequence = dataset.load().orderedBy() != null;
    }

    /** Each key's versions, with {@code latest} true of its last. */
    String versions(String rows) {
        String state = "row(" + check.eachColumn(i -> "v" + i) + ", gone)";
        return """
                (WITH steps AS (
                     SELECT * FROM %1$s
                     QUALIFY row_number() OVER (PARTITION BY %2$s, %3$s ORDER BY %4$s_row DESC) = 1),
                 changes AS (
                     SELECT * FROM steps
                     QUALIFY %5$s IS DISTINCT FROM lag(%5$s) OVER (PARTITION BY %2$s ORDER BY %3$s))
                 SELECT *, lead(1) OVER (PARTITION BY %2$s ORDER BY %3$s) IS NULL AS latest FROM changes)
                """.formatted(rows, key, order(), sequence == null ? "" : sequence + " DESC, ", state);
    }

    /** The versions that history keeps, with {@code _valid_from} and {@code _valid_to}. */
    String history(String versions) {
        String from = bySequence ? sequence : "arrived_at";
        return """
                (SELECT %1$s, %2$s AS _valid_from, lead(%2$s) OVER (PARTITION BY %3$s ORDER BY %4$s) AS _valid_to
                 FROM %5$s %6$s QUALIFY NOT gone %7$s)
                """.formatted(
                        columns,
                        from,
                        key,
                        order(),
                        versions,
                        bySequence ? "" : "JOIN arrivals ON _place = " + place,
                        // A version that a later batch replaced under the same sequence was never valid.
                        bySequence ? "AND _valid_from IS DISTINCT FROM _valid_to" : "");
    }

    String arrivals(List<Arrival> accepted) {
        List<Arrival> batches = accepted.stream().map(places::placeOf).toList();
        return "CREATE TABLE arrivals AS SELECT unnest([%s]::BIGINT[]) AS _place, unnest([%s]::TIMESTAMPTZ[]) AS arrived_at"
                .formatted(
                        Sql.join(Arrival.ids(batches), String::valueOf),
                        Sql.join(batches, batch -> Sql.text(batch.at().toString())));
    }

    /**
     * The good rows; for snapshots also a delete of each key at the first whole snapshot that lacks it. A rejected row
     * still shows that its key is there.
     */
    String steps(String judged, String keyIsUnreadable) {
        String good = "SELECT " + columns + " FROM " + judged + " WHERE _broken IS NULL";
        if (check.dataset().load().mode() != LoadSettings.Mode.SNAPSHOT) {
            return "(" + good + ")";
        }
        return """
                (WITH whole AS (SELECT _place FROM arrivals ANTI JOIN (FROM %1$s WHERE %2$s) ON _place = %6$s),
                      mentions AS (
                          SELECT %3$s, %6$s AS seen, lead(%6$s) OVER (PARTITION BY %3$s ORDER BY %6$s) AS again
                          FROM %1$s)
                 %4$s UNION ALL
                 SELECT %5$s FROM mentions ASOF JOIN whole ON seen < _place WHERE again IS NULL OR again > _place)
                """.formatted(judged, keyIsUnreadable, key, good, removal("_place"), place);
    }

    /** The columns of a delete that no row brought. */
    String removal(String batchId) {
        List<String> keys = check.dataset().key();
        return check.eachColumn(i -> (keys.contains(check.column(i).name()) ? "" : "NULL AS ") + "v" + i) + ", "
                + batchId + " AS _batch_id, 0 AS _row, true AS gone";
    }

    /** True where the first row is a step before the second, though of a later batch. */
    String isLate(String row, String stored) {
        return bySequence ? row + "." + sequence + " < " + stored + "." + sequence : "false";
    }

    /** What two rows that are the {@link #same} have in common, and that takes one column to tell. Empty with no sequence. */
    Optional<String> tied(String left, String right) {
        return Optional.ofNullable(sequence)
                .map(column -> "%1$s.%3$s IS NOT DISTINCT FROM %2$s.%3$s".formatted(left, right, column));
    }

    String same(String left, String right) {
        return "(row(%s, %s.gone) IS NOT DISTINCT FROM row(%s, %s.gone))"
                .formatted(
                        check.eachColumn(i -> left + ".v" + i), left, check.eachColumn(i -> right + ".v" + i), right);
    }

    String order() {
        return bySequence ? sequence + ", " + place : place;
    }
}
