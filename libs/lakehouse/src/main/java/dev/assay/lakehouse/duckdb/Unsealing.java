package dev.assay.lakehouse.duckdb;

import dev.assay.core.Sha256;
import dev.assay.lakehouse.engine.Engine;
import dev.assay.lakehouse.sealing.CellCipher;
import dev.assay.lakehouse.sealing.Keyring;
import dev.assay.lakehouse.sealing.SealKey;
import dev.assay.lakehouse.tables.PlannedFiles;
import dev.assay.lakehouse.tables.SealedColumns;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.iceberg.types.Types.NestedField;
import org.jspecify.annotations.Nullable;

/** A table's rows with their sealed cells opened. A cell whose key has been destroyed is NULL. */
record Unsealing(PlannedFiles files, String filter) {

    static Unsealing of(Engine.BronzeRows bronze) {
        return new Unsealing(bronze.files(), "_batch_id IN (" + Sql.join(bronze.withBases(), String::valueOf) + ")");
    }

    List<NestedField> sealed() {
        return files.schema().columns().stream().filter(SealedColumns::isSealed).toList();
    }

    /** Needs {@link #prepare}. Beside the table's columns it has those that {@link #asStored} names. */
    String relation(Session session) {
        return sealed().isEmpty() ? ParquetSql.scan(session, files) : name();
    }

    /** A column of the relation as the table has it. No user's column has a control character in its name. */
    String asStored(String column) {
        NestedField field = files.schema().asStruct().field(column);
        return Sql.name(SealedColumns.isSealed(field) ? "\u0001" + field.fieldId() : column);
    }

    /** True where the cell had a value, which is gone. */
    String isErased(String column) {
        return SealedColumns.isSealed(files.schema().asStruct().field(column))
                ? "(%s IS NOT NULL AND %s IS NULL)".formatted(asStored(column), Sql.name(column))
                : "false";
    }

    /** True of a row of someone who has been erased. */
    String isOfSomeoneErased() {
        return sealed().stream()
                .map(field -> " OR (%s AND %s ^@ %s)"
                        .formatted(isErased(field.name()), asStored(field.name()), Sql.text(CellCipher.OF_PEOPLE)))
                .collect(Collectors.joining("", "(false", ")"));
    }

    void prepare(Session session, Keyring keys) {
        if (sealed().isEmpty()
                || session.count("SELECT count(*) FROM duckdb_views() WHERE view_name = " + Sql.text(name())) > 0) {
            return;
        }
        String rows = "(FROM " + ParquetSql.scan(session, files) + " WHERE " + filter + ")";
        StringBuilder joins = new StringBuilder();
        for (NestedField field : sealed()) {
            String cell = Sql.name(field.name());
            String opened = name() + "_" + field.fieldId();
            DistinctCells.define(
                    session,
                    opened,
                    // In the order of their keys, which are then neighbours in the key store.
                    "SELECT DISTINCT %1$s AS cell FROM %2$s WHERE %1$s IS NOT NULL ORDER BY cell".formatted(cell, rows),
                    1,
                    cells -> open(cells, keys));
            joins.append(" LEFT JOIN %1$s ON t.%2$s = %1$s.cell".formatted(opened, cell));
        }
        session.run("CREATE VIEW %s AS SELECT t.* REPLACE (%s), %s FROM %s t %s"
                .formatted(
                        name(),
                        Sql.join(
                                sealed(),
                                field -> name() + "_" + field.fieldId() + ".result AS " + Sql.name(field.name())),
                        Sql.join(sealed(), field -> "t." + Sql.name(field.name()) + " AS " + asStored(field.name())),
                        rows,
                        joins));
    }

    /** For readers: the table's columns and no more. */
    String opened(Session session, Keyring keys) {
        prepare(session, keys);
        return sealed().isEmpty()
                ? relation(session)
                : "(SELECT " + Sql.join(files.schema().columns(), field -> Sql.name(field.name())) + " FROM main."
                        + name() + ")";
    }

    private static List<@Nullable String> open(List<List<@Nullable String>> rows, Keyring keys) {
        List<String> cells =
                rows.stream().map(row -> Objects.requireNonNull(row.get(0))).toList();
        Set<Long> ids = new HashSet<>();
        cells.forEach(cell -> ids.addAll(CellCipher.keysOf(cell)));
        Map<Long, SealKey> known = keys.find(ids);
        CellCipher cipher = new CellCipher();
        List<@Nullable String> opened = new ArrayList<>();
        cells.forEach(cell -> opened.add(cipher.open(cell, known).orElse(null)));
        return opened;
    }

    private String name() {
        return "assay_opened_" + Sha256.of(files + filter).substring(0, 16);
    }
}
