package dev.assay.lakehouse.duckdb;

import dev.assay.api.batches.QuarantinedRows;
import dev.assay.api.batches.RowId;
import dev.assay.contracts.model.Dataset;
import dev.assay.core.Cancellation;
import dev.assay.core.ColumnNames;
import dev.assay.lakehouse.engine.Engine;
import dev.assay.lakehouse.engine.EngineSettings;
import dev.assay.lakehouse.engine.Eraser;
import dev.assay.lakehouse.engine.Places;
import dev.assay.lakehouse.sealing.Sealing;
import dev.assay.lakehouse.tables.PlannedFiles;
import dev.assay.lakehouse.tables.SealedColumns;
import dev.assay.lakehouse.tables.TableDraft;
import dev.assay.lakehouse.values.Misfits;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.NestedField;

record DuckDbEraser(EngineSettings settings, Cancellation cancellation) implements Eraser {

    @Override
    public List<Cell> cellsOf(PlannedFiles bronze, Sealing sealing, List<Long> keyIds) {
        OwnerSql owner = OwnerSql.of(bronze, keyIds);
        Unsealing rows = new Unsealing(bronze, owner.isTheirs() + " AND NOT " + owner.hasOthers());
        List<Cell> cells = new ArrayList<>();
        try (Session session = open()) {
            session.run("CREATE TABLE theirs AS FROM " + rows.opened(session, settings.keys()));
            String distinct = "SELECT DISTINCT %1$s FROM theirs WHERE %1$s IS NOT NULL AND %2$s";
            for (NestedField field : rows.sealed()) {
                session.forEach(
                        distinct.formatted(Sql.name(field.name()), true),
                        row -> cells.add(new Cell(field.name(), row.getString(1))));
            }
            for (NestedField field : rows.clear()) {
                MisfitSql column = new MisfitSql(sealing, field.name());
                Misfits misfits = column.misfits();
                session
                        .list(
                                distinct.formatted(Sql.name(field.name()), column.isSuspect(Sql.name(field.name()))),
                                row -> row.getString(1))
                        .stream()
                        .filter(text -> misfits.remainderOf(text).isPresent())
                        .forEach(text -> cells.add(new Cell(field.name(), text)));
            }
        }
        return cells;
    }

    @Override
    public List<RowId> corrected(PlannedFiles bronze, Places places, List<Long> keyIds) {
        try (Session session = open()) {
            return session.list(
                    """
                    WITH stored AS (SELECT _batch_id, _row, %s AS base, %s AS theirs FROM %s)
                    SELECT _batch_id, _row FROM (FROM stored WHERE NOT theirs) s
                    SEMI JOIN (FROM stored WHERE theirs AND base <> _batch_id) fix
                    ON s.base = fix.base AND s._row = fix._row AND s._batch_id < fix._batch_id
                    """.formatted(
                            places.baseSql(), OwnerSql.of(bronze, keyIds).isTheirs(), ParquetSql.scan(session, bronze)),
                    row -> new RowId(row.getLong(1), row.getLong(2)));
        }
    }

    @Override
    public List<RowId> totals(Dataset dataset, Engine.BronzeRows bronze) {
        return TotalRows.of(settings, dataset, bronze, cancellation).rows().stream()
                .map(row -> new RowId(row.batchId(), row.row()))
                .toList();
    }

    @Override
    public Set<String> sharedWithOthers(PlannedFiles bronze, Target person, Collection<String> values) {
        Set<String> shared = new HashSet<>();
        if (values.isEmpty()) {
            return shared;
        }
        Unsealing rows = new Unsealing(bronze, "true");
        OwnerSql owner = OwnerSql.of(bronze, person.keyIds()).adopting(person.adopted());
        try (Session session = open()) {
            rows.prepare(session, settings.keys());
            session.run("CREATE TABLE wanted AS SELECT unnest([%s]) AS value".formatted(Sql.texts(values)));
            for (NestedField field : rows.sealed()) {
                // A nested cell has its values in quotes.
                session.forEach(
                        """
                        WITH cells AS (SELECT DISTINCT lower(trim(%s)) AS cell FROM %s WHERE %s)
                        FROM wanted SEMI JOIN cells ON cell = lower(value)
                        UNION FROM wanted SEMI JOIN (FROM cells WHERE cell[1] IN ('{', '[')) ON contains(cell, '"' || lower(value) || '"')
                        """.formatted(
                                        Sql.name(field.name()),
                                        rows.relation(session),
                                        owner.isAnothers(rows.asStored(field.name()))),
                        row -> shared.add(row.getString(1)));
            }
        }
        return shared;
    }

    @Override
    public Map<Long, Long> unattributed(PlannedFiles bronze, Target person) {
        Map<Long, Long> found = new TreeMap<>();
        try (Session session = open()) {
            WipingSql wiping = new WipingSql(session, settings.keys(), bronze, person);
            session.forEach(
                    "SELECT _batch_id, count(*) FROM %s GROUP BY 1".formatted(wiping.unattributed()),
                    row -> found.put(row.getLong(1), row.getLong(2)));
        }
        return found;
    }

    @Override
    public void stageWiped(
            PlannedFiles rows,
            Target person,
            List<QuarantinedRows.Range> rejected,
            Map<String, String> keptKeys,
            TableDraft bronze) {
        try (Session session = open()) {
            Staging.rows(
                    session, bronze, new WipingSql(session, settings.keys(), rows, person).allRows(rejected, keptKeys));
        }
    }

    @Override
    public Map<String, Long> search(PlannedFiles rows, Sought sought) {
        Map<String, String> tests = tests(rows, sought);
        Map<String, Long> found = new LinkedHashMap<>();
        if (tests.isEmpty() || rows.data().isEmpty()) {
            return found;
        }
        try (Session session = open()) {
            session.forEach(
                    "SELECT %s FROM %s"
                            .formatted(
                                    Sql.join(tests.values(), test -> "count(*) FILTER (" + test + ")"),
                                    new Unsealing(rows, "true").opened(session, settings.keys())),
                    row -> {
                        for (String column : tests.keySet()) {
                            found.put(column, row.getLong(found.size() + 1));
                        }
                    });
        }
        found.values().removeIf(count -> count == 0);
        return found;
    }

    @Override
    public void stageWithout(PlannedFiles rows, Sought sought, TableDraft table) {
        try (Session session = open()) {
            Staging.rows(
                    session,
                    table,
                    "(FROM %s WHERE (%s) IS NOT TRUE)"
                            .formatted(
                                    ParquetSql.scan(session, rows),
                                    tests(rows, sought).values().stream()
                                            .map(test -> " OR " + test)
                                            .collect(Collectors.joining("", "false", ""))));
        }
    }

    /** By column, for those that could hold anything. */
    private static Map<String, String> tests(PlannedFiles rows, Sought sought) {
        Map<String, String> tests = new LinkedHashMap<>();
        for (NestedField field : rows.schema().columns()) {
            String text = "CAST(" + Sql.name(field.name()) + " AS VARCHAR)";
            List<String> ways = new ArrayList<>();
            if (!sought.mentions().isEmpty()
                    && (field.type().isNestedType() || field.type().typeId() == Type.TypeID.STRING)) {
                ways.add(WipingSql.mentions(text, sought.mentions()));
            }
            if (!sought.ids().isEmpty() && sought.idColumns().test(field.name())) {
                ways.add(text + " IN (" + Sql.texts(sought.ids()) + ")");
            }
            if (!ways.isEmpty() && (!ColumnNames.isReserved(field.name()) || SealedColumns.isSealed(field))) {
                tests.put(field.name(), "(" + String.join(" OR ", ways) + ")");
            }
        }
        return tests;
    }

    private Session open() {
        return Session.open(settings, cancellation).unordered();
    }
}
