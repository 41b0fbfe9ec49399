package dev.assay.engine.duckdb;

import dev.assay.api.batches.QuarantinedRows;
import dev.assay.api.batches.RowId;
import dev.assay.core.Cancellation;
import dev.assay.core.ColumnNames;
import dev.assay.core.Json;
import dev.assay.engine.Engine;
import dev.assay.engine.EngineSettings;
import dev.assay.engine.Rejects;
import dev.assay.tables.Layouts;
import dev.assay.tables.PlannedFiles;
import dev.assay.tables.TableTransaction;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

record DuckDbRejects(EngineSettings settings, Cancellation cancellation) implements Rejects {

    @Override
    public List<QuarantinedRows.Range> held(PlannedFiles quarantine, List<Long> batchIds) {
        try (Session session = Session.open(settings, cancellation)) {
            return session.list(
                    """
                    SELECT _batch_id, min(_row), max(_row)
                    FROM (SELECT _batch_id, _row, _row - row_number() OVER (PARTITION BY _batch_id ORDER BY _row) AS run
                          FROM %s WHERE _batch_id IN (%s))
                    GROUP BY _batch_id, run ORDER BY ALL
                    """.formatted(ParquetSql.positions(session, quarantine), Sql.join(batchIds, String::valueOf)),
                    row -> new QuarantinedRows.Range(row.getLong(1), row.getLong(2), row.getLong(3)));
        }
    }

    @Override
    public void stageSettled(TableTransaction quarantine, Engine.BronzeRows rows) {
        try (Session session = Session.open(settings, cancellation)) {
            Staging.deletes(
                    session,
                    quarantine,
                    "(FROM %s %s WHERE dismissed OR standing <> _batch_id)"
                            .formatted(
                                    ParquetSql.positions(session, quarantine.baseFiles()),
                                    rows.places().joinSettledSql(ParquetSql.scan(session, rows.files()))));
        }
    }

    @Override
    public List<Stored> read(PlannedFiles bronze, List<Long> batchIds, Collection<Long> numbers) {
        Unsealing rows = new Unsealing(
                bronze,
                "_batch_id IN (%s) AND _row IN (SELECT unnest([%s]))"
                        .formatted(
                                Sql.join(batchIds, String::valueOf), Sql.join(List.copyOf(numbers), String::valueOf)));
        List<String> columns = Layouts.cells(bronze.schema());
        try (Session session = Session.open(settings, cancellation)) {
            rows.prepare(session, settings.keys());
            String select = "SELECT _batch_id, _row, _raw, %s OR %s, to_json(%s)::VARCHAR%s FROM %s WHERE %s"
                    .formatted(
                            rows.isOfSomeoneErased(),
                            rows.isErased(ColumnNames.RAW),
                            Layouts.hasTypedCells(bronze.schema()) ? "coalesce(_typed, [])" : "[]",
                            columns.stream().map(name -> ", " + Sql.name(name)).collect(Collectors.joining()),
                            rows.relation(session),
                            rows.filter());
            return session.list(select, row -> {
                Map<String, String> cells = new LinkedHashMap<>();
                for (int i = 0; i < columns.size(); i++) {
                    String cell = row.getString(6 + i);
                    if (cell != null) {
                        cells.put(columns.get(i), cell);
                    }
                }
                return new Stored(
                        new RowId(row.getLong(1), row.getLong(2)),
                        cells,
                        Set.copyOf(List.of(Json.read(row.getString(5), String[].class))),
                        row.getString(3),
                        row.getBoolean(4));
            });
        }
    }
}
