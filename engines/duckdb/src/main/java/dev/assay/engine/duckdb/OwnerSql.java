package dev.assay.engine.duckdb;

import dev.assay.engine.Eraser;
import dev.assay.sealing.CellCipher;
import dev.assay.tables.PlannedFiles;
import dev.assay.tables.SealedColumns;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/**
 * Whose a row is, by the keys that its sealed cells name. Nothing needs to be opened for it.
 *
 * @param cells as they are stored
 * @param keyIds one person's
 * @param adopted true of further rows that are theirs
 * @param strays the numbers, as texts, of keys that are nobody's
 */
record OwnerSql(List<String> cells, List<Long> keyIds, String adopted, String strays) {

    static OwnerSql of(PlannedFiles files, List<Long> keyIds) {
        return new OwnerSql(cells(files, Sql::name), keyIds, "false", "('')");
    }

    /** @param stored gives a column's name where the cell is as it is stored */
    static OwnerSql of(Session session, PlannedFiles files, Eraser.Target person, UnaryOperator<String> stored) {
        session.run("CREATE TABLE IF NOT EXISTS stray_keys AS SELECT unnest([%s]::VARCHAR[]) AS stray_key"
                .formatted(Sql.join(person.strayKeys(), id -> "'" + id + "'")));
        return new OwnerSql(
                cells(files, stored),
                person.keyIds(),
                person.adopted().isEmpty()
                        ? "false"
                        : "((_batch_id, _row) IN (%s))"
                                .formatted(Sql.join(
                                        person.adopted(), row -> "(" + row.batchId() + ", " + row.row() + ")")),
                person.strayKeys().isEmpty() ? "('')" : "(FROM stray_keys)");
    }

    private static List<String> cells(PlannedFiles files, UnaryOperator<String> stored) {
        return SealedColumns.of(files.schema()).stream()
                .map(field -> stored.apply(field.name()))
                .toList();
    }

    /** As ranges, which a row group's bounds can rule out. */
    static String isWiped(String cell) {
        return List.of(CellCipher.OF_PEOPLE, CellCipher.OF_DATASET, CellCipher.OF_REJECT).stream()
                .map(CellCipher::erased)
                .map(start -> "%s BETWEEN %s AND %s".formatted(cell, Sql.text(start), Sql.text(start + "~")))
                .collect(Collectors.joining(" OR ", "(", ")"));
    }

    String isTheirs() {
        return "(" + adopted + " OR " + any(cell -> isUnder(CellCipher.OF_PEOPLE, cell)) + ")";
    }

    /** Also true of somebody else's row that refers to them. */
    String namesThem() {
        return any(cell -> isUnder(".:", cell));
    }

    /** True where the row is somebody else's, or theirs together with somebody else. */
    String hasOthers() {
        return any(cell -> "%s ^@ %s AND NOT regexp_matches(%1$s, %s)"
                .formatted(cell, Sql.text(CellCipher.OF_PEOPLE), Sql.text("^.:((" + ids() + ")[.:])+[^.:]*$")));
    }

    /** True of a row with no subject, and of one whose person has been wiped from it. */
    String isNobodys() {
        return "NOT " + any(this::isSomebodys);
    }

    /** True of a cell that is another person's alone, as their id is. */
    String isAnothers(String cell) {
        return "(%s AND NOT %s AND NOT %s)".formatted(isSomebodys(cell), isUnder(CellCipher.OF_PEOPLE, cell), adopted);
    }

    private String isSomebodys(String cell) {
        return "%1$s ^@ %2$s AND NOT %3$s AND split_part(%1$s, ':', 2) NOT IN %4$s"
                .formatted(cell, Sql.text(CellCipher.OF_PEOPLE), isWiped(cell), strays);
    }

    private String isUnder(String owner, String cell) {
        return keyIds.isEmpty()
                ? "false"
                : "regexp_matches(%s, %s)".formatted(cell, Sql.text("^" + owner + "([0-9]+\\.)*(" + ids() + ")[.:]"));
    }

    private String ids() {
        return keyIds.stream().map(String::valueOf).collect(Collectors.joining("|"));
    }

    private String any(UnaryOperator<String> test) {
        return "coalesce(" + Sql.any(cells, cell -> "(" + test.apply(cell) + ")") + ", false)";
    }
}
