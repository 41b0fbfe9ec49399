package dev.assay.engine.duckdb;

import dev.assay.core.ColumnNames;
import dev.assay.core.Folders;
import dev.assay.tables.PlannedFiles;
import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types.NestedField;

/** Reads and writes the Parquet files of Iceberg tables, by field id. */
final class ParquetSql {
    /** A larger dictionary costs time on every column of distinct values, and saves nothing that zstd does not. */
    private static final String ENCODING = "DICTIONARY_SIZE_LIMIT 4096, WRITE_BLOOM_FILTER false";

    private static final String FORMAT = "FORMAT parquet, COMPRESSION zstd, COMPRESSION_LEVEL 1, " + ENCODING;

    private static final int USUAL_ROW_BYTES = 10;
    private static final int USUAL_FIELDS = 64;
    private static final int ROW_GROUP_ROWS = 122_880;
    private static final int DICTIONARY_BYTES = 1 << 20;

    static final String FILE = Sql.name("\u0001file");
    static final String POSITION = Sql.name("\u0001position");

    private ParquetSql() {}

    /** A file with the columns that it has itself. A folder named like a=b adds none. */
    static String read(Path file) {
        return "read_parquet(" + Sql.text(file.toString()) + ", hive_partitioning = false)";
    }

    /** The same for files that a manifest names. */
    static String read(Session session, List<String> locations) {
        return "read_parquet([" + Sql.texts(session.paths(locations)) + "], hive_partitioning = false)";
    }

    /** The table's rows. */
    static String scan(Session session, PlannedFiles files) {
        return scan(session, files, "", "ANTI", Optional.empty());
    }

    /** The rows that the position deletes take away, of which there must be some if there are data files. */
    static String scanDeleted(Session session, PlannedFiles files) {
        return scan(session, files, "", "SEMI", Optional.empty());
    }

    /** The table's rows, and where each is: {@code _file}, an index into the data files, and {@code _position}. */
    static String scanWithPositions(Session session, PlannedFiles files) {
        return scanWithPositions(session, files, Optional.empty());
    }

    /** The same as {@link #FILE} and {@link #POSITION}, for a model, whose columns may have any names. */
    static String scanBesidePositions(Session session, PlannedFiles files) {
        return scan(
                session,
                files,
                ", d.file_index AS " + FILE + ", d.file_row_number AS " + POSITION,
                "ANTI",
                Optional.empty());
    }

    static String scanWithPositions(Session session, PlannedFiles files, Optional<KeyLookup> only) {
        return scan(session, files, ", d.file_index AS _file, d.file_row_number AS _position", "ANTI", only);
    }

    /** The same with Assay's own columns alone. */
    static String positions(Session session, PlannedFiles files) {
        return scanWithPositions(session, files.withColumns(ColumnNames::isReserved));
    }

    /**
     * One column of every row in the data files, of which there must be some. DuckDB takes a pattern into a scan only if
     * nothing stands between them, and then tests each value of a dictionary once.
     */
    static String column(Session session, PlannedFiles files, NestedField column) {
        return "read_parquet([%s], hive_partitioning = false, schema = MAP {%s})"
                .formatted(Sql.texts(onEveryCore(session, session.paths(files.data()))), byId(column, column.name()));
    }

    private static String scan(
            Session session, PlannedFiles files, String positions, String joinOfDeletes, Optional<KeyLookup> only) {
        List<NestedField> columns = files.schema().columns();
        // Inside, columns go by their ids, so that a user's column named file_index hides nothing.
        String select = Sql.join(columns, column -> "d.f" + column.fieldId() + " AS " + Sql.name(column.name()));
        if (files.data().isEmpty()) {
            return """
                    (SELECT %s FROM (SELECT %s, 0::UBIGINT AS file_index, 0::BIGINT AS file_row_number) d WHERE false)
                    """.formatted(
                    select + positions,
                    Sql.join(columns, column -> "NULL::" + DuckTypes.of(column.type()) + " AS f" + column.fieldId()));
        }
        String deletes = files.positionDeletes().isEmpty()
                ? ""
                : """
                %s JOIN (SELECT f.index, x.pos
                         FROM %s x JOIN %s f ON x.file_path = f.path) gone
                ON d.file_index = gone.index AND d.file_row_number = gone.pos
                """.formatted(joinOfDeletes, read(session, files.positionDeletes()), numbered(files.data()));
        List<String> paths = session.paths(files.data());
        String data = "read_parquet([%s], hive_partitioning = false, explicit_cardinality = %s, schema = MAP {%s})"
                .formatted(
                        Sql.texts(only.isPresent() ? paths : onEveryCore(session, paths)),
                        roughRows(paths),
                        Sql.join(columns, column -> byId(column, "f" + column.fieldId())));
        return "(SELECT %s FROM %s d %s)"
                .formatted(
                        select + positions, only.map(lookup -> lookup.in(data)).orElse(data), deletes);
    }

    /** Given a schema, DuckDB reads a lone file on one thread, however many row groups it has. */
    private static List<String> onEveryCore(Session session, List<String> paths) {
        return paths.size() > 1 || roughRows(paths) < 2 * ROW_GROUP_ROWS
                ? paths
                : Stream.concat(paths.stream(), session.emptyFile().stream()).toList();
    }

    /** Given a schema, DuckDB takes each file for 1,000 rows, and would build a join's hash table from the larger side. */
    private static long roughRows(List<String> paths) {
        return 1 + paths.stream().mapToLong(path -> new File(path).length()).sum() / USUAL_ROW_BYTES;
    }

    /** Writes the relation's columns that the schema names into the folder. */
    static String write(String relation, Schema schema, Path folder) {
        return """
                COPY (SELECT %s FROM %s) TO %s (%s, FIELD_IDS {%s}, FILE_SIZE_BYTES '256MB')
                """.formatted(
                        Sql.join(schema.columns(), ParquetSql::cast),
                        relation,
                        Sql.text(folder.toString()),
                        FORMAT + narrowing(schema),
                        Sql.join(schema.columns(), ParquetSql::fieldId));
    }

    /** What {@link #write} has left in the folder. */
    static PlannedFiles writtenTo(Path folder, Schema schema) {
        return new PlannedFiles(
                schema, Folders.children(folder).stream().map(Path::toString).toList(), List.of());
    }

    /** For a file that only this session reads. */
    static String writeScratch(String select, Schema shape, Path file) {
        return "COPY (%s) TO %s (FORMAT parquet, COMPRESSION uncompressed, %s)"
                .formatted(select, Sql.text(file.toString()), ENCODING + narrowing(shape));
    }

    /** From the files' footers, and so with the deleted ones. */
    static long storedRows(Session session, PlannedFiles files) {
        return files.data().isEmpty()
                ? 0
                : session.count("SELECT sum(num_rows) FROM parquet_file_metadata([%s])"
                        .formatted(Sql.texts(session.paths(files.data()))));
    }

    /** Each thread holds a whole row group and a dictionary for every column, which a wide table has no room for. */
    private static String narrowing(Schema schema) {
        int fields = schema.idToName().size();
        int shares = fields / USUAL_FIELDS + 1;
        return shares == 1
                ? ""
                : ", ROW_GROUP_SIZE %s, STRING_DICTIONARY_PAGE_SIZE_LIMIT %s"
                        .formatted(ROW_GROUP_ROWS / shares, DICTIONARY_BYTES / shares);
    }

    /** @param positions a relation of {@code _file} and {@code _position} */
    static String writePositionDeletes(String positions, PlannedFiles files, Path folder) {
        return writePositionDeletes(positions, false, files, folder);
    }

    /** @param withRows whether it also has each row as a struct, {@code _values}, to be kept in Iceberg's optional column */
    static String writePositionDeletes(String positions, boolean withRows, PlannedFiles files, Path folder) {
        NestedField row = NestedField.optional(
                MetadataColumns.DELETE_FILE_ROW_FIELD_ID,
                MetadataColumns.DELETE_FILE_ROW_FIELD_NAME,
                files.schema().asStruct());
        // The path must be the manifest's to the letter, or other readers ignore the delete without a word.
        String deletes = "SELECT f.path AS file_path, p._position AS pos%s FROM %s p JOIN %s f ON p._file = f.index"
                .formatted(
                        withRows
                                ? ", CAST(p._values AS " + DuckTypes.of(row.type()) + ") AS " + Sql.name(row.name())
                                : "",
                        positions,
                        numbered(files.data()));
        List<NestedField> columns = List.of(MetadataColumns.DELETE_FILE_PATH, MetadataColumns.DELETE_FILE_POS, row);
        return writePositionDeletes(deletes, columns.subList(0, withRows ? 3 : 2), folder);
    }

    static String writePositionDeletes(String select, List<NestedField> columns, Path folder) {
        return "COPY (%s ORDER BY file_path, pos) TO %s (%s, FIELD_IDS {%s}, PRESERVE_ORDER true)"
                .formatted(
                        select,
                        Sql.text(folder.resolve("deletes.parquet").toString()),
                        FORMAT,
                        Sql.join(columns, ParquetSql::fieldId));
    }

    static String numbered(List<String> paths) {
        List<Integer> indexes = IntStream.range(0, paths.size()).boxed().toList();
        return "(SELECT unnest([%s]::UBIGINT[]) AS index, unnest([%s]) AS path)"
                .formatted(Sql.join(indexes, String::valueOf), Sql.texts(paths));
    }

    private static String byId(NestedField column, String name) {
        return "%s: {name: %s, type: %s, default_value: NULL}"
                .formatted(column.fieldId(), Sql.text(name), Sql.text(DuckTypes.of(column.type())));
    }

    static String cast(NestedField column) {
        String name = Sql.name(column.name());
        return "CAST(" + name + " AS " + DuckTypes.of(column.type()) + ") AS " + name;
    }

    private static String fieldId(NestedField field) {
        String name = Sql.name(field.name()) + ": ";
        if (field.type().isPrimitiveType()) {
            return name + field.fieldId();
        }
        return name + "{__duckdb_field_id: " + field.fieldId() + ", "
                + Sql.join(field.type().asNestedType().fields(), ParquetSql::fieldId) + "}";
    }
}
