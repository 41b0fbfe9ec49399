package dev.assay.engine.duckdb;

import dev.assay.api.batches.QuarantinedRows;
import dev.assay.api.privacy.Identifiers;
import dev.assay.core.ColumnNames;
import dev.assay.engine.Eraser;
import dev.assay.formats.values.Misfits;
import dev.assay.formats.values.SourceColumns;
import dev.assay.sealing.CellCipher;
import dev.assay.sealing.Keyring;
import dev.assay.sealing.Mentions;
import dev.assay.sealing.Sealing;
import dev.assay.tables.Layouts;
import dev.assay.tables.PlannedFiles;
import dev.assay.tables.SealedColumns;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/** Takes one person out of bronze rows, which keep their number and whatever is not personal. */
final class WipingSql {
    private final Session session;
    private final Eraser.Target person;
    private final Identifiers known;
    private final Unsealing rows;
    private final OwnerSql owner;

    WipingSql(Session session, Keyring keys, PlannedFiles files, Eraser.Target person) {
        this.session = session;
        this.person = person;
        this.known = person.identifiers();
        OwnerSql stored = OwnerSql.of(session, files, person, Sql::name);
        this.rows = new Unsealing(files, String.join(" OR ", stored.adopted(), stored.namesThem(), stored.isNobodys()));
        this.owner = OwnerSql.of(session, files, person, rows::asStored);
        rows.prepareFew(session, keys);
    }

    static String mentions(String text, Mentions mentions) {
        return Sql.any(mentions.patterns(), pattern -> "regexp_matches(%s, %s)".formatted(text, Sql.text(pattern)));
    }

    /** The batches that name them, with the rows that are under their key and those that hold them otherwise. */
    List<Eraser.InBatch> inBatches() {
        OwnerSql byKeys = owner.withoutAdopted();
        return session.list(
                """
                SELECT _batch_id, count(*) FILTER (%1$s), count(*) FILTER (%3$s) FROM %2$s WHERE %4$s OR %3$s
                GROUP BY 1 ORDER BY 1
                """.formatted(byKeys.isTheirs(), rows.relation(session), isClaimed(), byKeys.namesThem()),
                row -> new Eraser.InBatch(row.getLong(1), row.getLong(2), row.getLong(3)));
    }

    /** The rows of both kinds. */
    String theirs() {
        return "(FROM %s WHERE %s OR %s)".formatted(rows.relation(session), owner.isTheirs(), isClaimed());
    }

    /** Every row of the files, as it is to be stored. */
    String allRows(List<QuarantinedRows.Range> rejected, Map<String, String> keptKeys) {
        session.run("CREATE TABLE theirs AS FROM " + theirs());
        session.run("""
                CREATE TABLE rejected AS SELECT _batch_id, _row FROM theirs
                SEMI JOIN (VALUES (0, 0, 0)%s) r(assay_batch, assay_first, assay_last)
                ON _batch_id = assay_batch AND _row BETWEEN assay_first AND assay_last
                """.formatted(holdingTheirs(rejected)
                .map(range -> ", (%s, %s, %s)".formatted(range.batchId(), range.first(), range.last()))
                .collect(Collectors.joining())));
        return "(FROM %s ANTI JOIN theirs USING (_batch_id, _row) UNION ALL SELECT %s FROM theirs t)"
                .formatted(
                        ParquetSql.scan(session, rows.files()),
                        Sql.join(rows.files().schema().columns(), field -> {
                            if (SealedColumns.isSealed(field)) {
                                return wiped(field.name(), keptKeys);
                            }
                            return rows.clear().contains(field) ? scrubbed(field) : Sql.name(field.name());
                        }));
    }

    /** A batch may have many thousands, which would take seconds to parse. */
    private Stream<QuarantinedRows.Range> holdingTheirs(List<QuarantinedRows.Range> ranges) {
        Map<Long, NavigableSet<Long>> theirs = new HashMap<>();
        session.forEach(
                "SELECT _batch_id, _row FROM theirs",
                row -> theirs.computeIfAbsent(row.getLong(1), any -> new TreeSet<>())
                        .add(row.getLong(2)));
        return ranges.stream()
                .filter(range -> !theirs.getOrDefault(range.batchId(), Collections.emptyNavigableSet())
                        .subSet(range.first(), true, range.last(), true)
                        .isEmpty());
    }

    private String isClaimed() {
        List<String> ways = new ArrayList<>();
        Mentions identifying = new Mentions(known.identifying());
        rows.sealedAndClear().forEach(field -> ways.add(mentions(Sql.name(field.name()), identifying)));
        if (!person.sealing().subjectsOf(known.kind()).isEmpty()) {
            List<String> numbers =
                    known.ids().stream().filter(Identifiers::isShortNumber).toList();
            List<String> words =
                    known.ids().stream().filter(id -> !numbers.contains(id)).toList();
            ways.add(mentions(ColumnNames.RAW, new Mentions(words)));
            numbers.forEach(number -> person.sealing()
                    .subjectsOf(known.kind())
                    .forEach(subject -> ways.add(hasInItsPlace(subject, number))));
            rows.sealed()
                    .forEach(field -> ways.add("list_contains([%s]::VARCHAR[], trim(%s))"
                            .formatted(Sql.texts(words), Sql.name(field.name()))));
        }
        return "(%s OR (%s AND (%s)))".formatted(owner.adopted(), owner.isNobodys(), String.join(" OR ", ways));
    }

    /** A malformed line has other numbers too. Anywhere counts only if something else has slipped into the id's place. */
    private String hasInItsPlace(Sealing.Subject subject, String number) {
        List<String> columns = Layouts.cells(rows.files().schema());
        String fields = "list_transform(regexp_split_to_array(_raw, '[,;|\\t]'), lambda field: trim(field, ' \"'))";
        return Sql.any(SourceColumns.of(subject.column(), columns), column -> """
                        if(ltrim(_raw) ^@ '{', regexp_matches(_raw, %1$s),
                           coalesce(TRY_CAST(%2$s[%3$s] AS BIGINT) = %4$s, %2$s[%3$s] <> '' AND list_contains(%2$s, '%4$s')))
                        """.formatted(
                        Sql.text("(?i)\"\\Q" + column + "\\E\"\\s*:\\s*\"?" + number + "\\b"),
                        fields,
                        columns.indexOf(column) + 1,
                        number));
    }

    private String wiped(String column, Map<String, String> keptKeys) {
        String stored = rows.asStored(column);
        String erased = Sql.text(CellCipher.erased(CellCipher.OF_PEOPLE));
        String gone;
        if (person.sealing().isKey(column)) {
            // Equal keys stay equal where the rows stay, and become their pseudonym.
            String lost = person.sealing().redacts()
                    ? "coalesce(%s || sha256(%s || %s), %s)"
                            .formatted(erased, Sql.text(known.salt()), Sql.name(column), stored)
                    : erased;
            gone = keptKeys.entrySet().stream()
                    .map(key -> " WHEN %s = %s THEN %s"
                            .formatted(Sql.name(column), Sql.text(key.getKey()), Sql.text(key.getValue())))
                    .collect(Collectors.joining("", "CASE WHEN false THEN NULL", " ELSE " + lost + " END"));
        } else {
            gone = "if((t._batch_id, t._row) IN (SELECT (_batch_id, _row) FROM rejected), %s, %s)"
                    .formatted(Sql.text(CellCipher.erased(CellCipher.OF_REJECT)), erased);
        }
        return "CASE WHEN %1$s IS NULL OR %2$s OR %3$s THEN %1$s ELSE %4$s END"
                .formatted(stored, owner.isAnothers(stored), OwnerSql.isWiped(stored), gone);
    }

    /** Release 0.1.0 left misfits in the clear, and any column may mention the person. */
    private String scrubbed(NestedField field) {
        String cell = Sql.name(field.name());
        String table = "scrubbed_" + field.fieldId();
        MisfitSql column = new MisfitSql(person.sealing(), field.name());
        Mentions mentions = new Mentions(Stream.concat(known.identifying().stream(), known.shared().stream())
                .toList());
        String pseudonym = known.pseudonym();
        DistinctCells.define(
                session,
                table,
                "SELECT DISTINCT %1$s AS cell, (%2$s)::VARCHAR AS suspect FROM theirs WHERE %2$s OR %3$s"
                        .formatted(cell, column.isSuspect(cell), mentions(cell, mentions)),
                2,
                cells -> {
                    Misfits misfits = column.misfits();
                    List<@Nullable String> results = new ArrayList<>();
                    for (List<@Nullable String> row : cells) {
                        String text = Objects.requireNonNull(row.get(0));
                        results.add(mentions.replace(
                                "true".equals(row.get(1))
                                        ? misfits.remainderOf(text).orElse(text)
                                        : text,
                                pseudonym));
                    }
                    return results;
                });
        return "coalesce((SELECT s.result FROM %s s WHERE s.cell = t.%s), t.%2$s)".formatted(table, cell);
    }
}
