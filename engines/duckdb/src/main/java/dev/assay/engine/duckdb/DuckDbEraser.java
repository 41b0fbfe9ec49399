package dev.assay.engine.duckdb;

import dev.assay.api.batches.QuarantinedRows;
import dev.assay.api.batches.RowId;
import dev.assay.api.privacy.Identifiers;
import dev.assay.contracts.model.Dataset;
import dev.assay.core.Cancellation;
import dev.assay.engine.Engine;
import dev.assay.engine.EngineSettings;
import dev.assay.engine.Eraser;
import dev.assay.engine.Places;
import dev.assay.formats.values.Misfits;
import dev.assay.sealing.CellCipher;
import dev.assay.sealing.Mentions;
import dev.assay.sealing.Sealing;
import dev.assay.tables.PlannedFiles;
import dev.assay.tables.SealedColumns;
import dev.assay.tables.TableTransaction;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.types.Types.NestedField;

record DuckDbEraser(EngineSettings settings, Cancellation cancellation) implements Eraser {

    @Override
    public List<Cell> cellsOf(PlannedFiles bronze, Sealing sealing, List<Long> keyIds) {
        OwnerSql owner = OwnerSql.of(bronze, keyIds);
        Unsealing rows = new Unsealing(bronze, owner.isTheirs() + " AND NOT " + owner.hasOthers());
        List<Cell> cells = new ArrayList<>();
        try (Session session = open()) {
            rows.prepareFew(session, settings.keys());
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
        try (Session session = open()) {
            OwnerSql owner = OwnerSql.of(session, bronze, person, Sql::name);
            session.run("CREATE TABLE wanted AS SELECT unnest([%s]) AS value".formatted(Sql.texts(values)));
            for (NestedField field : rows.sealed()) {
                String stored = rows.asStored(field.name());
                String ofOthers = owner.withoutAdopted().isAnothers(stored);
                if (!person.adopted().isEmpty()) {
                    ofOthers += " AND %s IN (SELECT %s FROM %s WHERE NOT %s)"
                            .formatted(
                                    stored, Sql.name(field.name()), ParquetSql.scan(session, bronze), owner.adopted());
                }
                // A nested cell has its values in quotes.
                session.forEach(
                        """
                        WITH cells AS (SELECT DISTINCT lower(trim(%s)) AS cell FROM %s WHERE %s)
                        FROM wanted SEMI JOIN cells ON cell = lower(value)
                        UNION FROM wanted SEMI JOIN (FROM cells WHERE cell[1] IN ('{', '[')) ON contains(cell, '"' || lower(value) || '"')
                        """.formatted(
                                        Sql.name(field.name()),
                                        rows.distinctCells(session, settings.keys(), field)
                                                .orElseThrow(),
                                        ofOthers),
                        row -> shared.add(row.getString(1)));
            }
        }
        return shared;
    }

    @Override
    public List<InBatch> find(PlannedFiles bronze, Target person) {
        try (Session session = open()) {
            return new WipingSql(session, settings.keys(), bronze, person).inBatches();
        }
    }

    @Override
    public List<String> export(PlannedFiles bronze, Target person) {
        try (Session session = Session.open(settings, cancellation)) {
            return session.list(
                    "SELECT to_json(struct_pack(*COLUMNS(*)))::VARCHAR FROM (SELECT %s FROM %s) ORDER BY _batch_id, _row"
                            .formatted(
                                    Sql.join(bronze.schema().columns(), field -> Sql.name(field.name())),
                                    new WipingSql(session, settings.keys(), bronze, person).theirs()),
                    row -> row.getString(1));
        }
    }

    @Override
    public List<Long> strayKeys(PlannedFiles bronze, Sealing sealing, Identifiers known) {
        Set<Long> keys = new HashSet<>();
        // Where ids are addresses, one of theirs in that column may well be another person's.
        Mentions addresses = new Mentions(known.identifying().stream()
                .filter(value -> value.contains("@") && known.ids().stream().noneMatch(id -> id.contains("@")))
                .toList());
        for (NestedField field : SealedColumns.of(bronze.schema())) {
            MisfitSql column = new MisfitSql(sealing, field.name());
            if (sealing.subjectIn(field.name()).filter(Sealing.Subject::ownsRow).isEmpty()
                    || (addresses.isEmpty() && !column.isPossible())) {
                continue;
            }
            Unsealing ids = new Unsealing(bronze, "true");
            Misfits misfits = column.misfits();
            String id = Sql.name(field.name());
            try (Session session = open()) {
                session.forEach(
                        "SELECT %1$s, %2$s, %3$s FROM %4$s WHERE %3$s OR %5$s"
                                .formatted(
                                        ids.asStored(field.name()),
                                        id,
                                        WipingSql.mentions(id, addresses),
                                        ids.distinctCells(session, settings.keys(), field)
                                                .orElseThrow(),
                                        column.isSuspect(id)),
                        row -> {
                            if (row.getBoolean(3)
                                    || misfits.remainderOf(row.getString(2)).isPresent()) {
                                keys.addAll(CellCipher.keysOf(row.getString(1)));
                            }
                        });
            }
        }
        return List.copyOf(keys);
    }

    @Override
    public List<Long> batchesMentioning(PlannedFiles bronze, Identifiers known) {
        try (Session session = open()) {
            return session.list(
                    "SELECT DISTINCT _batch_id FROM %s"
                            .formatted(new MentionSql(session, settings.keys(), bronze, known).mentioning()),
                    row -> row.getLong(1));
        }
    }

    @Override
    public void stageWithoutMentions(PlannedFiles rows, Identifiers known, TableTransaction bronze) {
        try (Session session = open()) {
            Staging.rows(session, bronze, new MentionSql(session, settings.keys(), rows, known).allRows());
        }
    }

    @Override
    public void stageWiped(
            PlannedFiles rows,
            Target person,
            List<QuarantinedRows.Range> rejected,
            Map<String, String> keptKeys,
            TableTransaction bronze) {
        try (Session session = open()) {
            Staging.rows(
                    session, bronze, new WipingSql(session, settings.keys(), rows, person).allRows(rejected, keptKeys));
        }
    }

    @Override
    public Map<String, Long> search(PlannedFiles rows, Sought sought) {
        Map<String, String> tests = SoughtSql.tests(rows, sought);
        Map<String, Long> found = new LinkedHashMap<>();
        if (tests.isEmpty() || rows.data().isEmpty()) {
            return found;
        }
        try (Session session = open()) {
            Unsealing sealed = new Unsealing(rows, "true");
            tests.forEach((column, test) -> {
                NestedField field = rows.schema().asStruct().field(column);
                String cell = Sql.name(column);
                String count = "SELECT count(*) FROM %s WHERE ".formatted(ParquetSql.column(session, rows, field));
                Optional<String> opened = sealed.distinctCells(session, settings.keys(), field);
                long inClear = SealedColumns.isSealed(field)
                        ? 0
                        : session.count(
                                count + test + (opened.isPresent() ? " AND NOT " + Unsealing.isMisfit(cell) : ""));
                long inSealed = opened.map(cells -> session.count(count
                                + "%s IN (SELECT %s FROM %s WHERE %s)"
                                        .formatted(cell, sealed.asStored(column), cells, test)))
                        .orElse(0L);
                found.put(column, inClear + inSealed);
            });
        }
        found.values().removeIf(count -> count == 0);
        return found;
    }

    @Override
    public void stageWithout(PlannedFiles rows, Striking striking, TableTransaction table) {
        try (Session session = open()) {
            Staging.rows(session, table, SoughtSql.without(rows, ParquetSql.scan(session, rows), striking));
        }
    }

    private Session open() {
        return Session.open(settings, cancellation).unordered();
    }
}
