package dev.assay.engine.duckdb;

import dev.assay.core.ColumnNames;
import dev.assay.engine.Rewriter;
import dev.assay.tables.PlannedFiles;
import java.nio.file.Path;
import java.util.List;
import org.apache.iceberg.Schema;

record DuckDbRewriter(Session session) implements Rewriter {
    @Override
    public List<Deleted> deleted(List<String> positionDeletes) {
        if (positionDeletes.isEmpty()) {
            return List.of();
        }
        return session.list(
                "SELECT file_index, file_path, count(*) FROM " + ParquetSql.read(session, positionDeletes)
                        + " GROUP BY ALL",
                row -> new Deleted(positionDeletes.get(row.getInt(1)), row.getString(2), row.getLong(3)));
    }

    @Override
    public void writeRows(PlannedFiles files, Path folder) {
        // In the order of arrival, so that a reader of one batch skips the row groups of the others.
        List<String> origin = List.of(ColumnNames.BATCH_ID, ColumnNames.ROW);
        String order =
                origin.stream().allMatch(name -> files.schema().asStruct().field(name) != null)
                        ? " ORDER BY " + Sql.names(origin)
                        : "";
        session.run(ParquetSql.write("(FROM " + ParquetSql.scan(session, files) + order + ")", files.schema(), folder));
    }

    @Override
    public void writeRowsWithout(PlannedFiles files, List<Long> batchIds, Path folder) {
        String rows = "(FROM %s WHERE _batch_id NOT IN (%s))"
                .formatted(ParquetSql.scan(session, files), Sql.join(batchIds, String::valueOf));
        session.run(ParquetSql.write(rows, files.schema(), folder));
    }

    @Override
    public void writeDeletes(PlannedFiles files, Path folder) {
        String positions = "(SELECT f.index AS _file, x.pos AS _position FROM %s x JOIN %s f ON x.file_path = f.path)"
                .formatted(ParquetSql.read(session, files.positionDeletes()), ParquetSql.numbered(files.data()));
        session.run(ParquetSql.writePositionDeletes(positions, files, folder));
    }

    @Override
    public boolean relocateDeletes(Path file, Schema schema, long rows, String table, Path folder) {
        if (!DuckDbInspector.gives(session, file.toString(), rows)) {
            return false;
        }
        session.run(ParquetSql.writePositionDeletes(
                "SELECT * REPLACE (%s || regexp_extract(file_path, '(?s).*(/data/.*)', 1) AS file_path) FROM %s"
                        .formatted(Sql.text(table), ParquetSql.read(session, List.of(file.toString()))),
                schema.columns(),
                folder));
        return true;
    }

    @Override
    public void close() {
        session.close();
    }
}
