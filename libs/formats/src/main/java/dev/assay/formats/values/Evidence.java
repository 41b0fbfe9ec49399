package dev.assay.formats.values;

import dev.assay.contracts.model.ColumnType;
import java.util.EnumMap;
import java.util.Map;
import java.util.stream.Stream;

/** How many cells of one column of one batch give each {@link Clue}, and the convention that follows. */
public final class Evidence {
    /** One cell outweighs fewer than this many, so that a slip of the finger decides nothing for a whole column. */
    private static final int ODDS = 10;

    private final Map<Clue, Long> cells = new EnumMap<>(Clue.class);

    public void add(Clue clue, long count) {
        cells.merge(clue, count, Long::sum);
    }

    public boolean has(Clue... clues) {
        return count(clues) > 0;
    }

    /** One date of the other order is enough to doubt the rest: it shows that two hands wrote the column. */
    public Convention ofDates() {
        if (has(Clue.DAY_FIRST) == has(Clue.MONTH_FIRST)) {
            return Convention.OPEN;
        }
        return has(Clue.DAY_FIRST) ? Convention.DAY_FIRST : Convention.MONTH_FIRST;
    }

    /** @param batch that of all the batch's columns of numbers, which decides for a column that has no clue itself */
    public Convention ofNumbers(ColumnType type, Evidence batch) {
        Evidence witness = points() + commas() > 0 ? this : batch;
        long points = witness.points();
        long commas = witness.commas();
        if (points + commas == 0) {
            return Convention.OPEN;
        }
        if (points >= commas * ODDS) {
            boolean enough = witness.has(Clue.POINT_WITH_THOUSANDS) || points * ODDS >= count(Clue.COMMA_OR_THOUSANDS);
            return enough ? Convention.DECIMAL_POINT : Convention.MIXED;
        }
        // Coordinates that a program wrote may well stand beside prices that a person typed.
        boolean mayStandApart =
                points() + commas() == 0 && Numbers.holdsThousandths(type) && has(Clue.POINT_OR_THOUSANDS);
        boolean enough = witness.has(Clue.COMMA_WITH_THOUSANDS) || commas * ODDS >= count(Clue.POINT_OR_THOUSANDS);
        return commas >= points * ODDS && enough && !mayStandApart ? Convention.DECIMAL_COMMA : Convention.MIXED;
    }

    private long points() {
        return count(Clue.POINT, Clue.POINT_WITH_THOUSANDS);
    }

    private long commas() {
        return count(Clue.COMMA, Clue.COMMA_WITH_THOUSANDS);
    }

    private long count(Clue... clues) {
        return Stream.of(clues).mapToLong(clue -> cells.getOrDefault(clue, 0L)).sum();
    }
}
