package dev.assay.engine.spark;

import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.engine.spark.dialect.Sql;
import dev.assay.tables.PlannedFiles;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.spark.connect.proto.Read;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructField;
import scala.runtime.BoxedUnit;

/**
 * A view of a table's rows. Its columns go by their ids, so that no user's name hides another; {@code _file} and
 * {@code _position} say where each row is.
 */
record Scan(String view, Schema schema) {
    /** Spark spells a file's location in its own way, but not its last parts, which Assay chose. */
    private static final int NAMING_PARTS = 3;

    static Scan of(Job job, PlannedFiles files) {
        Scan scan = new Scan(job.newName("scan"), files.schema());
        List<NestedField> columns = files.schema().columns();
        if (files.data().isEmpty()) {
            job.define(
                    scan.view,
                    "SELECT %s, '' AS _file, 0L AS _position WHERE false"
                            .formatted(Sql.list(
                                    columns, column -> SparkTypes.cast("NULL", column.type()) + " AS " + id(column))));
            return scan;
        }
        requireTellable(files.data());
        String data = scan.view + "_data";
        List<String> select = new ArrayList<>(columns.stream()
                .map(column -> Sql.name(readAs(column)) + " AS " + id(column))
                .toList());
        select.add("substring_index(_metadata.file_path, '/', -" + NAMING_PARTS + ") AS _file");
        select.add("_metadata.row_index AS _position");
        read(
                job,
                data,
                columns.stream()
                        .map(column -> SparkTypes.field(readAs(column), column))
                        .toList(),
                files.data(),
                select.toArray(String[]::new));
        String deletes = "";
        if (!files.positionDeletes().isEmpty()) {
            read(
                    job,
                    data + "_gone",
                    List.of(
                            DataTypes.createStructField("file_path", DataTypes.StringType, true),
                            DataTypes.createStructField("pos", DataTypes.LongType, true)),
                    files.positionDeletes(),
                    "*");
            deletes = " LEFT ANTI JOIN %s_gone ON _file = substring_index(file_path, '/', -%s) AND _position = pos"
                    .formatted(data, NAMING_PARTS);
        }
        job.define(scan.view, "SELECT * FROM " + data + deletes);
        return scan;
    }

    /** What {@code _file} is for the file at this location. */
    static String fileOf(String location) {
        List<String> parts = List.of(location.split("/", -1));
        return String.join("/", parts.subList(parts.size() - NAMING_PARTS, parts.size()));
    }

    String column(String name) {
        return id(schema.asStruct().field(name));
    }

    String column(int index) {
        return id(schema.columns().get(index));
    }

    /** A subquery with these columns under their names, and each row's place. */
    String with(String... names) {
        return "(SELECT %s, _file, _position FROM %s)"
                .formatted(Sql.list(List.of(names), name -> column(name) + " AS " + Sql.name(name)), view);
    }

    /** A SELECT of the table as its users know it. */
    String named() {
        return "SELECT " + Sql.list(schema.columns(), column -> id(column) + " AS " + Sql.name(column.name()))
                + " FROM " + view;
    }

    /** Its own name, unless that would hide Spark's column about the file. */
    private static String readAs(NestedField column) {
        return column.name().equalsIgnoreCase("_metadata") ? "assay" + column.name() + column.fieldId() : column.name();
    }

    private static String id(NestedField column) {
        return "f" + column.fieldId();
    }

    private static void read(
            Job job, String view, List<StructField> columns, List<String> locations, String... select) {
        // The usual reader sends its schema without the ids, and every column would be NULL.
        Read.DataSource source = Read.DataSource.newBuilder()
                .setFormat("parquet")
                .setSchema(DataTypes.createStructType(columns).json())
                // Else a folder named like a=b would add a column.
                .putOptions("recursiveFileLookup", "true")
                .addAllPaths(locations.stream().map(Transit::pattern).toList())
                .build();
        job.run(spark -> spark.newDataFrame(relation -> {
                    relation.getReadBuilder().setDataSource(source);
                    return BoxedUnit.UNIT;
                })
                .selectExpr(select)
                .createOrReplaceTempView(view));
    }

    /** Otherwise a delete could miss its row without a word. */
    private static void requireTellable(List<String> locations) {
        Set<String> seen = new HashSet<>();
        for (String location : locations) {
            if (!fileOf(location).matches("[\\w./=-]+") || !seen.add(fileOf(location))) {
                throw new AssayException(
                        ErrorCode.INTERNAL,
                        location
                                + " is not named as Assay names its files, so Spark cannot tell it from the others. `assay rebuild` writes the table anew.");
            }
        }
    }
}
