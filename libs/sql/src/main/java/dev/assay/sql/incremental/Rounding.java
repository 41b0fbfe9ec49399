package dev.assay.sql.incremental;

import com.fasterxml.jackson.databind.JsonNode;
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
    static Optional<Rounding> of(JsonNode expression, List<String> ids) {
        if (Trees.isA(expression, "COLUMN_REF")) {
            List<String> parts = Trees.words(expression, "column_names");
            return Optional.of(new Rounding(ids.indexOf(parts.get(0)), 0, 0)).filter(any -> parts.size() == 1);
        }
        if (Trees.isA(expression, "CAST") && !expression.path("try_cast").asBoolean()) {
            String type = expression.at("/cast_type/id").asText();
            return of(expression.path("child"), ids)
                    .filter(any -> TIME_TYPES.contains(type))
                    .map(inner -> inner.plus(0, type.equals("DATE") ? 1 : 0));
        }
        List<JsonNode> arguments = Trees.items(expression, "children");
        if (arguments.size() != 2 || !arguments.get(0).at("/value/value").isTextual()) {
            return Optional.empty();
        }
        Optional<Rounding> inner = of(arguments.get(1), ids);
        Optional<Integer> days = Optional.ofNullable(
                DAYS_IN.get(arguments.get(0).at("/value/value").asText().toLowerCase(Locale.ROOT)));
        return switch (Trees.word(expression, "function_name")) {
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
