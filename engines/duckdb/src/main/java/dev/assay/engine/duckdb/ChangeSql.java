package dev.assay.engine.duckdb;

import dev.assay.tables.ChangedRows;
import dev.assay.tables.PlannedFiles;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.Schema;

/** The rows that a table gained and lost. */
final class ChangeSql {
    /** How many times a row was gained; negative if it was lost. No user's column has a control character in its name. */
    static final String TIMES = Sql.name("\u0001times");

    private ChangeSql() {}

    /** The table's columns and {@link #TIMES}. The same row may be both gained and lost. */
    static String signed(Session session, ChangedRows changes) {
        List<String> parts =
                new ArrayList<>(List.of(times(ParquetSql.scan(session, PlannedFiles.none(changes.schema())), 0)));
        for (ChangedRows.Stretch stretch : changes.stretches()) {
            lost(session, stretch).forEach(rows -> parts.add(times(rows, -1)));
            lost(session, stretch.reversed()).forEach(rows -> parts.add(times(rows, 1)));
        }
        return "(" + String.join(" UNION ALL ", parts) + ")";
    }

    /** Each distinct row once, and none whose gains and losses cancel out. */
    static String net(String signed, Schema schema) {
        return "(SELECT %1$s, sum(%2$s)::BIGINT AS %2$s FROM %3$s GROUP BY %1$s HAVING sum(%2$s) <> 0)"
                .formatted(Sql.join(schema.columns(), column -> Sql.name(column.name())), TIMES, signed);
    }

    /** The rows of a {@link #net} relation that were gained, or with a sign of -1 those that were lost, each as often. */
    static String spelledOut(String net, int sign) {
        return "(SELECT * REPLACE (unnest(range(abs(%1$s))) AS %1$s) FROM %2$s WHERE sign(%1$s) = %3$s)"
                .formatted(TIMES, net, sign);
    }

    static String times(String rows, int sign) {
        return "SELECT *, %s AS %s FROM %s".formatted(sign, TIMES, rows);
    }

    private static List<String> lost(Session session, ChangedRows.Stretch stretch) {
        List<String> parts = new ArrayList<>();
        if (!stretch.dropped().data().isEmpty()) {
            parts.add(ParquetSql.scan(session, stretch.dropped()));
        }
        PlannedFiles deleted = stretch.deleted();
        if (deleted.data().isEmpty() || deleted.positionDeletes().isEmpty()) {
            return parts;
        }
        List<String> withRows = deleted.positionDeletes().stream()
                .filter(file -> keepsRows(session, file))
                .toList();
        if (!withRows.isEmpty()) {
            parts.add("(SELECT %s FROM %s x WHERE x.file_path IN (%s))"
                    .formatted(
                            Sql.join(
                                    deleted.schema().columns(),
                                    column -> "CAST(x.row.%1$s AS %2$s) AS %1$s"
                                            .formatted(Sql.name(column.name()), DuckTypes.of(column.type()))),
                            ParquetSql.read(session, withRows),
                            Sql.texts(deleted.data())));
        }
        if (withRows.size() < deleted.positionDeletes().size()) {
            parts.add(ParquetSql.scanDeleted(session, deleted.without(Set.copyOf(withRows))));
        }
        return parts;
    }

    private static boolean keepsRows(Session session, String deletes) {
        return session.count("SELECT count(*) FROM parquet_schema(%s) WHERE field_id = %s"
                        .formatted(
                                Sql.texts(session.paths(List.of(deletes))), MetadataColumns.DELETE_FILE_ROW_FIELD_ID))
                > 0;
    }
}
