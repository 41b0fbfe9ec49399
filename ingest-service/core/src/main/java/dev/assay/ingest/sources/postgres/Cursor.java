package dev.assay.ingest.sources.postgres;

import dev.assay.api.runs.Range;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The SQL that finds rows by a cursor column. */
record Cursor(
        Relation relation, Relation.Field column, @Nullable String lookback) {
    private static final List<String> TIMES = List.of("date", "timestamp", "timestamptz");
    /** For times that a program stamps before its transaction begins, or by a clock that is behind. */
    private static final String CLOCK_MARGIN = "PT5M";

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

    String at(String value) {
        return column.sql() + " = " + PostgresSession.text(value);
    }

    String within(Range range) {
        return column.sql() + " >= " + PostgresSession.text(range.from())
                + (range.to() == null ? "" : " AND " + column.sql() + " < " + PostgresSession.text(range.to()));
    }

    boolean isDate() {
        return column.type().equals("date");
    }

    /** Where the read after this one begins: at the watermark, and never before {@code floor}. Null for all rows. */
    @Nullable
    String nextFloor(PostgresSession session, @Nullable String watermark, @Nullable String floor) throws SQLException {
        boolean margin = lookback == null && TIMES.contains(column.type()) && !isDate();
        return watermark == null
                ? floor
                : session.texts("SELECT greatest(%s%s, %s)::text"
                                .formatted(
                                        typed(watermark),
                                        margin ? " - interval '" + CLOCK_MARGIN + "'" : "",
                                        typed(floor)))
                        .get(0);
    }

    /** A higher floor, though none above {@code greatest}, if there are more than so many rows from this one on. */
    Optional<String> leaving(int rows, PostgresSession session, @Nullable String floor, @Nullable String greatest)
            throws SQLException {
        if (greatest == null || greatest.equals(floor)) {
            return Optional.empty();
        }
        return session
                .texts(
                        "SELECT least(%1$s, %2$s)::text FROM %3$s WHERE %4$s AND %1$s IS NOT NULL ORDER BY %1$s DESC OFFSET %5$d LIMIT 1"
                                .formatted(column.sql(), typed(greatest), relation.sql(), from(floor), rows))
                .stream()
                .findFirst();
    }

    private String typed(@Nullable String value) {
        return "coalesce((SELECT %s FROM %s LIMIT 0), %s)"
                .formatted(column.sql(), relation.sql(), value == null ? "NULL" : PostgresSession.text(value));
    }

    /**
     * The greatest value less the look-back, and never less than {@code floor}. A row dated in the future does not count,
     * or it would hide all that come until then.
     */
    @Nullable
    String greatest(PostgresSession session, @Nullable String floor) throws SQLException {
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
