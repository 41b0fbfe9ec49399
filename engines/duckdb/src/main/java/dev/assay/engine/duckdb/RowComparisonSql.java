package dev.assay.engine.duckdb;

import dev.assay.contracts.model.Column;
import dev.assay.contracts.model.ColumnType;
import dev.assay.contracts.model.Dataset;
import dev.assay.contracts.model.LoadSettings;
import dev.assay.engine.RowComparison;
import dev.assay.formats.values.SourceColumns;
import dev.assay.tables.Layouts;
import dev.assay.tables.PlannedFiles;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.types.Types.StructType;

/**
 * Finds each published row in the candidate: by its origin in bronze, or else by its key. The key is needed since a row's
 * origin is the first of its key's equal versions, and which are equal depends on the rules.
 */
final class RowComparisonSql {
    private final Session session;
    private final RowComparison tables;
    private final Dataset dataset;
    private final List<Cell> cells = new ArrayList<>();

    /** A column, or a field of an object, that both tables have: when it has a value before, and when it has none after. */
    private record Cell(String path, String filled, String blank) {}

    RowComparisonSql(Session session, RowComparison tables) {
        this.session = session;
        this.tables = tables;
        this.dataset = tables.dataset();
        for (Column column : dataset.columns()) {
            published(column)
                    .ifPresent(
                            old -> addCells(column, old, column.name(), Sql.name(old.name()), Sql.name(column.name())));
        }
    }

    RowComparison.Result run() {
        String batches = "_batch_id IN (" + Sql.join(tables.bronze().batchIds(), String::valueOf) + ")";
        String place = tables.bronze().places().placeSql();
        String counted = batches + " AND _batch_id > " + tables.afterBatch();
        session.run("CREATE TABLE was_rejected AS FROM %s WHERE %s"
                .formatted(origins(tables.published().quarantine()), batches));
        session.run("CREATE TABLE is_rejected AS FROM %s WHERE %s"
                .formatted(origins(tables.candidate().quarantine()), batches));
        session.run(
                "CREATE VIEW old AS SELECT _batch_id, _row, %s AS place, %s AS key, [%s]::BOOLEAN[] AS filled FROM %s"
                        .formatted(
                                place,
                                publishedKey(),
                                Sql.join(cells, Cell::filled),
                                scan(tables.published().rows())));
        session.run(
                "CREATE VIEW new AS SELECT _batch_id, _row, %s AS place, %s AS key, [%s]::BOOLEAN[] AS blank FROM %s"
                        .formatted(
                                place,
                                isKeyed() ? "row(" + Sql.names(dataset.key()) + ")" : "NULL::BOOLEAN",
                                Sql.join(cells, Cell::blank),
                                scan(tables.candidate().rows())));
        session.run("""
                CREATE TABLE moved AS
                SELECT o.filled, n.blank,
                       EXISTS (FROM is_rejected r WHERE r._batch_id = o._batch_id AND r._row = o._row) AS rejected,
                       EXISTS (FROM was_rejected r WHERE r._batch_id = n._batch_id AND r._row = n._row) AS replaced,
                       (n.place, n._row) < (o.place, o._row) AS older,
                       n._row IS NOT NULL AND row_number() OVER (PARTITION BY o.key) = 1 AS found
                FROM (FROM old ANTI JOIN new USING (_batch_id, _row) WHERE %1$s) o
                LEFT JOIN (FROM new ANTI JOIN old USING (_batch_id, _row)) n ON o.key = n.key;

                CREATE VIEW lost AS FROM moved WHERE NOT found OR (rejected AND older AND NOT replaced);

                CREATE TABLE blanked AS
                FROM (SELECT list_filter(range(1, len(filled) + 1), lambda i: filled[i] AND blank[i]) AS cells
                      FROM (SELECT filled, blank FROM old JOIN new USING (_batch_id, _row) WHERE %1$s
                            UNION ALL
                            SELECT filled, blank FROM moved WHERE found AND NOT replaced AND NOT (rejected AND older)))
                WHERE len(cells) > 0
                """.formatted(counted));
        return new RowComparison.Result(
                count("lost WHERE rejected"),
                count("lost WHERE NOT rejected"),
                count("blanked"),
                session.list(
                        "SELECT DISTINCT unnest(cells) FROM blanked ORDER BY 1",
                        row -> cells.get(row.getInt(1) - 1).path()),
                tables.history()
                        .map(history -> count(origins(history)
                                + " SEMI JOIN is_rejected USING (_batch_id, _row) ANTI JOIN old USING (_batch_id, _row) WHERE "
                                + counted))
                        .orElse(0L),
                count("was_rejected ANTI JOIN is_rejected USING (_batch_id, _row)"),
                count("is_rejected ANTI JOIN was_rejected USING (_batch_id, _row)"));
    }

    private void addCells(Column column, NestedField old, String path, String before, String after) {
        if (column.masked().type() instanceof ColumnType.Struct struct && old.type() instanceof StructType was) {
            for (Column part : struct.fields()) {
                Optional.ofNullable(was.field(part.name()))
                        .ifPresent(field -> addCells(
                                part, field, path + "." + part.name(), extract(before, part), extract(after, part)));
            }
            return;
        }
        String filled = before + " IS NOT NULL";
        String blank = after + " IS NULL";
        // Whoever names a null value asks for just that.
        if (!dataset.read().nullValues().isEmpty()) {
            filled += " AND trim(%s::VARCHAR) NOT IN (%s)"
                    .formatted(before, Sql.texts(dataset.read().nullValues()));
        }
        String fallback = column.input().defaultValue();
        if (fallback != null
                && !ValueSql.isNested(column.type())
                && !column.isPersonal()
                && column.input().sourceValues().stream()
                        .noneMatch(mapping -> mapping.to().equals(fallback))) {
            String literal = ValueSql.literal(column, fallback);
            filled += " AND TRY(cast_to_type(%s, %s)) IS DISTINCT FROM %s".formatted(before, literal, literal);
            blank += " OR " + after + " = " + literal;
        }
        cells.add(new Cell(path, filled, blank));
    }

    private static String extract(String struct, Column field) {
        return "struct_extract(" + struct + ", " + Sql.text(field.name()) + ")";
    }

    /** In the candidate's types; NULL where the rows cannot be told by it. */
    private String publishedKey() {
        if (!isKeyed()) {
            return "NULL::BOOLEAN";
        }
        return dataset.key().stream()
                .map(name -> "TRY_CAST(%s AS %s)"
                        .formatted(
                                published(dataset.column(name).orElseThrow())
                                        .map(old -> Sql.name(old.name()))
                                        .orElse("NULL"),
                                DuckTypes.of(tables.candidate()
                                        .rows()
                                        .schema()
                                        .asStruct()
                                        .field(name)
                                        .type())))
                .collect(Collectors.joining(", ", "row(", ")"));
    }

    private boolean isKeyed() {
        return dataset.load().mode() != LoadSettings.Mode.APPEND;
    }

    /** Under its own name, or the one that it was renamed from. */
    private Optional<NestedField> published(Column column) {
        StructType old = tables.published().rows().schema().asStruct();
        return Optional.ofNullable(old.field(column.name()))
                .or(() -> SourceColumns.of(
                                column, Layouts.cells(tables.published().rows().schema()))
                        .stream()
                        .filter(name -> dataset.column(name).isEmpty())
                        .map(old::field)
                        .findFirst());
    }

    private String origins(PlannedFiles files) {
        return "(SELECT _batch_id, _row FROM " + ParquetSql.positions(session, files) + ")";
    }

    private String scan(PlannedFiles files) {
        return ParquetSql.scan(session, files);
    }

    private long count(String relation) {
        return session.count("SELECT count(*) FROM " + relation);
    }
}
