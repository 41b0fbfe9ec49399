package dev.assay.engine.duckdb;

import dev.assay.core.ColumnNames;
import dev.assay.core.Sha256;
import dev.assay.engine.Engine;
import dev.assay.sealing.CellCipher;
import dev.assay.sealing.Keyring;
import dev.assay.sealing.SealKey;
import dev.assay.tables.PlannedFiles;
import dev.assay.tables.SealedColumns;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/** A table's rows with their sealed cells opened. One whose key has been destroyed is NULL, or a misfit's remainder. */
record Unsealing(PlannedFiles files, String filter) {
    static final Pattern MISFIT =
            Pattern.compile("(?s)%1$s([sd]:[0-9.]+:[\\w-]*)%1$s(.*)".formatted(CellCipher.MISFIT));

    static Unsealing of(Engine.BronzeRows bronze) {
        return new Unsealing(bronze.files(), "_batch_id IN (" + Sql.join(bronze.withBases(), String::valueOf) + ")");
    }

    List<NestedField> sealed() {
        return SealedColumns.of(files.schema());
    }

    /** Needs {@link #prepare}. Beside the table's columns it has those that {@link #asStored} names. */
    String relation(Session session) {
        return sealed().isEmpty() ? ParquetSql.scan(session, files) : name();
    }

    /** A column of the relation as the table has it. No user's column has a control character in its name. */
    String asStored(String column) {
        NestedField field = files.schema().asStruct().field(column);
        return Sql.name(SealedColumns.isSealed(field) || clear().contains(field) ? "\u0001" + field.fieldId() : column);
    }

    /** True where the cell had a value, which is gone. */
    String isErased(String column) {
        return SealedColumns.isSealed(files.schema().asStruct().field(column))
                ? "(%s IS NOT NULL AND %s IS NULL)".formatted(asStored(column), Sql.name(column))
                : "false";
    }

    /** True of a row of someone who has been erased. */
    String isOfSomeoneErased() {
        return Sql.any(
                sealed(),
                field -> "(%s AND NOT %s ^@ %s)"
                        .formatted(isErased(field.name()), asStored(field.name()), Sql.text(CellCipher.OF_DATASET)));
    }

    /** True of such a row if it was in quarantine then. */
    String wasRejected() {
        return "coalesce("
                + Sql.any(sealed(), field -> asStored(field.name()) + " ^@ " + Sql.text(CellCipher.OF_REJECT))
                + ", false)";
    }

    /** The other columns of a table with sealed ones. They may have sealed misfits. */
    List<NestedField> clear() {
        return files.schema().columns().stream()
                .filter(field -> SealedColumns.any(files.schema())
                        && !SealedColumns.isSealed(field)
                        && !ColumnNames.isReserved(field.name()))
                .toList();
    }

    List<NestedField> sealedAndClear() {
        return Stream.concat(sealed().stream(), clear().stream()).toList();
    }

    void prepare(Session session, Keyring keys) {
        if (!sealed().isEmpty()
                && session.count("SELECT count(*) FROM duckdb_views() WHERE view_name = " + Sql.text(name())) == 0) {
            define(session, keys, rows(session));
        }
    }

    /** Instead of {@link #prepare}, where the filter leaves few rows but must read the whole table to find them. */
    void prepareFew(Session session, Keyring keys) {
        session.run("CREATE TABLE %s_rows AS FROM %s".formatted(name(), rows(session)));
        define(session, keys, name() + "_rows");
    }

    /**
     * A relation with each different sealed cell of one column, opened and {@link #asStored}, for a question that is
     * about cells and not rows. Empty if the column has none.
     */
    Optional<String> distinctCells(Session session, Keyring keys, NestedField field) {
        return sealedAndClear().contains(field)
                ? open(session, keys, field, rows(session))
                        .map(table -> "(SELECT result AS %s, cell AS %s FROM %s)"
                                .formatted(Sql.name(field.name()), asStored(field.name()), table))
                : Optional.empty();
    }

    /** As a range, so that the bounds of row groups spare the reading of a column that has no misfit. */
    static String isMisfit(String cell) {
        return "(%1$s >= chr(1) AND %1$s < chr(2))".formatted(cell);
    }

    private String rows(Session session) {
        return "(FROM " + ParquetSql.scan(session, files) + " WHERE " + filter + ")";
    }

    private void define(Session session, Keyring keys, String rows) {
        StringBuilder joins = new StringBuilder();
        List<String> replaced = new ArrayList<>();
        List<NestedField> both = sealedAndClear();
        for (NestedField field : both) {
            String cell = Sql.name(field.name());
            open(session, keys, field, rows).ifPresent(opened -> {
                joins.append(" LEFT JOIN %1$s ON t.%2$s = %1$s.cell".formatted(opened, cell));
                replaced.add((SealedColumns.isSealed(field)
                                ? opened + ".result"
                                : "coalesce(%s.result, t.%s)".formatted(opened, cell))
                        + " AS " + cell);
            });
        }
        session.run("CREATE VIEW %s AS SELECT t.* REPLACE (%s), %s FROM %s t %s"
                .formatted(
                        name(),
                        String.join(", ", replaced),
                        Sql.join(both, field -> "t." + Sql.name(field.name()) + " AS " + asStored(field.name())),
                        rows,
                        joins));
    }

    /** Gives a table of each {@code cell} with its {@code result}; none for a clear column that has no misfit. */
    private Optional<String> open(Session session, Keyring keys, NestedField field, String rows) {
        String cell = Sql.name(field.name());
        boolean whole = SealedColumns.isSealed(field);
        String wanted = whole ? cell + " IS NOT NULL" : isMisfit(cell);
        if (!whole && session.count("SELECT count(*) FROM (FROM %s WHERE %s LIMIT 1)".formatted(rows, wanted)) == 0) {
            return Optional.empty();
        }
        String table = name() + "_" + field.fieldId();
        DistinctCells.define(
                session,
                table,
                // In the order of their keys, which are then neighbours in the key store.
                "SELECT DISTINCT %s AS cell FROM %s WHERE %s ORDER BY cell".formatted(cell, rows, wanted),
                1,
                cells -> open(cells, keys, whole));
        return Optional.of(table);
    }

    /** For readers: the table's columns and no more. */
    String opened(Session session, Keyring keys) {
        prepare(session, keys);
        return sealed().isEmpty()
                ? relation(session)
                : "(SELECT " + Sql.join(files.schema().columns(), field -> Sql.name(field.name())) + " FROM main."
                        + name() + ")";
    }

    private static List<@Nullable String> open(List<List<@Nullable String>> rows, Keyring keys, boolean whole) {
        record Stored(Optional<String> cipher, @Nullable String remainder) {}
        List<Stored> cells = rows.stream()
                .map(row -> Objects.requireNonNull(row.get(0)))
                .map(cell -> {
                    if (whole) {
                        return new Stored(Optional.of(cell), null);
                    }
                    Matcher misfit = MISFIT.matcher(cell);
                    return misfit.matches()
                            ? new Stored(Optional.of(misfit.group(1)), misfit.group(2))
                            : new Stored(Optional.empty(), cell);
                })
                .toList();
        Set<Long> ids = new HashSet<>();
        cells.forEach(cell -> cell.cipher().map(CellCipher::keysOf).ifPresent(ids::addAll));
        Map<Long, SealKey> known = keys.find(ids);
        CellCipher cipher = new CellCipher();
        List<@Nullable String> opened = new ArrayList<>();
        cells.forEach(cell -> opened.add(
                cell.cipher().flatMap(text -> cipher.open(text, known)).orElse(cell.remainder())));
        return opened;
    }

    private String name() {
        return "assay_opened_" + Sha256.of(files + filter).substring(0, 16);
    }
}
