package dev.assay.engine;

import dev.assay.contracts.model.Dataset;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Counts the keys that silver shows with an older row, since their newest is in quarantine. Its SQL is for every engine,
 * over relations that have the values as {@code v0}, {@code v1}, ..., {@code _batch_id} and {@code _row}.
 */
public record StaleKeys(Dataset dataset, Places places) {

    /** The dataset with only the columns that decide it, which are much less to read. */
    public static Dataset narrowed(Dataset dataset) {
        return new Dataset(
                dataset.name(),
                dataset.columns().stream()
                        .filter(column -> dataset.load().deleteWhen() != null
                                || dataset.key().contains(column.name())
                                || column.name().equals(dataset.load().sequenceBy()))
                        .toList(),
                dataset.key(),
                dataset.load(),
                dataset.read(),
                dataset.table(),
                List.of(),
                List.of(),
                dataset.wording());
    }

    /** Those that silver must give it, with their numbers in the contract. */
    public List<Integer> columns() {
        return Stream.concat(
                        dataset.key().stream(), Stream.ofNullable(dataset.load().sequenceBy()))
                .map(this::indexOf)
                .distinct()
                .toList();
    }

    /**
     * Silver names only the first row that brought a key's values, so a later one that repeats them is found among the
     * judged rows.
     *
     * @param rejected those of the judged rows that are in quarantine
     * @param good the others
     */
    public String sql(String rejected, String good, String silver) {
        String key = dataset.key().stream().map(name -> "v" + indexOf(name)).collect(Collectors.joining(", "));
        String sequenceBy = dataset.load().sequenceBy();
        String version = "%s, %s AS seq, %s AS place, _row"
                .formatted(key, sequenceBy == null ? "0" : "v" + indexOf(sequenceBy), places.placeSql());
        List<String> order =
                dataset.load().orderedBy() != null ? List.of("seq", "place", "_row") : List.of("place", "seq", "_row");
        // A sequence that cannot be read decides nothing, so such a row is the newest until another one comes.
        return """
                WITH r AS (
                    SELECT * FROM (
                        SELECT *, row_number() OVER (PARTITION BY %2$s, seq IS NULL ORDER BY %6$s DESC) AS newest
                        FROM (SELECT %1$s FROM %3$s))
                    WHERE newest = 1),
                g AS (SELECT %1$s, 0 AS shown FROM %4$s UNION ALL SELECT %1$s, 1 AS shown FROM %5$s)
                SELECT count(*) FROM (
                    SELECT DISTINCT %2$s FROM (
                        SELECT %2$s FROM g JOIN r USING (%2$s) GROUP BY %2$s, r.place, r._row
                        HAVING max(shown) = 1 AND NOT bool_or(CASE %7$s ELSE false END)))
                """.formatted(
                        version,
                        key,
                        rejected,
                        good,
                        silver,
                        String.join(" DESC, ", order),
                        order.stream()
                                .map("WHEN g.%1$s <> r.%1$s THEN g.%1$s > r.%1$s"::formatted)
                                .collect(Collectors.joining(" ")));
    }

    private int indexOf(String column) {
        return dataset.columns().indexOf(dataset.column(column).orElseThrow());
    }
}
