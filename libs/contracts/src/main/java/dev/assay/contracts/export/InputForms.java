package dev.assay.contracts.export;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.contracts.model.Column;
import dev.assay.contracts.model.ColumnType;
import dev.assay.contracts.model.ColumnType.Scalar;
import dev.assay.contracts.model.Constraints;
import dev.assay.contracts.model.StringFormat;
import dev.assay.contracts.model.TimeCount;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What a column's type lets in, in JSON Schema's keywords. Validators may ignore a format, so each has a pattern too. */
final class InputForms {
    private static final String MONTH = "(0[1-9]|1[0-2])";
    private static final String DAY = "(0[1-9]|[12][0-9]|3[01])";
    private static final String HOUR = "([01][0-9]|2[0-3])";
    private static final String SIXTY = "[0-5][0-9]";
    private static final String DATE = "[0-9]{4}-" + MONTH + "-" + DAY;
    private static final String TIME = HOUR + ":" + SIXTY + "(:" + SIXTY + "(\\.[0-9]{1,6})?)?";
    private static final Pattern PART_OF_FORMAT = Pattern.compile("'([^']+)'|([A-Za-z])\\2*|(?s:.)");

    private InputForms() {}

    /** Leaves alone what the column's own rules have said, as they are the tighter. */
    static void ofValue(Column column, ObjectNode schema) {
        Constraints rules = column.constraints();
        if (column.type() instanceof ColumnType.Decimal decimal) {
            BigDecimal beyond = BigDecimal.TEN.pow(decimal.precision() - decimal.scale());
            Trees.putIfAny(schema, "exclusiveMinimum", rules.minimum() == null ? beyond.negate() : null);
            Trees.putIfAny(schema, "exclusiveMaximum", rules.maximum() == null ? beyond : null);
            Trees.putIfAny(
                    schema,
                    "multipleOf",
                    rules.multipleOf() == null ? BigDecimal.ONE.movePointLeft(decimal.scale()) : null);
        } else if (column.type() == Scalar.INTEGER) {
            Trees.putIfAny(schema, "minimum", rules.minimum() == null ? Long.valueOf(Long.MIN_VALUE) : null);
            Trees.putIfAny(schema, "maximum", rules.maximum() == null ? Long.valueOf(Long.MAX_VALUE) : null);
        }
        StringFormat format = rules.format();
        if (format != null) {
            // Not every validator knows Unicode's classes, and JSON Schema's own email is ASCII.
            String pattern = format.pattern()
                    .replace("\\pL", "A-Za-z")
                    .replace("\\pN", "0-9")
                    .replace("\\pM", "");
            schema.putArray("allOf").addObject().put("pattern", pattern);
        }
    }

    static void ofTime(Column column, ObjectNode schema) {
        ColumnType type = column.type();
        String format = column.input().format();
        Optional<TimeCount> count = TimeCount.named(format);
        if (count.isPresent()) {
            counted(count.get(), type, schema);
        } else if (format != null) {
            pattern(format).ifPresent(pattern -> schema.put("pattern", pattern));
        } else if (type == Scalar.DATE) {
            schema.put("format", "date").put("pattern", "^" + DATE + "$");
        } else if (type == Scalar.TIMESTAMP) {
            schema.put("format", "date-time")
                    .put("pattern", "^" + DATE + "T" + TIME + "(Z|[+-](0[0-9]|1[0-4]):" + SIXTY + ")$");
        } else {
            // JSON Schema's own time and date-time need an offset.
            schema.put("pattern", (type == Scalar.TIME ? "^" : "^" + DATE + "[T ]") + TIME + "$");
        }
    }

    private static void counted(TimeCount count, ColumnType type, ObjectNode schema) {
        long aDay = count.perDay();
        schema.put("minimum", type == Scalar.TIME ? 0 : count.of(count.firstDay()))
                .put("exclusiveMaximum", type == Scalar.TIME ? aDay : count.of(LocalDate.of(10_000, 1, 1)));
        if (type == Scalar.DATE) {
            schema.put("multipleOf", aDay);
        } else if (aDay > 1) {
            schema.put(
                    "multipleOf", BigDecimal.valueOf(aDay).divide(BigDecimal.valueOf(TimeCount.EPOCH_MICROS.perDay())));
        }
    }

    /** Empty for a format with optional parts. */
    private static Optional<String> pattern(String format) {
        if (format.contains("[") || format.contains("''")) {
            return Optional.empty();
        }
        String body = PART_OF_FORMAT.matcher(format).replaceAll(part -> {
            String literal = part.group(1) == null ? part.group() : part.group(1);
            return Matcher.quoteReplacement(
                    part.group(2) == null ? literal.replaceAll("[\\\\^$.|?*+(){}]", "\\\\$0") : field(part.group()));
        });
        return Optional.of("^" + body + "$");
    }

    private static String field(String letters) {
        return switch (letters) {
            case "MM", "hh" -> MONTH;
            case "dd" -> DAY;
            case "HH" -> HOUR;
            case "mm", "ss" -> SIXTY;
            case "M", "d", "H", "h", "m", "s" -> "[0-9]{1,2}";
            default -> letters.matches("[yu]{2,}|S+") ? "[0-9]{" + letters.length() + "}" : ".+";
        };
    }
}
