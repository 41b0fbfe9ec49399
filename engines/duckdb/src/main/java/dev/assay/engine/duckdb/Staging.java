package dev.assay.engine.duckdb;

import dev.assay.core.Folders;
import dev.assay.tables.Partition;
import dev.assay.tables.PlannedFiles;
import dev.assay.tables.StoredPartition;
import dev.assay.tables.TableTransaction;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.iceberg.types.Types.NestedField;

/** Writes rows and position deletes into a transaction, in the partitions of its table. */
final class Staging {
    private record Slice(Partition partition, long firstRow, long lastRow) {}

    private Staging() {}

    /** @param relation what may follow {@code FROM}, with every column of the transaction's schema */
    static void rows(Session session, TableTransaction transaction, String relation) {
        transaction.stagePartitions(folder -> write(session, transaction, relation, folder));
    }

    /** For a session that had to be told its folder before it was confined. Returns each partition's folder. */
    static Map<Partition, Path> write(Session session, TableTransaction transaction, String relation, Path folder) {
        if (!transaction.partitioning().isPartitioned()) {
            session.run(ParquetSql.write(relation, transaction.schema(), folder));
            return Map.of(Partition.WHOLE, folder);
        }
        // DuckDB's own PARTITION_BY would put the values into paths, and hold a buffer for every partition.
        PartitionSql partitions = new PartitionSql(session, transaction.partitioning());
        List<NestedField> columns = transaction.schema().columns();
        session.run("CREATE TABLE assay_sorted AS FROM (SELECT %s, %s FROM (FROM %s) r) ORDER BY %s"
                .formatted(
                        partitions.keys(),
                        Sql.join(columns, column -> "r." + Sql.name(column.name()) + " AS f" + column.fieldId()),
                        relation,
                        partitions.keyNames()));
        String named = Sql.join(columns, column -> "f" + column.fieldId() + " AS " + Sql.name(column.name()));
        Map<Partition, Path> folders = new LinkedHashMap<>();
        for (Slice slice : slices(session, transaction, partitions)) {
            Path own = Folders.create(folder.resolve(Integer.toString(folders.size())));
            String rows = "(SELECT %s FROM (FROM assay_sorted WHERE rowid BETWEEN %s AND %s AND %s))"
                    .formatted(named, slice.firstRow(), slice.lastRow(), partitions.is(slice.partition()));
            session.run(ParquetSql.write(rows, transaction.schema(), own));
            folders.put(slice.partition(), own);
        }
        session.run("DROP TABLE assay_sorted");
        return folders;
    }

    /**
     * @param positions a table or a query in brackets, with {@code _file} and {@code _position} as {@link
     *     ParquetSql#scanWithPositions} gives them for the transaction's base files
     */
    static void deletes(Session session, TableTransaction transaction, String positions) {
        deletes(session, transaction, positions, false);
    }

    /** @param withRows see {@link ParquetSql#writePositionDeletes(String, boolean, PlannedFiles, Path)} */
    static void deletes(Session session, TableTransaction transaction, String positions, boolean withRows) {
        PlannedFiles base = transaction.baseFiles();
        if (!transaction.partitioning().isPartitioned()) {
            transaction.stagePositionDeletes(
                    folder -> session.run(ParquetSql.writePositionDeletes(positions, withRows, base, folder)));
            return;
        }
        session.run("CREATE TABLE assay_positions AS SELECT _file, _position" + (withRows ? ", _values" : "") + " FROM "
                + positions + " ORDER BY _file");
        Set<Integer> touched =
                new HashSet<>(session.list("SELECT DISTINCT _file FROM assay_positions", row -> row.getInt(1)));
        Map<String, Integer> indexes = new HashMap<>();
        IntStream.range(0, base.data().size())
                .forEach(i -> indexes.put(base.data().get(i), i));
        // Readers apply a delete only to the data files of the partition that its manifest names.
        for (StoredPartition partition : transaction.basePartitions()) {
            List<String> files = partition.locations().stream()
                    .filter(file -> touched.contains(indexes.get(file)))
                    .toList();
            if (!files.isEmpty()) {
                String own =
                        "(SELECT * REPLACE (list_position([%1$s], _file) - 1 AS _file) FROM (FROM assay_positions WHERE _file IN (%1$s)))"
                                .formatted(Sql.join(files, file -> Objects.toString(indexes.get(file))));
                PlannedFiles numbered = new PlannedFiles(base.schema(), files, List.of());
                transaction.stagePositionDeletes(
                        partition,
                        folder -> session.run(ParquetSql.writePositionDeletes(own, withRows, numbered, folder)));
            }
        }
        session.run("DROP TABLE assay_positions");
    }

    private static List<Slice> slices(Session session, TableTransaction transaction, PartitionSql partitions) {
        long count =
                session.count("SELECT count(*) FROM (SELECT DISTINCT " + partitions.keyNames() + " FROM assay_sorted)");
        long rows = session.count("SELECT count(*) FROM assay_sorted");
        transaction.partitioning().requireFewEnough(transaction.name(), count, rows);
        return session.list(
                "SELECT " + partitions.keyNames() + ", min(rowid) AS first_row, max(rowid) AS last_row"
                        + " FROM assay_sorted GROUP BY ALL ORDER BY first_row",
                row -> new Slice(partitions.read(row), row.getLong("first_row"), row.getLong("last_row")));
    }
}
