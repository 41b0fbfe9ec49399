package dev.assay.sources.postgres;

import dev.assay.api.sources.Range;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import java.sql.SQLException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The SQL that finds rows by a cursor column. */
record Cursor(
        Relation relation, Relation.Field column, @Nullable String lookback) {
    private static final List<String> TIMES = List.of("date", "timestamp", "timestamptz");
    private static final List<String> NUMBERS =
            List.of("int2", "int4", "int8", "smallserial", "serial", "bigserial", "numeric");

    Cursor {
        if (lookback != null && !(lookback.startsWith("P") ? TIMES : NUMBERS).contains(column.type())) {
            throw new AssayException(
                    ErrorCode.SOURCE_FAILED,
                    "The lookback " + lookback + " does not suit the cursor " + column.name() + ", of type "
                            + column.type() + ". A time takes a length such as PT10M, and a number a whole number.");
        }
    }

    /** A row with no cursor could come at any time, so every read looks at it. */
    String from(@Nullable String floor) {
        return floor == null
                ? "true"
                : "(" + column.sql() + " >= " + PostgresSession.text(floor) + " OR " + column.sql() + " IS NULL)";
    }

    String within(Range range) {
        return column.sql() + " >= " + PostgresSession.text(range.from())
                + (range.to() == null ? "" : " AND " + column.sql() + " < " + PostgresSession.text(range.to()));
    }

    /**
     * Where the read after this one begins: the look-back before the greatest value, and never before {@code floor}. A
     * row dated in the future does not count, or it would hide all that come until then.
     */
    @Nullable
    String nextFloor(PostgresSession session, @Nullable String floor) throws SQLException {
        boolean time = TIMES.contains(column.type());
        String back =
                lookback == null ? "" : time ? " - " + PostgresSession.text(lookback) + "::interval" : " - " + lookback;
        return session
                .texts(
                        "SELECT greatest(%1$s%2$s, %3$s)::text FROM %4$s WHERE %5$s AND %1$s %6$s ORDER BY %1$s DESC LIMIT 1"
                                .formatted(
                                        column.sql(),
                                        back,
                                        floor == null ? "NULL" : PostgresSession.text(floor),
                                        relation.sql(),
                                        from(floor),
                                        time ? "<= now()" : "IS NOT NULL"))
                .stream()
                .findFirst()
                .orElse(floor);
    }
}
