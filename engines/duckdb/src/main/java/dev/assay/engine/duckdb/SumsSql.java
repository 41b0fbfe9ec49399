package dev.assay.engine.duckdb;

import dev.assay.contracts.model.Column;
import dev.assay.contracts.model.ColumnType;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Whether a row adds up the others, as aggregates over one file's rows. These have {@link CheckSql}'s columns, and
 * {@code last}, {@code labelled} and {@code vague} from {@link TotalRows}.
 */
record SumsSql(CheckSql check, List<Column> numbers) {
    /** A sum of so many numbers is no chance, whatever else the row has. */
    private static final int BEYOND_CHANCE = 5;

    /**
     * One number must be a sum, and each other one a sum or, like a mean price, within the range of its column. A vague
     * row must be the only one of its kind, and the very sum of several numbers. The very sum of many needs no more than
     * a cell like a label.
     */
    String lastIsTotal() {
        return """
                (bool_or(last AND (labelled OR NOT vague)) AND %s)
                OR (%s AND if(bool_or(last AND labelled), %s,
                              bool_or(last AND vague) AND count(*) FILTER (vague AND NOT labelled) = 1 AND %s))
                """.formatted(
                anyIsVerySum(BEYOND_CHANCE),
                each(this::isSumOrInRange, " AND "),
                each(column -> isKey(column) ? "false" : isSum(column) + " AND " + total(column) + " <> 0", " OR "),
                anyIsVerySum(2));
    }

    private String each(Function<Column, String> condition, String between) {
        return numbers.stream().map(condition).collect(Collectors.joining(between, "(", ")"));
    }

    /** Keys count up, so the third is the sum of the first two. */
    private boolean isKey(Column column) {
        return check.dataset().key().contains(column.name());
    }

    private String anyIsVerySum(int ofAtLeast) {
        return each(
                column -> "%s AND %s <> 0 AND count(*) FILTER (NOT last AND %s <> 0) >= %s"
                        .formatted(
                                isVerySum(column),
                                total(column),
                                check.valueOf(column.name()),
                                isKey(column) ? BEYOND_CHANCE : ofAtLeast),
                " OR ");
    }

    private String isSumOrInRange(Column column) {
        return "coalesce(%1$s OR %2$s BETWEEN min(%3$s) FILTER (NOT last) AND max(%3$s) FILTER (NOT last), true)"
                .formatted(isSum(column), total(column), check.valueOf(column.name()));
    }

    private String total(Column column) {
        return "max(" + check.valueOf(column.name()) + ") FILTER (last)";
    }

    /** A report also adds the cells that the contract cannot read. */
    private String isSum(Column column) {
        return "(%s OR (%s > %s AND count(*) FILTER (NOT last AND %s IS NULL AND _cells[%s] IS NOT NULL) > 0))"
                .formatted(
                        isVerySum(column),
                        total(column),
                        sum(column),
                        check.valueOf(column.name()),
                        check.dataset().columns().indexOf(column) + 1);
    }

    /** A report adds up before it rounds. */
    private String isVerySum(Column column) {
        double rounding = column.type() instanceof ColumnType.Decimal decimal && decimal.scale() > 0
                ? Math.pow(10, -decimal.scale())
                : 0;
        return "abs(%1$s::DOUBLE - %2$s) <= 1e-9 * abs(%2$s) + %3$s * sqrt(greatest(count(*) - 2, 0))"
                .formatted(total(column), sum(column), rounding);
    }

    private String sum(Column column) {
        return "fsum(" + check.valueOf(column.name()) + "::DOUBLE) FILTER (NOT last)";
    }
}
