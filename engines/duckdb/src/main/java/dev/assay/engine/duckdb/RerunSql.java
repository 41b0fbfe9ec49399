package dev.assay.engine.duckdb;

import dev.assay.core.Sha256;
import dev.assay.sql.incremental.Trail;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.iceberg.Schema;

/** Runs a model for the keys that changes touch, in its own confined session, and holds that against the stored rows. */
record RerunSql(Session session, Schema schema, long mostRows) {
    /** Past these, the model runs once for all sets of keys, though DuckDB then takes no filter down. */
    private static final int MOST_RUNS = 4;

    /** The table's rows with their positions, which the caller defines. */
    static final String STORED = "assay_stored";

    private record Keys(List<String> columns, KeyFilter filter) {
        String condition() {
            return "(" + filter.on(i -> "r." + Sql.name(columns.get(i))) + ")";
        }
    }

    private static final class TooMany extends RuntimeException {}

    /**
     * False if there are too many rows.
     *
     * @param difference gets the rows that the table gains or loses, with {@link ChangeSql#TIMES}
     * @param positions gets the rows that it loses, as {@link Staging#deletes} takes them
     */
    boolean write(List<Trail> trails, Path difference, Path positions) {
        try {
            List<String> conditions = keys(trails).stream().map(Keys::condition).toList();
            fill("assay_before", matching(STORED, conditions));
            String typed = "(SELECT " + Sql.join(schema.columns(), ParquetSql::cast) + " FROM " + UserSql.RESULT + ")";
            String signed = "(%s UNION ALL %s)"
                    .formatted(
                            ChangeSql.times(
                                    "(SELECT * EXCLUDE (%s, %s) FROM assay_before)"
                                            .formatted(ParquetSql.FILE, ParquetSql.POSITION),
                                    -1),
                            ChangeSql.times("(" + matching(typed, conditions) + ")", 1));
            session.run("CREATE TABLE assay_net AS FROM " + ChangeSql.net(signed, schema));
        } catch (TooMany e) {
            return false;
        }
        session.run(ParquetSql.writeScratch("FROM assay_net", schema, difference));
        session.run(ParquetSql.writeScratch(
                """
                SELECT s.%1$s AS _file, s.%2$s AS _position, {%6$s} AS _values
                FROM assay_before s JOIN (SELECT *, row_number() OVER () AS %3$s FROM assay_net WHERE %4$s < 0) n ON %5$s
                QUALIFY row_number() OVER (PARTITION BY n.%3$s) <= -n.%4$s
                """.formatted(
                        ParquetSql.FILE,
                        ParquetSql.POSITION,
                        Sql.name("\u0001number"),
                        ChangeSql.TIMES,
                        schema.columns().stream()
                                .map(column ->
                                        "(s.%1$s IS NOT DISTINCT FROM n.%1$s)".formatted(Sql.name(column.name())))
                                .collect(Collectors.joining(" AND ")),
                        Sql.join(schema.columns(), column -> "%1$s: s.%1$s".formatted(Sql.name(column.name())))),
                schema,
                positions));
        return true;
    }

    /** Trails that end in the same columns share a set. */
    private List<Keys> keys(List<Trail> trails) {
        Map<List<String>, List<String>> sources = new LinkedHashMap<>();
        for (Trail trail : trails) {
            trail.lookups().forEach(this::lookUp);
            List<Integer> indexes =
                    IntStream.range(0, trail.columns().size()).boxed().toList();
            sources.computeIfAbsent(trail.columns(), any -> new ArrayList<>())
                    .add("SELECT %s FROM (%s)"
                            .formatted(
                                    Sql.join(
                                            indexes,
                                            i -> "CAST(%s AS %s) AS k%s"
                                                    .formatted(
                                                            KeyFilter.column(i),
                                                            typeOf(trail.columns()
                                                                    .get(i)),
                                                            i)),
                                    trail.sql()));
        }
        List<Keys> sets = new ArrayList<>();
        sources.forEach((columns, selects) -> filter(
                        "assay_keys_" + Sha256.of(columns.toString()).substring(0, 16),
                        String.join(" UNION ALL ", selects))
                .ifPresent(filter -> sets.add(new Keys(columns, filter))));
        return sets;
    }

    private void lookUp(Trail.Lookup lookup) {
        fill(
                lookup.table(),
                "FROM (%s) WHERE %s"
                        .formatted(
                                lookup.candidates(),
                                filter(lookup.table() + "_keys", lookup.keys())
                                        .map(filter -> filter.on(KeyFilter::column))
                                        .orElse("false")));
    }

    private Optional<KeyFilter> filter(String table, String keys) {
        fill(table, keys);
        return KeyFilter.of(session, table);
    }

    private void fill(String table, String select) {
        session.run("CREATE TABLE %s AS FROM (%s) LIMIT %s".formatted(table, select, mostRows + 1));
        if (session.count("SELECT count(*) FROM " + table) > mostRows) {
            throw new TooMany();
        }
    }

    /** The rows that meet any of the conditions, each once. */
    private static String matching(String relation, List<String> conditions) {
        if (conditions.isEmpty() || conditions.size() > MOST_RUNS) {
            return "FROM " + relation + " r WHERE " + Sql.any(conditions, condition -> condition);
        }
        return IntStream.range(0, conditions.size())
                .mapToObj(i -> "FROM %s r WHERE %s AND NOT coalesce(%s, false)"
                        .formatted(relation, conditions.get(i), Sql.any(conditions.subList(0, i), earlier -> earlier)))
                .collect(Collectors.joining(" UNION ALL "));
    }

    private String typeOf(String column) {
        return DuckTypes.of(schema.asStruct().caseInsensitiveField(column).type());
    }
}
