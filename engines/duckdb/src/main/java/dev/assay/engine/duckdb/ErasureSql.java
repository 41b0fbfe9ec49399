package dev.assay.engine.duckdb;

import dev.assay.contracts.model.Column;
import dev.assay.contracts.model.ColumnType;
import dev.assay.contracts.model.Dataset;
import dev.assay.contracts.model.TableSettings;
import dev.assay.core.AssayException;
import dev.assay.core.ColumnNames;
import dev.assay.core.ErrorCode;
import dev.assay.formats.values.SourceColumns;
import dev.assay.sealing.CellCipher;
import dev.assay.tables.Layouts;
import dev.assay.tables.SealedColumns;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What an erasure means for a dataset's bronze rows, as expressions over {@link Unsealing#relation}. */
record ErasureSql(Dataset dataset, Unsealing rows) {

    /** True of a row that silver is made without. */
    String isRemoved() {
        List<String> ways = new ArrayList<>(List.of(rows.isErased(ColumnNames.RAW)));
        if (dataset.table().onErase() == TableSettings.OnErase.DELETE) {
            ways.add(rows.isOfSomeoneErased());
        }
        for (String name : dataset.key()) {
            Column column = dataset.column(name).orElseThrow();
            ways.add(
                    pseudonym(column).equals("NULL")
                            ? isRedacted(column)
                            : isRedacted(column) + " AND " + pseudonym(column) + " IS NULL");
        }
        return "(" + String.join(" OR ", ways) + ")";
    }

    /** True of a removed row whose key has gone with it. */
    String hasLostItsKey() {
        return Sql.any(
                dataset.key(), name -> Sql.any(sources(dataset.column(name).orElseThrow()), rows::isErased));
    }

    /** True where the column has lost its value, so that its rules no longer apply. */
    String isRedacted(Column column) {
        List<String> sources = sources(column);
        return !column.isPersonal() || sources.isEmpty()
                ? "false"
                : sources.stream().map(rows::isErased).collect(Collectors.joining(" OR ", "(", ")"));
    }

    /** A key of text stays a key: its ciphertext is the same in each row of the person, and no longer names anyone. */
    String pseudonym(Column column) {
        if (!dataset.key().contains(column.name())
                || column.type() != ColumnType.Scalar.TEXT
                || isRedacted(column).equals("false")
                || dataset.table().onErase() == TableSettings.OnErase.DELETE) {
            return "NULL";
        }
        return "'erased-' || left(sha256(nullif(%s, %s)), 16)"
                .formatted(sealedCell(column), Sql.text(CellCipher.erased(CellCipher.OF_PEOPLE)));
    }

    /** A column of the quarantine: sealed if it is personal, and else opened but for its misfits. */
    String inQuarantine(Column column) {
        List<String> sources = sources(column);
        if (sources.isEmpty()) {
            return "NULL::VARCHAR";
        }

        return "coalesce("
                + Sql.join(
                        sources,
                        source -> column.isPersonal()
                                        || (dataset.isPersonal()
                                                && !SealedColumns.isSealed(
                                                        rows.files().schema(), source))
                                ? rows.asStored(source)
                                : Sql.name(source))
                + ")";
    }

    String rawInQuarantine() {

        return dataset.isPersonal() ? rows.asStored(ColumnNames.RAW) : ColumnNames.RAW;
    }

    /** Before the quarantine is written, or it would call sealed what is not. */
    void requireSealed() {
        Stream<String> personal = Stream.concat(
                dataset.columns().stream().filter(Column::isPersonal).flatMap(column -> sources(column).stream()),
                Stream.of(ColumnNames.RAW));
        if (dataset.isPersonal()
                && !rows.files().data().isEmpty()
                && !personal.allMatch(
                        column -> SealedColumns.isSealed(rows.files().schema(), column))) {
            throw new AssayException(
                    ErrorCode.INTERRUPTED,
                    "The personal data in bronze." + dataset.name()
                            + " is not sealed yet. `assay apply` sees to that.");
        }
    }

    private String sealedCell(Column column) {
        return "coalesce(" + Sql.join(sources(column), rows::asStored) + ")";
    }

    private List<String> sources(Column column) {
        return SourceColumns.of(column, Layouts.cells(rows.files().schema()));
    }
}
