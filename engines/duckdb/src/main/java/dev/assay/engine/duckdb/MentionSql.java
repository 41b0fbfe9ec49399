package dev.assay.engine.duckdb;

import dev.assay.api.privacy.Identifiers;
import dev.assay.sealing.CellCipher;
import dev.assay.sealing.Keyring;
import dev.assay.sealing.Mentions;
import dev.assay.sealing.SealKey;
import dev.assay.tables.PlannedFiles;
import dev.assay.tables.SealedColumns;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/** Replaces a person's identifying values where other people's bronze rows mention them. */
final class MentionSql {
    private final Session session;
    private final Keyring keys;
    private final Unsealing rows;
    private final Mentions mentions;
    private final String pseudonym;
    private final List<NestedField> columns;

    MentionSql(Session session, Keyring keys, PlannedFiles files, Identifiers known) {
        this.session = session;
        this.keys = keys;
        this.rows = new Unsealing(files, "true");
        this.mentions = new Mentions(known.identifying());
        this.pseudonym = known.pseudonym();
        this.columns = rows.sealedAndClear();
        rows.prepare(session, keys);
    }

    String mentioning() {
        return "(FROM %s WHERE %s)"
                .formatted(
                        rows.relation(session),
                        Sql.any(columns, field -> WipingSql.mentions(Sql.name(field.name()), mentions)));
    }

    /** As they are to be stored. */
    String allRows() {
        return "(SELECT %s FROM %s t)"
                .formatted(
                        Sql.join(
                                rows.files().schema().columns(),
                                field -> (columns.contains(field) ? replaced(field) : "t." + Sql.name(field.name()))
                                        + " AS " + Sql.name(field.name())),
                        ParquetSql.scan(session, rows.files()));
    }

    private String replaced(NestedField field) {
        String cell = Sql.name(field.name());
        String table = "replaced_" + field.fieldId();
        DistinctCells.define(
                session,
                table,
                "SELECT DISTINCT %s AS stored, %s AS opened FROM %s WHERE %s"
                        .formatted(
                                rows.asStored(field.name()),
                                cell,
                                rows.relation(session),
                                WipingSql.mentions(cell, mentions)),
                2,
                cells -> {
                    List<@Nullable String> results = new ArrayList<>();
                    cells.forEach(row -> results.add(replace(
                            Objects.requireNonNull(row.get(0)),
                            Objects.requireNonNull(row.get(1)),
                            SealedColumns.isSealed(field))));
                    return results;
                });
        return "coalesce((SELECT r.result FROM %s r WHERE r.stored = t.%s), t.%2$s)".formatted(table, cell);
    }

    private String replace(String stored, String opened, boolean whole) {
        String text = mentions.replace(opened, pseudonym);
        Matcher misfit = Unsealing.MISFIT.matcher(stored);
        if (whole) {
            return sealedLike(stored, text);
        }
        return misfit.matches()
                ? CellCipher.MISFIT
                        + sealedLike(misfit.group(1), text)
                        + CellCipher.MISFIT
                        + mentions.replace(misfit.group(2), pseudonym)
                : text;
    }

    private String sealedLike(String cell, String text) {
        List<Long> ids = CellCipher.keysOf(cell);
        Map<Long, SealKey> known = keys.find(ids);
        return known.size() < ids.stream().distinct().count()
                ? cell
                : new CellCipher()
                        .seal(
                                cell.substring(0, CellCipher.OF_PEOPLE.length()),
                                ids.stream().map(known::get).toList(),
                                text);
    }
}
