package dev.assay.engine.spark.dialect;

import dev.assay.sql.tree.Expression;
import dev.assay.sql.tree.Literal;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The casts that are portable. Each answer is empty for one that is not. */
final class Casts {
    private static final Pattern INTERVAL =
            Pattern.compile("(?i)\\s*(-?[0-9]{1,9})\\s+(year|month|week|day|hour|minute)s?\\s*");

    private Casts() {}

    /** @param value the translation of the cast's child */
    static Optional<String> of(Expression.Cast cast, Kind childKind, String value) {
        String from = childKind.letterFor(cast.child());
        boolean trying = cast.tryCast();
        // Each engine takes some texts that the other does not, and NULL would hide that.
        if (trying && from.equalsIgnoreCase("S")) {
            return Optional.empty();
        }
        String type = cast.type().id();
        int scale = cast.type().scale();
        String template = (trying ? "TRY_CAST(%s AS " : "CAST(%s AS ")
                + switch (type) {
                    case "DECIMAL" -> "DECIMAL(" + cast.type().width() + "," + scale + ")";
                    case "TIMESTAMP" -> "TIMESTAMP_NTZ";
                    case "TIMESTAMP WITH TIME ZONE" -> "TIMESTAMP";
                    default -> type;
                }
                + ")";
        return switch (type) {
            // Spark would cut the fraction off.
            case "TINYINT", "SMALLINT", "INTEGER", "BIGINT" ->
                when(
                        from,
                        "[IiDFSsBN]",
                        template.formatted(
                                from.equals("D")
                                        ? "round(" + value + ")"
                                        : from.equals("F") ? "bround(" + value + ")" : value));
            case "DECIMAL" ->
                when(
                        from,
                        "[IiDFSsN]",
                        template.formatted(
                                from.equals("F") ? "round(%1$s * 1e%2$s) / 1e%2$s".formatted(value, scale) : value));
            case "DOUBLE" -> when(from, "[IiDFSsBN]", template.formatted(value));
            case "BOOLEAN" -> when(from, "[IiSsBN]", template.formatted(value));
            case "DATE", "TIMESTAMP", "TIMESTAMP WITH TIME ZONE" -> when(from, "[ATZSsN]", template.formatted(value));
            case "TIME" -> when(from, "[HsN]", template.formatted(value));
            case "VARCHAR" -> cast.type().hasAlias() ? Optional.empty() : text(childKind, value);
            case "INTERVAL" -> interval(cast.child());
            default -> Optional.empty();
        };
    }

    /** The engines print doubles, times of day and nested values differently. */
    static Optional<String> text(Kind kind, String value) {
        return switch (kind) {
            case TEXT -> Optional.of(value);
            case INTEGER, DECIMAL, BOOLEAN, DATE, TIMESTAMP, NULL -> Optional.of("string(" + value + ")");
            case TIMESTAMPTZ -> Optional.of("concat(string(" + value + "), '+00')");
            default -> Optional.empty();
        };
    }

    private static Optional<String> interval(Expression child) {
        Matcher written =
                INTERVAL.matcher(child.literal().flatMap(Literal::text).orElse(""));
        return written.matches()
                ? Functions.call(
                        "to_" + written.group(2).toLowerCase(Locale.ROOT) + "s", "I", List.of(written.group(1)), "", "")
                : Optional.empty();
    }

    private static Optional<String> when(String from, String allowed, String sql) {
        return from.matches(allowed) ? Optional.of(sql) : Optional.empty();
    }
}
