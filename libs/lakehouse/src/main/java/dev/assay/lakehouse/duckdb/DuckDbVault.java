package dev.assay.lakehouse.duckdb;

import dev.assay.core.Cancellation;
import dev.assay.lakehouse.engine.EngineSettings;
import dev.assay.lakehouse.engine.Vault;
import dev.assay.lakehouse.sealing.CellCipher;
import dev.assay.lakehouse.sealing.ChunkSealer;
import dev.assay.lakehouse.sealing.KeyIssuer;
import dev.assay.lakehouse.sealing.Sealing;
import dev.assay.lakehouse.tables.Layouts;
import dev.assay.lakehouse.tables.PlannedFiles;
import dev.assay.lakehouse.tables.SealedColumns;
import dev.assay.lakehouse.tables.TableDraft;
import dev.assay.lakehouse.values.SourceColumns;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types.NestedField;

record DuckDbVault(EngineSettings settings, Cancellation cancellation) implements Vault {

    @Override
    public void stageSealed(PlannedFiles rows, Sealing sealing, KeyIssuer keys, TableDraft bronze) {
        try (Session session = Session.open(settings, cancellation).unordered()) {
            Unsealing source = new Unsealing(rows, "true");
            source.prepare(session, keys);
            String lost = source.sealed().stream()
                    .map(field -> " OR " + source.isErased(field.name()))
                    .collect(Collectors.joining("", "(false", ")"));
            session.run("CREATE VIEW clear AS FROM " + source.relation(session) + " WHERE NOT " + lost);
            Staging.rows(session, bronze, sealedRows(session, "clear", rows.schema(), bronze.schema(), sealing, keys));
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
    public void stageSealed(List<Clear> parts, Sealing sealing, KeyIssuer keys, TableDraft bronze) {
        Schema schema = bronze.schema();
        try (Session session = Session.open(settings, cancellation).unordered().joinsAsWritten()) {
            session.run(parts.stream()
                    .map(each -> TextSql.rows(each.part(), each.origin(), schema))
                    .collect(Collectors.joining(" UNION ALL ", "CREATE VIEW clear AS ", "")));
            // One reading of the text for all sealed columns, among which are the people's ids.
            session.run("CREATE TABLE personal AS SELECT DISTINCT %s FROM clear"
                    .formatted(Sql.join(sealedIn(schema), field -> Sql.name(field.name()))));
            Staging.rows(session, bronze, sealedRows(session, "personal", schema, schema, sealing, keys));
        }
    }

    @Override
    public Set<Long> batchesWithErasedCells(PlannedFiles bronze) {
        String erased =
                Sql.texts(List.of(CellCipher.erased(CellCipher.OF_PEOPLE), CellCipher.erased(CellCipher.OF_DATASET)));
        Set<Long> batches = new TreeSet<>();
        try (Session session = Session.open(settings, cancellation).unordered()) {
            // A column at a time, so that its row groups' bounds spare the reading.
            for (NestedField field : sealedIn(bronze.schema())) {
                session.forEach(
                        "SELECT DISTINCT _batch_id FROM %s WHERE %s IN (%s)"
                                .formatted(ParquetSql.scan(session, bronze), Sql.name(field.name()), erased),
                        row -> batches.add(row.getLong(1)));
            }
        }
        return batches;
    }

    private static List<NestedField> sealedIn(Schema schema) {
        return schema.columns().stream().filter(SealedColumns::isSealed).toList();
    }

    @Override
    public Map<Long, Long> rowsUnder(PlannedFiles bronze, List<Long> keyIds) {
        Map<Long, Long> rows = new TreeMap<>();
        try (Session session = Session.open(settings, cancellation).unordered()) {
            session.forEach(
                    "SELECT _batch_id, count(*) FROM %s WHERE %s GROUP BY 1"
                            .formatted(ParquetSql.scan(session, bronze), isUnder(bronze, keyIds)),
                    row -> rows.put(row.getLong(1), row.getLong(2)));
        }
        return rows;
    }

    @Override
    public List<String> export(PlannedFiles bronze, List<Long> keyIds) {
        try (Session session = Session.open(settings, cancellation)) {
            String rows = new Unsealing(bronze, isUnder(bronze, keyIds)).opened(session, settings.keys());
            return session.list(
                    "SELECT to_json(struct_pack(*COLUMNS(*)))::VARCHAR FROM %s WHERE %s ORDER BY _batch_id, _row"
                            .formatted(rows, SealedColumns.any(bronze.schema())),
                    row -> row.getString(1));
        }
    }

    private static String isUnder(PlannedFiles bronze, List<Long> keyIds) {
        String pattern = Sql.text(
                "^.:([0-9]+\\.)*(" + keyIds.stream().map(String::valueOf).collect(Collectors.joining("|")) + ")[.:]");
        return sealedIn(bronze.schema()).stream()
                .map(field -> " OR regexp_matches(%s, %s)".formatted(Sql.name(field.name()), pattern))
                .collect(Collectors.joining("", "(false", ")"));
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

    /** @param personal has the sealed columns of the view {@code clear} */
    private static String sealedRows(
            Session session, String personal, Schema from, Schema to, Sealing sealing, KeyIssuer keys) {
        List<String> cells = Layouts.cells(from);
        List<String> selected = new ArrayList<>();
        StringBuilder joins = new StringBuilder();
        for (NestedField field : to.columns()) {
            String name = Sql.name(field.name());
            if (from.asStruct().field(field.name()) == null) {
                selected.add("NULL AS " + name);
            } else if (!SealedColumns.isSealed(field)) {
                selected.add("t." + name);
            } else {
                List<Sealing.Subject> owners = ownersOf(field.name(), sealing, cells);
                List<String> ids = owners.stream()
                        .map(owner -> "coalesce("
                                + Sql.join(SourceColumns.of(owner.column(), cells), source -> "t." + Sql.name(source))
                                + ")")
                        .toList();
                String table = "sealed_" + field.fieldId();
                List<String> parts =
                        Stream.concat(Stream.of("t." + name), ids.stream()).toList();
                List<Integer> places = IntStream.range(0, parts.size()).boxed().toList();
                DistinctCells.define(
                        session,
                        table,
                        "SELECT DISTINCT %s FROM %s t WHERE t.%s IS NOT NULL"
                                .formatted(Sql.join(places, i -> parts.get(i) + " AS p" + i), personal, name),
                        parts.size(),
                        rows -> new ChunkSealer(sealing, owners, keys).seal(rows));
                joins.append(" LEFT JOIN " + table + " ON "
                        + places.stream()
                                // An id that is the cell itself has been compared.
                                .filter(i -> !parts.get(i).equals("coalesce(t." + name + ")"))
                                .map(i -> parts.get(i) + (i == 0 ? " = " : " IS NOT DISTINCT FROM ") + table + ".p" + i)
                                .collect(Collectors.joining(" AND ")));
                selected.add(table + ".result AS " + name);
            }
        }
        return "(SELECT " + String.join(", ", selected) + " FROM clear t" + joins + ")";
    }

    /** An id is its person's alone. Any other cell goes with each person of its row. */
    private static List<Sealing.Subject> ownersOf(String column, Sealing sealing, List<String> cells) {
        List<Sealing.Subject> present = sealing.subjects().stream()
                .filter(subject -> !SourceColumns.of(subject.column(), cells).isEmpty())
                .toList();
        List<Sealing.Subject> own = present.stream()
                .filter(subject -> SourceColumns.of(subject.column(), cells).contains(column))
                .toList();
        return own.isEmpty() ? present : own;
    }
}
