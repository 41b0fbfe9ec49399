package dev.assay.contracts.model;

import dev.assay.contracts.model.ColumnType.Scalar;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The values that a contract itself holds: bounds, defaults and enum values. */
public final class Literals {
    private static final Pattern NUMBER =
            Pattern.compile("[+-]?(?:[0-9]{1,400}(?:\\.[0-9]{0,400})?|\\.[0-9]{1,400})(?:[eE][+-]?[0-9]{1,3})?");
    private static final DateTimeFormatter TIMESTAMP = new DateTimeFormatterBuilder()
            .parseCaseInsensitive()
            .append(DateTimeFormatter.ISO_LOCAL_DATE)
            .optionalStart()
            .appendLiteral('T')
            .append(DateTimeFormatter.ISO_LOCAL_TIME)
            .appendPattern("[XXX][X]")
            .toFormatter(Locale.ROOT)
            .withResolverStyle(ResolverStyle.STRICT);

    private static final String UNQUOTED = "(?=[^']*(?:'[^']*'[^']*)*$)";
    private static final Pattern SHORT_YEAR = Pattern.compile("(?<![yu])[yu]{2}(?![yu])" + UNQUOTED);

    private Literals() {}

    /** Without trailing zeros, so that equal numbers are {@code equals}. */
    public static Optional<BigDecimal> number(String text) {
        return NUMBER.matcher(text).matches()
                ? Optional.of(
                        new BigDecimal(new BigDecimal(text).stripTrailingZeros().toPlainString()))
                : Optional.empty();
    }

    /** For a column's format. It throws {@link DateTimeException} at a text that is written otherwise. */
    public static Function<String, TemporalAccessor> parser(
            ColumnType type, String format, @Nullable Integer yearsFrom) {
        Optional<TimeCount> count = TimeCount.named(format);
        return count.isPresent() ? text -> count.get().parse(text, type) : formatter(format, yearsFrom)::parse;
    }

    /** Strict, so that 31 February is no date; the year of an era would then need the era. */
    public static DateTimeFormatter formatter(String pattern, @Nullable Integer yearsFrom) {
        String proleptic = pattern.replaceAll("y" + UNQUOTED, "u");
        Matcher shortYear = SHORT_YEAR.matcher(proleptic);
        DateTimeFormatterBuilder builder = new DateTimeFormatterBuilder().parseCaseInsensitive();
        if (yearsFrom != null && shortYear.find()) {
            builder.appendPattern(proleptic.substring(0, shortYear.start()))
                    .appendValueReduced(ChronoField.YEAR, 2, 2, yearsFrom)
                    .appendPattern(proleptic.substring(shortYear.end()));
        } else {
            builder.appendPattern(proleptic);
        }
        return builder.toFormatter(Locale.ENGLISH).withResolverStyle(ResolverStyle.STRICT);
    }

    public static boolean hasShortYear(String format) {
        return SHORT_YEAR.matcher(format).find();
    }

    public static boolean isNumeric(ColumnType type) {
        return type == Scalar.INTEGER || type == Scalar.DOUBLE || type instanceof ColumnType.Decimal;
    }

    public static boolean isTemporal(ColumnType type) {
        return type == Scalar.DATE || type == Scalar.TIME || type == Scalar.TIMESTAMP || type == Scalar.LOCAL_TIMESTAMP;
    }

    /**
     * The one spelling of a value: a plain number, {@code true} or {@code false}, or ISO 8601 with seconds, an instant
     * in UTC. Empty if the type cannot hold it exactly.
     *
     * @param zone of a timestamp that names none; null for UTC
     */
    public static Optional<String> canonical(ColumnType type, String text, @Nullable String zone) {
        if (isNumeric(type)) {
            return number(text.strip()).filter(number -> holds(type, number)).map(BigDecimal::toPlainString);
        }
        if (type == Scalar.BOOLEAN) {
            return Optional.of(text.toLowerCase(Locale.ROOT))
                    .filter(word -> word.equals("true") || word.equals("false"));
        }
        if (isTemporal(type)) {
            try {
                DateTimeFormatter iso = type == Scalar.TIME ? DateTimeFormatter.ISO_LOCAL_TIME : TIMESTAMP;
                return canonical(
                        type, iso.parse(text.strip().replaceFirst(" ", "T").replace(" ", "")), zone);
            } catch (DateTimeException e) {
                return Optional.empty();
            }
        }
        return type instanceof Scalar ? Optional.of(text) : Optional.empty();
    }

    /** The same for a value that a contract gives the column; as it is written if the type cannot hold it. */
    public static String canonical(Column column, String written) {
        return canonical(column.type(), written, column.input().defaultZone()).orElse(written);
    }

    /** The one spelling of a date or time that is already parsed. */
    public static Optional<String> canonical(ColumnType type, TemporalAccessor parsed, @Nullable String zone) {
        LocalDate date = parsed.query(TemporalQueries.localDate());
        LocalTime time = parsed.query(TemporalQueries.localTime());
        ZoneId named = parsed.query(TemporalQueries.zone());
        if (time != null && !time.truncatedTo(ChronoUnit.MICROS).equals(time)) {
            return Optional.empty();
        }
        if (type == Scalar.TIME) {
            return Optional.ofNullable(time).map(DateTimeFormatter.ISO_LOCAL_TIME::format);
        }
        if (date == null || date.getYear() < 1 || date.getYear() > 9999) {
            return Optional.empty();
        }
        if (type == Scalar.DATE) {
            return time == null ? Optional.of(date.toString()) : Optional.empty();
        }
        LocalDateTime local = time == null ? date.atStartOfDay() : date.atTime(time);
        if (type == Scalar.LOCAL_TIMESTAMP) {
            return named == null ? Optional.of(DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(local)) : Optional.empty();
        }
        ZoneId fallback = zone == null ? ZoneOffset.UTC : ZoneId.of(zone);
        return Optional.of(ZonedDateTime.of(local, named == null ? fallback : named)
                .toInstant()
                .toString());
    }

    /** Orders two canonical values of a numeric or temporal type. */
    public static int compare(ColumnType type, String first, String second) {
        if (isNumeric(type)) {
            return new BigDecimal(first).compareTo(new BigDecimal(second));
        }
        return type == Scalar.TIMESTAMP
                ? Instant.parse(first).compareTo(Instant.parse(second))
                : first.compareTo(second);
    }

    private static boolean holds(ColumnType type, BigDecimal number) {
        if (type instanceof ColumnType.Decimal decimal) {
            return number.scale() <= decimal.scale()
                    && number.abs().compareTo(BigDecimal.TEN.pow(decimal.precision() - decimal.scale())) < 0;
        }
        return type == Scalar.INTEGER
                ? number.scale() == 0 && number.toBigInteger().bitLength() < Long.SIZE
                : Double.isFinite(number.doubleValue());
    }
}
