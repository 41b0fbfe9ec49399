package dev.assay.engine.duckdb;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A condition that holds for every row that agrees with one of some keys, NULL with NULL, and for few others.
 *
 * @param tests for some of the keys' columns, by index: what a value of theirs passes
 * @param hashed the indexes of the columns that tell the keys apart best
 */
record KeyFilter(String table, List<String> types, Map<Integer, Bounds> tests, List<Integer> hashed) {
    private static final int MOST_LISTED = 256;
    private static final int MOST_COMPARED = 16;
    private static final int MOST_COLUMNS = 8;
    private static final int MOST_HASHED = 4;
    private static final int LONGEST_LITERAL = 256;

    /** Those whose text reads back as the same value. */
    private static final String LITERAL_TYPES =
            "VARCHAR|INTEGER|BIGINT|DATE|TIMESTAMP( WITH TIME ZONE)?|DECIMAL\\([0-9,]+\\)";

    /** @param values all of them, if they are few */
    private record Bounds(boolean nulls, List<String> leastAndGreatest, List<String> values) {
        String on(String value, String type) {
            Function<String, String> literal = text -> "CAST(" + Sql.text(text) + " AS " + type + ")";
            List<String> ways = new ArrayList<>(nulls ? List.of(value + " IS NULL") : List.of());
            if (!leastAndGreatest.isEmpty()) {
                String listed = Sql.join(values, literal);
                String from = value + " >= " + literal.apply(leastAndGreatest.get(0)) + " AND ";
                if (values.isEmpty()) {
                    ways.add(from + value + " <= " + literal.apply(leastAndGreatest.get(1)));
                } else if (type.equals("VARCHAR") && values.size() <= MOST_COMPARED) {
                    // Unlike IN, this is tested within the scan, which then decodes no other column of the rows that
                    // fail.
                    ways.add(from + "list_contains([" + listed + "], " + value + ")");
                } else {
                    ways.add(from + value + " IN (" + listed + ")");
                }
            }
            return "(" + String.join(" OR ", ways) + ")";
        }
    }

    /** Empty if the table has no rows. */
    static Optional<KeyFilter> of(Session session, String table) {
        if (session.count("SELECT count(*) FROM " + table) == 0) {
            return Optional.empty();
        }
        List<String> types = session.list("DESCRIBE " + table, row -> row.getString(2));
        List<Integer> all = IntStream.range(0, types.size()).boxed().toList();
        List<Long> distinct = new ArrayList<>();
        session.forEach(
                "SELECT " + Sql.join(all, i -> "approx_count_distinct(hash(" + column(i) + "))") + " FROM " + table,
                row -> {
                    for (int i : all) {
                        distinct.add(row.getLong(i + 1));
                    }
                });
        List<Integer> best = all.stream()
                .sorted(Comparator.<Integer, Long>comparing(distinct::get).reversed())
                .toList();
        List<Integer> tested = best.stream()
                .filter(i -> types.get(i).matches(LITERAL_TYPES))
                .limit(MOST_COLUMNS)
                .toList();
        return Optional.of(new KeyFilter(
                table,
                types,
                bounds(session, table, tested, distinct),
                best.stream().limit(MOST_HASHED).toList()));
    }

    /** DuckDB takes the plain comparisons down through a model to its scans, and the hash does the rest. */
    String on(IntFunction<String> values) {
        return tests.entrySet().stream()
                        .map(test ->
                                test.getValue().on(cast(values, test.getKey()), types.get(test.getKey())) + " AND ")
                        .collect(Collectors.joining())
                + byHash(values);
    }

    private String byHash(IntFunction<String> values) {
        return "hash(%s) IN (SELECT hash(%s) FROM %s)"
                .formatted(Sql.join(hashed, i -> cast(values, i)), Sql.join(hashed, KeyFilter::column), table);
    }

    private String cast(IntFunction<String> values, int index) {
        return "CAST(" + values.apply(index) + " AS " + types.get(index) + ")";
    }

    private static Map<Integer, Bounds> bounds(
            Session session, String table, List<Integer> tested, List<Long> distinct) {
        Map<Integer, Bounds> found = new LinkedHashMap<>();
        if (tested.isEmpty()) {
            return found;
        }
        String facts = Sql.join(tested, i -> """
                max(length(%1$s::VARCHAR)), count(%1$s) < count(*),
                list_filter([min(%1$s), max(%1$s)], lambda x: x IS NOT NULL)::VARCHAR[],
                coalesce(list(DISTINCT %1$s) FILTER (%2$s AND %1$s IS NOT NULL), [])::VARCHAR[]
                """.formatted(column(i), distinct.get(i) <= MOST_LISTED));
        session.forEach("SELECT " + facts + " FROM " + table, row -> {
            for (int i = 0; i < tested.size(); i++) {
                if (row.getLong(4 * i + 1) <= LONGEST_LITERAL) {
                    found.put(
                            tested.get(i),
                            new Bounds(row.getBoolean(4 * i + 2), texts(row, 4 * i + 3), texts(row, 4 * i + 4)));
                }
            }
        });
        return found;
    }

    private static List<String> texts(ResultSet row, int index) throws SQLException {
        return Stream.of((Object[]) row.getArray(index).getArray())
                .map(String::valueOf)
                .toList();
    }

    static String column(int index) {
        return "#" + (index + 1);
    }
}
