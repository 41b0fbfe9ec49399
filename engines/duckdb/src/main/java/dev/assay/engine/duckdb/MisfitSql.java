package dev.assay.engine.duckdb;

import dev.assay.contracts.model.Column;
import dev.assay.contracts.model.ColumnType.Scalar;
import dev.assay.contracts.model.Literals;
import dev.assay.formats.values.Misfits;
import dev.assay.sealing.CellCipher;
import dev.assay.sealing.Sealing;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** Picks the cells of a clear column that {@link Misfits} must look at, which in a good file are few. */
record MisfitSql(Sealing sealing, String column) {
    private static final String NUMBER = "-?[0-9.,]*";
    private static final String MOMENT = "[0-9]{1,4}[-/.][0-9]{1,2}[-/.][0-9]{1,4}([T ][0-9:.+Z-]+)?|[0-9:.]*";

    /** False for text that has no rules. */
    boolean isPossible() {
        List<Column> declared = sealing.declarationsOf(column);
        return !declared.isEmpty()
                && declared.stream().allMatch(each -> suspicion(each, "cell").isPresent());
    }

    String isSuspect(String cell) {
        // Or it would be taken for a sealed one.
        String marked = "%s ^@ %s".formatted(cell, Sql.text(CellCipher.MISFIT));
        return isPossible()
                ? sealing.declarationsOf(column).stream()
                        .flatMap(declared -> suspicion(declared, cell).stream())
                        .distinct()
                        .collect(Collectors.joining(" AND ", "coalesce(" + marked + " OR (", "), false)"))
                : "coalesce(" + marked + ", false)";
    }

    /** For one thread. */
    Misfits misfits() {
        return new Misfits(sealing.declarationsOf(column));
    }

    private Optional<String> suspicion(Column declared, String cell) {
        List<String> nullValues = sealing.majors().stream()
                .flatMap(major -> major.read().nullValues().stream())
                .distinct()
                .toList();
        if (declared.type() == Scalar.TEXT) {
            return RuleSql.ofTyped(declared, ValueSql.text(declared, cell, nullValues)).stream()
                    .skip(declared.required() ? 1 : 0)
                    .map(RuleSql.Rule::broken)
                    .reduce((one, other) -> one + " OR " + other)
                    .map(broken -> "(" + broken + ")");
        }
        String plain;
        if (declared.type() == Scalar.JSON) {
            plain = "json_valid(" + cell + ")";
        } else if (ValueSql.isNested(declared.type())) {
            plain = cell + " = ''";
        } else {
            String form = Literals.isNumeric(declared.type())
                    ? NUMBER
                    : declared.type() == Scalar.BOOLEAN ? "true|false" : MOMENT;
            plain = "regexp_full_match(%s, %s)".formatted(cell, Sql.text(form));
        }
        return Optional.of("NOT (" + plain
                + (nullValues.isEmpty() ? "" : " OR " + cell + " IN (" + Sql.texts(nullValues) + ")") + ")");
    }
}
