package dev.assay.engine.duckdb;

import dev.assay.api.batches.BronzeBatch;
import dev.assay.contracts.model.Column;
import dev.assay.contracts.model.ColumnType.Scalar;
import dev.assay.contracts.model.Dataset;
import dev.assay.contracts.model.Literals;
import dev.assay.core.Sha256;
import dev.assay.engine.Profile;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Measures a sample of a batch's rows. Of a personal column it only counts the values.
 *
 * @param sample a relation with silver's columns
 */
record ProfileSql(Session session, Dataset dataset, String sample) {
    private static final int FEW_VALUES = 12;
    private static final int DIGEST_DIGITS = 6;
    private static final int NAME_LENGTH = 60;

    /** The first and the ninth decile of a normal distribution are this many standard deviations apart. */
    private static final double DECILES_APART = 2.563;

    /** A typical size is the mean of these deciles of the logarithm, which a few outliers do not move. */
    private static final String DECILES =
            "quantile_cont(ln(abs(nullif(cell, 0))), [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9])";

    Profile.Taken take(long rows, List<BronzeBatch.Source> files) {
        session.run("CREATE OR REPLACE TABLE picked AS FROM " + sample);
        long sampled = session.count("SELECT count(*) FROM picked");
        Map<String, String> names = new HashMap<>();
        Map<Integer, Map<String, Double>> mixes = mixes(names);
        Map<Integer, Profile.Numbers> numbers = numbers();
        Map<String, Profile.EndFiles> ends = new HashMap<>();
        Map<Integer, Profile.Range> ranges = files.size() > 1 ? ranges(files, ends) : Map.of();
        List<Profile.Column> columns = session.list(
                "SELECT place, avg(cell::INTEGER) FROM %s GROUP BY place ORDER BY place"
                        .formatted(cells(column -> true, ProfileSql::isFilled)),
                row -> new Profile.Column(
                        dataset.columns().get(row.getInt(1)).name(),
                        brief(row.getDouble(2)),
                        numbers.get(row.getInt(1)),
                        mixes.getOrDefault(row.getInt(1), Map.of()),
                        ranges.get(row.getInt(1))));
        return new Profile.Taken(new Profile(rows, sampled, columns, List.of(), List.of()), names, ends);
    }

    private Map<Integer, Profile.Numbers> numbers() {
        Map<Integer, Profile.Numbers> numbers = new HashMap<>();
        session.forEach(
                """
                SELECT place, n, non_zero, negative, coalesce(list_avg(deciles), 0), coalesce(deciles[9] - deciles[1], 0)
                FROM (SELECT place, count(*) AS n, avg((cell <> 0)::INTEGER) AS non_zero, avg((cell < 0)::INTEGER) AS negative,
                             %s AS deciles
                      FROM (SELECT place, cell::DOUBLE AS cell FROM %s) WHERE isfinite(cell) GROUP BY place)
                """.formatted(DECILES, quantities()),
                row -> numbers.put(
                        row.getInt(1),
                        new Profile.Numbers(
                                row.getLong(2),
                                brief(row.getDouble(3)),
                                brief(row.getDouble(4)),
                                brief(row.getDouble(5)),
                                brief(row.getDouble(6) / DECILES_APART))));
        return numbers;
    }

    private Map<Integer, Profile.Range> ranges(List<BronzeBatch.Source> files, Map<String, Profile.EndFiles> ends) {
        Map<Long, String> names = new HashMap<>();
        // An empty file begins where the next one does.
        files.forEach(file -> names.put(file.firstRow(), file.name()));
        Map<Integer, Profile.Range> ranges = new HashMap<>();
        session.forEach(
                """
                WITH files AS (SELECT unnest([%1$s]::BIGINT[]) AS first_row),
                fills AS (
                    SELECT place, first_row, avg(cell::INTEGER) AS filled FROM %2$s ASOF JOIN files ON _row >= first_row
                    GROUP BY place, first_row HAVING count(*) >= %5$s),
                sizes AS (
                    SELECT place, first_row, list_avg(%4$s) AS size
                    FROM (SELECT place, _row, cell::DOUBLE AS cell FROM %3$s) ASOF JOIN files ON _row >= first_row
                    WHERE isfinite(cell) AND cell <> 0 GROUP BY place, first_row HAVING count(*) >= %5$s)
                FROM (SELECT place, min(filled), arg_min(first_row, filled) FROM fills GROUP BY place)
                LEFT JOIN (SELECT place, min(size), max(size), arg_min(first_row, size), arg_max(first_row, size)
                           FROM sizes GROUP BY place) USING (place)
                """.formatted(
                                Sql.join(List.copyOf(names.keySet()), String::valueOf),
                                cells(column -> true, ProfileSql::isFilled),
                                quantities(),
                                DECILES,
                                Profile.FEWEST_ROWS),
                row -> {
                    double filled = brief(row.getDouble(2));
                    ranges.put(
                            row.getInt(1),
                            row.getObject(4) == null
                                    ? new Profile.Range(filled, null, null)
                                    : new Profile.Range(filled, brief(row.getDouble(4)), brief(row.getDouble(5))));
                    ends.put(
                            dataset.columns().get(row.getInt(1)).name(),
                            new Profile.EndFiles(
                                    names.getOrDefault(row.getLong(3), ""),
                                    names.getOrDefault(row.getLong(6), ""),
                                    names.getOrDefault(row.getLong(7), "")));
                });
        return ranges;
    }

    private String quantities() {
        return cells(this::isQuantity, column -> Sql.name(column.name()) + "::DOUBLE");
    }

    /** Text that begins with a digit is mostly a date or a period, which moves on by itself. */
    private Map<Integer, Map<String, Double>> mixes(Map<String, String> names) {
        Map<Integer, Map<String, Double>> mixes = new HashMap<>();
        session.forEach(
                """
                SELECT place, cell, count(*) / sum(count(*)) OVER own
                FROM (SELECT place, left(cell::VARCHAR, %s) AS cell FROM %s) WHERE cell IS NOT NULL GROUP BY place, cell
                WINDOW own AS (PARTITION BY place)
                QUALIFY count(*) OVER own <= %s AND NOT bool_and(cell[1] BETWEEN '0' AND '9') OVER own
                """.formatted(
                                NAME_LENGTH,
                                cells(this::mayHaveFewValues, column -> Sql.name(column.name()) + "::VARCHAR"),
                                FEW_VALUES),
                row -> {
                    String digest = Sha256.of(row.getString(2)).substring(0, DIGEST_DIGITS);
                    names.put(digest, row.getString(2));
                    mixes.computeIfAbsent(row.getInt(1), place -> new TreeMap<>())
                            .merge(digest, brief(row.getDouble(3)), Double::sum);
                });
        return mixes;
    }

    /** A row for each cell of these columns, so that a wide table costs no more aggregates than a narrow one. */
    private String cells(Predicate<Column> wanted, Function<Column, String> cell) {
        List<Column> columns = dataset.columns().stream().filter(wanted).toList();
        return "(SELECT unnest([%s]::INTEGER[]) AS place, unnest([%s]) AS cell, _row FROM picked)"
                .formatted(
                        Sql.join(
                                columns,
                                column -> String.valueOf(dataset.columns().indexOf(column))),
                        Sql.join(columns, cell));
    }

    private static String isFilled(Column column) {
        return (column.masked().type() == Scalar.TEXT ? "coalesce(%s <> '', false)" : "%s IS NOT NULL")
                .formatted(Sql.name(column.name()));
    }

    private boolean isQuantity(Column column) {
        return Literals.isNumeric(column.type()) && isPlain(column) && !column.namesSomething();
    }

    private boolean mayHaveFewValues(Column column) {
        return (column.type() == Scalar.TEXT || column.type() == Scalar.BOOLEAN) && isPlain(column);
    }

    private boolean isPlain(Column column) {
        return !column.isPersonal()
                && !dataset.key().contains(column.name())
                && dataset.foreignKeys().stream().noneMatch(key -> key.columns().contains(column.name()));
    }

    /** Also keeps the order in which threads add up out of the result. */
    private static double brief(double value) {
        return Math.round(value * 1e4) / 1e4;
    }
}
