package dev.assay.contracts.model;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.Period;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A length of time, of which months and days follow the calendar. It is never negative. */
public record Span(Period calendar, Duration time) {
    public static final String FORMS = "such as P3M, PT1H30M or 24 hours";

    private static final Pattern ISO = Pattern.compile("P(?=.)([0-9YMWD]*)(T[0-9.,HMS]+)?");
    private static final Pattern WORDS = Pattern.compile("([0-9]{1,12}(?:\\.[0-9]{1,9})?)\\h*([A-Z]+)");
    private static final Duration LONGEST = ChronoUnit.MILLENNIA.getDuration();

    /** Reads ISO 8601, or a number and a unit. A bare {@code m} is refused: it may be minutes or months. */
    public static Optional<Span> tryParse(String text) {
        String upper = text.strip().toUpperCase(Locale.ROOT);
        Matcher words = WORDS.matcher(upper);
        try {
            Matcher iso = ISO.matcher(words.matches() ? toIso(new BigDecimal(words.group(1)), words.group(2)) : upper);
            if (!iso.matches()) {
                return Optional.empty();
            }
            Span span = new Span(
                    iso.group(1).isEmpty() ? Period.ZERO : Period.parse("P" + iso.group(1)),
                    iso.group(2) == null ? Duration.ZERO : Duration.parse("P" + iso.group(2)));
            return Optional.of(span).filter(parsed -> parsed.averageLength().compareTo(LONGEST) <= 0);
        } catch (DateTimeException | ArithmeticException e) {
            return Optional.empty();
        }
    }

    @JsonCreator
    public static Span parse(String text) {
        return tryParse(text)
                .orElseThrow(() -> new AssayException(
                        ErrorCode.BAD_REQUEST, "\"" + text + "\" is not a length of time " + FORMS + "."));
    }

    private static String toIso(BigDecimal count, String unit) {
        return switch (unit) {
            case "Y", "YR", "YRS", "YEAR", "YEARS" -> "P" + count + "Y";
            case "MO", "MONTH", "MONTHS" -> "P" + count + "M";
            case "W", "WK", "WEEK", "WEEKS" -> "P" + count + "W";
            case "D", "DAY", "DAYS" -> count.scale() == 0 ? "P" + count + "D" : seconds(count, "86400");
            case "H", "HR", "HRS", "HOUR", "HOURS" -> seconds(count, "3600");
            case "MIN", "MINS", "MINUTE", "MINUTES" -> seconds(count, "60");
            case "S", "SEC", "SECS", "SECOND", "SECONDS" -> seconds(count, "1");
            case "MS", "MILLISECOND", "MILLISECONDS" -> seconds(count, "0.001");
            default -> "";
        };
    }

    private static String seconds(BigDecimal count, String each) {
        return "PT" + count.multiply(new BigDecimal(each)).toPlainString() + "S";
    }

    /** By the calendar in UTC. */
    public Instant after(Instant start) {
        return start.atOffset(ZoneOffset.UTC).plus(calendar).plus(time).toInstant();
    }

    public Instant before(Instant end) {
        return end.atOffset(ZoneOffset.UTC).minus(calendar).minus(time).toInstant();
    }

    /** For comparing spans; a month counts as a twelfth of an average year. */
    public Duration averageLength() {
        return ChronoUnit.MONTHS
                .getDuration()
                .multipliedBy(calendar.toTotalMonths())
                .plusDays(calendar.get(ChronoUnit.DAYS))
                .plus(time);
    }

    @JsonValue
    @Override
    public String toString() {
        if (calendar.isZero()) {
            return time.toString();
        }
        return calendar + (time.isZero() ? "" : time.toString().substring(1));
    }
}
