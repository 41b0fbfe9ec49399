package dev.assay.sql.incremental;

import dev.assay.sql.tree.Call;
import dev.assay.sql.tree.Expression;
import dev.assay.sql.tree.Literal;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * A value that is another column's time, rounded down or moved to a zone. So a partition's rows can be looked for by
 * that column, without computing the value for every row.
 *
 * @param position of the other column
 * @param daysBefore how far before the value the column can be
 */
public record Rounding(int position, int daysBefore, int daysAfter) {
    private static final Set<String> TIME_TYPES = Set.of("DATE", "TIMESTAMP", "TIMESTAMP WITH TIME ZONE");
    private static final Map<String, Integer> DAYS_IN =
            Map.of("year", 366, "quarter", 92, "month", 31, "week", 7, "day", 1, "hour", 1, "minute", 1, "second", 1);

    /** @param ids of the columns that the expression may name, by their positions */
    static Optional<Rounding> of(Expression expression, List<String> ids) {
        if (expression instanceof Expression.Column column
                && column.columnNames().size() == 1) {
            return Optional.of(new Rounding(ids.indexOf(column.name()), 0, 0));
        }
        if (expression instanceof Expression.Cast cast
                && !cast.tryCast()
                && TIME_TYPES.contains(cast.type().id())) {
            return of(cast.child(), ids)
                    .map(inner -> inner.plus(0, cast.type().id().equals("DATE") ? 1 : 0));
        }
        if (!(expression instanceof Call call) || call.arguments().size() != 2) {
            return Optional.empty();
        }
        Optional<String> word = call.arguments().get(0).literal().flatMap(Literal::string);
        Optional<Rounding> inner = word.flatMap(any -> of(call.arguments().get(1), ids));
        Optional<Integer> days = word.map(unit -> DAYS_IN.get(unit.toLowerCase(Locale.ROOT)));
        return switch (call.functionName()) {
            case "date_trunc", "datetrunc" -> days.flatMap(length -> inner.map(time -> time.plus(0, length)));
            case "timezone" -> inner.map(time -> time.plus(1, 1));
            default -> Optional.empty();
        };
    }

    /** This rounding, of a column that is itself one. */
    Rounding of(Rounding inner) {
        return inner.plus(daysBefore, daysAfter);
    }

    /** What holds for both, if they are of one column. */
    Optional<Rounding> and(Rounding other) {
        return Optional.of(new Rounding(
                        position, Math.max(daysBefore, other.daysBefore), Math.max(daysAfter, other.daysAfter)))
                .filter(both -> position == other.position);
    }

    private Rounding plus(int before, int after) {
        return new Rounding(position, daysBefore + before, daysAfter + after);
    }
}
