package dev.assay.engine.spark;

import dev.assay.contracts.model.TableSettings.EngineName;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.engine.spark.dialect.Sql;
import dev.assay.engine.spark.rows.PartitionKey;
import dev.assay.tables.Partition;
import dev.assay.tables.Partitioning;
import dev.assay.tables.StoredPartition;
import dev.assay.tables.TableTransaction;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/** Has the cluster write rows and position deletes, and stages them in a transaction, in the partitions of its table. */
record Output(Job job, TableTransaction transaction) {
    private static final Schema POSITIONS =
            new Schema(MetadataColumns.DELETE_FILE_PATH, MetadataColumns.DELETE_FILE_POS);
    /** The column by which Spark divides its output. Its name is one that no user would think of. */
    private static final String FOLDER = "assay_folder_4f1c";

    /** @param value for each column of the transaction's schema, by its index, an expression over the relation */
    void rows(String relation, IntFunction<String> value) {
        try (Transit transit = new Transit(transaction)) {
            if (transaction.partitioning().isPartitioned()) {
                partitioned(transit, relation, value);
            } else {
                // Else there would be a file for each of the cluster's partitions, however few the rows.
                whole(transit, "SELECT /*+ REBALANCE */ " + columns(value) + " FROM " + relation);
            }
        }
    }

    /** For a transaction that is not partitioned, with a file for each part of the input. */
    void rowsAsRead(Transit transit, String relation, IntFunction<String> value) {
        whole(transit, "SELECT " + columns(value) + " FROM " + relation);
    }

    /** @param positions a relation with {@code _file} and {@code _position} of the transaction's base files */
    void deletes(String positions) {
        List<StoredPartition> partitions = transaction.basePartitions();
        List<String> files = new ArrayList<>();
        for (int i = 0; i < partitions.size(); i++) {
            for (String location : partitions.get(i).locations()) {
                // The path must be the manifest's to the letter, or other readers ignore the delete.
                files.add("(%s, %s, %s)".formatted(Sql.text(Scan.fileOf(location)), Sql.text(location), i));
            }
        }
        if (files.isEmpty()) {
            return;
        }
        try (Transit transit = new Transit(transaction)) {
            Map<String, List<String>> written =
                    write(transit, """
                    SELECT file_path, _position AS pos, %1$s FROM %2$s JOIN (VALUES %3$s) files(_file, file_path, %1$s) USING (_file)
                    DISTRIBUTE BY file_path SORT BY %1$s, file_path, pos
                    """.formatted(FOLDER, positions, String.join(", ", files)), FOLDER);
            written.forEach((folder, own) -> transaction.stagePositionDeletes(
                    partitions.get(Integer.parseInt(folder.substring(FOLDER.length() + 1))),
                    target -> transit.adopt(own, POSITIONS, target)));
        }
    }

    private void whole(Transit transit, String select) {
        List<String> files =
                write(transit, select).values().stream().flatMap(List::stream).toList();
        transaction.stageRows(folder -> transit.adopt(files, transaction.schema(), folder));
    }

    /** A folder is named by a hash of its keys, since values in paths would be a leak and could be too long. */
    private void partitioned(Transit transit, String relation, IntFunction<String> value) {
        List<NestedField> columns = transaction.schema().columns();
        String keyed = job.newName("keyed");
        job.keep(
                keyed,
                "SELECT *, sha2(to_json(keys), 256) AS folder FROM (SELECT *, array(%s) AS keys FROM (SELECT %s FROM %s))"
                        .formatted(
                                Sql.list(
                                        transaction.partitioning().fields(),
                                        field -> key(field, "c" + columns.indexOf(field.source()))),
                                Sql.list(
                                        columns.size(),
                                        i -> SparkTypes.cast(
                                                        value.apply(i),
                                                        columns.get(i).type()) + " AS c" + i),
                                relation));
        List<Row> found = job.rows("SELECT folder, keys, count(*) FROM " + keyed + " GROUP BY folder, keys");
        transaction
                .partitioning()
                .requireFewEnough(
                        transaction.name(),
                        found.size(),
                        found.stream().mapToLong(row -> row.getLong(2)).sum());
        Map<String, List<String>> written = write(
                transit,
                "SELECT /*+ REBALANCE(%2$s) */ %1$s, folder AS %2$s FROM %3$s"
                        .formatted(columns(i -> "c" + i), FOLDER, keyed),
                FOLDER);
        transaction.stagePartitions(folder -> {
            Map<Partition, Path> folders = new LinkedHashMap<>();
            for (Row partition : found) {
                Path own = folder.resolve(Integer.toString(folders.size()));
                transit.adopt(
                        written.getOrDefault(FOLDER + "=" + partition.getString(0), List.of()),
                        transaction.schema(),
                        own);
                written.remove(FOLDER + "=" + partition.getString(0));
                folders.put(new Partition(partition.<@Nullable String>getList(1)), own);
            }
            return folders;
        });
        if (!written.isEmpty()) {
            throw new AssayException(
                    ErrorCode.ENGINE_FAILED,
                    "Spark computed the rows of " + transaction.name() + " twice, with two results.");
        }
    }

    private String key(Partitioning.Field field, String value) {
        String function = job.newName("assay_key");
        job.run(spark -> spark.udf()
                .register(
                        function, new PartitionKey(field.term(), field.source().type()), DataTypes.StringType));
        String internal = switch (field.source().type().typeId()) {
            case DATE -> "unix_date(" + value + ")";
            case TIMESTAMP -> "unix_micros(CAST(" + value + " AS TIMESTAMP))";
            default -> value;
        };
        return function + "(CAST(" + internal + " AS STRING))";
    }

    private String columns(IntFunction<String> value) {
        List<NestedField> columns = transaction.schema().columns();
        return Sql.list(
                columns.size(),
                i -> SparkTypes.cast(value.apply(i), columns.get(i).type()) + " AS "
                        + Sql.name(columns.get(i).name()));
    }

    private Map<String, List<String>> write(Transit transit, String select, String... folders) {
        job.run(spark -> spark.sql(select)
                .write()
                .partitionBy(folders)
                .option("compression", "zstd")
                .option("mapreduce.fileoutputcommitter.marksuccessfuljobs", true)
                .parquet(transit.output()));
        transaction.computedBy(EngineName.SPARK);
        return transit.written();
    }
}
