package dev.assay.engine.duckdb;

import dev.assay.core.Cancellation;
import dev.assay.engine.EngineSettings;
import dev.assay.engine.Vault;
import dev.assay.sealing.CellCipher;
import dev.assay.sealing.KeyIssuer;
import dev.assay.sealing.Sealing;
import dev.assay.tables.PlannedFiles;
import dev.assay.tables.SealedColumns;
import dev.assay.tables.TableTransaction;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.apache.iceberg.types.Types.NestedField;

record DuckDbVault(EngineSettings settings, Cancellation cancellation) implements Vault {

    @Override
    public void stageSealed(PlannedFiles rows, Sealing sealing, KeyIssuer keys, TableTransaction bronze) {
        try (Session session = Session.open(settings, cancellation).unordered().joinsAsWritten()) {
            Unsealing source = new Unsealing(rows, "true");
            source.prepare(session, keys);
            String lost = Sql.any(source.sealed(), field -> source.isErased(field.name()));
            session.run("CREATE VIEW clear AS FROM " + source.relation(session) + " WHERE NOT " + lost);
            Staging.rows(session, bronze, new SealingSql(session, sealing, keys, rows.schema()).rows(bronze.schema()));
            if (!source.sealed().isEmpty()) {
                Staging.rows(
                        session,
                        bronze,
                        "(SELECT %s FROM %s WHERE %s)"
                                .formatted(
                                        Sql.join(
                                                bronze.schema().columns(),
                                                field -> erasedAgain(field, source) + " AS " + Sql.name(field.name())),
                                        source.relation(session),
                                        lost));
            }
        }
    }

    @Override
    public Set<Long> batchesWithErasedCells(PlannedFiles bronze) {
        Set<Long> batches = new TreeSet<>();
        try (Session session = Session.open(settings, cancellation).unordered()) {
            // A column and a range at a time, so that the row groups' bounds spare the reading.
            String rows = ParquetSql.scan(session, bronze);
            for (NestedField field : SealedColumns.of(bronze.schema())) {
                session.forEach(
                        OwnerSql.waysOfBeingWiped(Sql.name(field.name())).stream()
                                .map(wiped -> "SELECT _batch_id FROM %s WHERE %s".formatted(rows, wiped))
                                .collect(Collectors.joining(" UNION ")),
                        row -> batches.add(row.getLong(1)));
            }
        }
        return batches;
    }

    @Override
    public Map<Long, Long> rowsUnder(PlannedFiles bronze, List<Long> keyIds) {
        Map<Long, Long> rows = new TreeMap<>();
        try (Session session = Session.open(settings, cancellation).unordered()) {
            session.forEach(
                    "SELECT _batch_id, count(*) FROM %s WHERE %s GROUP BY 1"
                            .formatted(
                                    ParquetSql.scan(session, bronze),
                                    OwnerSql.of(bronze, keyIds).namesThem()),
                    row -> rows.put(row.getLong(1), row.getLong(2)));
        }
        return rows;
    }

    /** In a row that an erasure has reached, what was sealed stays as it is, and what is personal only now goes too. */
    private static String erasedAgain(NestedField field, Unsealing source) {
        boolean wasSealed =
                SealedColumns.isSealed(source.files().schema().asStruct().field(field.name()));
        return wasSealed || !SealedColumns.isSealed(field)
                ? source.asStored(field.name())
                : "CASE WHEN %s IS NULL THEN NULL WHEN %s THEN %s ELSE %s END"
                        .formatted(
                                Sql.name(field.name()),
                                source.isOfSomeoneErased(),
                                Sql.text(CellCipher.erased(CellCipher.OF_PEOPLE)),
                                Sql.text(CellCipher.erased(CellCipher.OF_DATASET)));
    }
}
