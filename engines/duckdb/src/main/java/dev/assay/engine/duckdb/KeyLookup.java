package dev.assay.engine.duckdb;

import dev.assay.contracts.model.Dataset;
import dev.assay.tables.PlannedFiles;
import dev.assay.tables.TableTransaction;
import dev.assay.tables.TableVersion;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;

/**
 * Reads the rows of a few keys from a large table, each with a scan of its own. Given a list of texts, DuckDB compares
 * only their first eight bytes with a row group's bounds, and many keys begin alike.
 */
record KeyLookup(int fieldId, List<String> keys) {
    /** Beyond these, one scan of the key column is as quick, whatever the bounds. */
    private static final int MOST_KEYS = 10;

    private static final int FEWEST_STORED_ROWS = 1_000_000;

    /** For the keys of {@code merging}, if that pays. */
    static Optional<KeyLookup> ofBatch(Session session, Dataset dataset, TableTransaction silver) {
        long stored = silver.base().map(TableVersion::rows).orElse(0L);
        if (dataset.key().size() > 1
                || stored < FEWEST_STORED_ROWS
                || session.count("SELECT count(*) FROM merging") > MOST_KEYS) {
            return Optional.empty();
        }
        int index =
                dataset.columns().indexOf(dataset.column(dataset.key().get(0)).orElseThrow());
        NestedField key = silver.schema().columns().get(index);
        if (!key.type().equals(Types.StringType.get())) {
            return Optional.empty();
        }
        List<String> keys = session.list(
                "SELECT DISTINCT v%1$s FROM merging WHERE v%1$s IS NOT NULL".formatted(index), row -> row.getString(1));
        return Optional.of(new KeyLookup(key.fieldId(), keys))
                .filter(lookup -> !keys.isEmpty() && lookup.beatsOneScan(session, silver.baseFiles()));
    }

    /** Keys that came in no order lie within the bounds of every row group, and each would read the whole column. */
    boolean beatsOneScan(Session session, PlannedFiles files) {
        String looks = "len(list_filter([%s], lambda k: coalesce(k BETWEEN stats_min_value AND stats_max_value, true)))"
                .formatted(Sql.texts(keys));
        return session.count(
                        "SELECT sum(row_group_num_rows * (1 - %s)) FROM parquet_metadata([%s]) WHERE path_in_schema = %s"
                                .formatted(
                                        looks,
                                        Sql.texts(session.paths(files.data())),
                                        Sql.text(Objects.requireNonNull(
                                                files.schema().findColumnName(fieldId)))))
                > 0;
    }

    /** @param files a scan whose columns go by their field ids */
    String in(String files) {
        return keys.stream()
                .map(key -> "SELECT *, file_index, file_row_number FROM %s WHERE f%s = %s"
                        .formatted(files, fieldId, Sql.text(key)))
                .collect(Collectors.joining(" UNION ALL ", "(", ")"));
    }
}
