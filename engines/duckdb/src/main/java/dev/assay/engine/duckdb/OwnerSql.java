package dev.assay.engine.duckdb;

import dev.assay.engine.Eraser;
import dev.assay.sealing.CellCipher;
import dev.assay.tables.PlannedFiles;
import dev.assay.tables.SealedColumns;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Whose a row is, by the keys that its sealed cells name. Nothing needs to be opened for it.
 *
 * @param cells as they are stored
 * @param keyIds one person's
 * @param adopted true of further rows that are theirs
 * @param strays a query for the numbers, as texts, of keys that are nobody's
 */
record OwnerSql(List<String> cells, List<Long> keyIds, String adopted, Optional<String> strays) {

    static OwnerSql of(PlannedFiles files, List<Long> keyIds) {
        return new OwnerSql(cells(files, Sql::name), keyIds, "false", Optional.empty());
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
                Optional.of("(FROM stray_keys)")
                        .filter(any -> !person.strayKeys().isEmpty()));
    }

    private static List<String> cells(PlannedFiles files, UnaryOperator<String> stored) {
        return SealedColumns.of(files.schema()).stream()
                .map(field -> stored.apply(field.name()))
                .toList();
    }

    /** The same person, by their keys alone. */
    OwnerSql withoutAdopted() {
        return new OwnerSql(cells, keyIds, "false", strays);
    }

    /** Conditions, of which a wiped cell meets one. Each is a range, which a row group's bounds can rule out. */
    static List<String> waysOfBeingWiped(String cell) {
        return Stream.of(CellCipher.OF_PEOPLE, CellCipher.OF_DATASET, CellCipher.OF_REJECT)
                .map(CellCipher::erased)
                .map(start -> "%s BETWEEN %s AND %s".formatted(cell, Sql.text(start), Sql.text(start + "~")))
                .toList();
    }

    static String isWiped(String cell) {
        return Sql.any(waysOfBeingWiped(cell), way -> way);
    }

    String isTheirs() {
        return "(" + adopted + " OR " + any(cell -> isUnder(CellCipher.OF_PEOPLE, cell)) + ")";
    }

    /** Also true of somebody else's row that refers to them. */
    String namesThem() {
        return any(cell -> isUnder(CellCipher.OF_PEOPLE, cell) + " OR " + isUnder(CellCipher.OF_DATASET, cell));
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
        return "%1$s ^@ %2$s AND NOT %1$s ^@ %3$s"
                        .formatted(
                                cell, Sql.text(CellCipher.OF_PEOPLE), Sql.text(CellCipher.erased(CellCipher.OF_PEOPLE)))
                + strays.map(keys -> " AND split_part(%s, ':', 2) NOT IN %s".formatted(cell, keys))
                        .orElse("");
    }

    /** Only a cell under several keys has a full stop, and the others are spared the pattern. */
    private String isUnder(String owner, String cell) {
        return keyIds.isEmpty()
                ? "false"
                : "CASE WHEN contains(%1$s, '.') THEN regexp_matches(%1$s, %2$s) ELSE %3$s END"
                        .formatted(
                                cell,
                                Sql.text("^" + owner + "([0-9]+\\.)*(" + ids() + ")[.:]"),
                                Sql.any(keyIds, id -> cell + " ^@ " + Sql.text(owner + id + ":")));
    }

    private String ids() {
        return keyIds.stream().map(String::valueOf).collect(Collectors.joining("|"));
    }

    private String any(UnaryOperator<String> test) {
        return "coalesce(" + Sql.any(cells, cell -> "(" + test.apply(cell) + ")") + ", false)";
    }
}
