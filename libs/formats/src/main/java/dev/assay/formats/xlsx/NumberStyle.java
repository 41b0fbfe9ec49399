package dev.assay.formats.xlsx;

import dev.assay.contracts.model.Literals;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What a cell's format says that its number means: a workbook stores dates, times and codes as numbers too.
 *
 * @param digits how many a code such as 00420 has
 */
record NumberStyle(Meaning meaning, int digits) {
    static final NumberStyle GENERAL = new NumberStyle(Meaning.NUMBER, 0);

    private static final Pattern DECORATION =
            Pattern.compile("\"[^\"]*\"|[\\\\_*].|\\[(?![hms]+])[^]]*]|general|g/\\w+|standard");
    private static final Pattern NOISY_TIME =
            Pattern.compile("(?<date>[0-9-]{10})?T?(?<time>[0-9:]{8}\\.[0-9]{7})[0-9]*");
    private static final BigDecimal MILLIS_A_DAY =
            BigDecimal.valueOf(Duration.ofDays(1).toMillis());
    private static final BigDecimal AFTER_YEAR_9999 = BigDecimal.valueOf(2_958_466);
    private static final int FEBRUARY_29_1900 = 60;
    private static final int SHOWN_DIGITS = 15;
    private static final int DOUBLE_DIGITS = 17;

    enum Meaning {
        NUMBER,
        DATE,
        DATE_AND_TIME,
        TIME,
        DURATION
    }

    static NumberStyle of(String code) {
        String letters = DECORATION.matcher(code.toLowerCase(Locale.ROOT)).replaceAll("");
        boolean time = letters.contains("h") || letters.contains("s");
        if (letters.contains("[")) {
            return new NumberStyle(Meaning.DURATION, 0);
        }
        if (letters.contains("y") || letters.contains("d") || (letters.contains("m") && !time)) {
            return new NumberStyle(time ? Meaning.DATE_AND_TIME : Meaning.DATE, 0);
        }
        return new NumberStyle(time ? Meaning.TIME : Meaning.NUMBER, code.matches("0+") ? code.length() : 0);
    }

    /** The formats that a workbook names by number alone. Those from 27 to 58 are East Asian, and from 71 Thai. */
    static NumberStyle builtIn(String id) {
        Meaning meaning = id.matches("1[4-7]|2[7-9]|3[016]|5[0-8]|7[1-4]|81")
                ? Meaning.DATE
                : id.matches("22|77")
                        ? Meaning.DATE_AND_TIME
                        : id.matches("1[89]|2[01]|3[2-5]|4[57]|7[568]|80")
                                ? Meaning.TIME
                                : id.matches("46|79") ? Meaning.DURATION : Meaning.NUMBER;
        return new NumberStyle(meaning, 0);
    }

    /**
     * The stored number in standard notation, or in ISO 8601.
     *
     * @param calculated whether a formula gave it
     */
    String show(String stored, boolean calculated, boolean from1904) {
        Optional<BigDecimal> parsed = Literals.number(stored.strip());
        if (parsed.isEmpty()) {
            return stored;
        }
        BigDecimal number = parsed.get();
        if (meaning != Meaning.NUMBER && number.signum() >= 0 && number.compareTo(AFTER_YEAR_9999) < 0) {
            // A serial number is no finer than a millisecond.
            Duration sinceDayZero = Duration.ofMillis(number.multiply(MILLIS_A_DAY)
                    .setScale(0, RoundingMode.HALF_UP)
                    .longValueExact());
            Optional<String> time = time(sinceDayZero, from1904);
            if (time.isPresent()) {
                return time.get();
            }
        }
        String text = asEntered(number, calculated).stripTrailingZeros().toPlainString();
        return text.length() < digits && text.matches("[0-9]+") ? "0".repeat(digits - text.length()) + text : text;
    }

    /** The strict form writes a serial number as ISO 8601, with the noise of its binary fraction. */
    static String toMilliseconds(String stored) {
        Matcher noisy = NOISY_TIME.matcher(stored);
        if (!noisy.matches()) {
            return stored;
        }
        try {
            String date = noisy.group("date");
            LocalDateTime rounded = LocalTime.parse(noisy.group("time"))
                    .atDate(date == null ? LocalDate.EPOCH : LocalDate.parse(date))
                    .plus(Duration.ofMillis(1).dividedBy(2))
                    .truncatedTo(ChronoUnit.MILLIS);
            return (date == null ? "" : rounded.toLocalDate() + " ") + DateTimeFormatter.ISO_LOCAL_TIME.format(rounded);
        } catch (DateTimeException e) {
            return stored;
        }
    }

    /**
     * Excel stores an entered 19.99 as 19.989999999999998, and keeps 15 digits of what it calculates. A result
     * that was pasted as a value shows by its few digits.
     */
    private static BigDecimal asEntered(BigDecimal number, boolean calculated) {
        if (number.precision() <= SHOWN_DIGITS || number.scale() <= 0) {
            return number;
        }
        BigDecimal shown = number.round(new MathContext(SHOWN_DIGITS));
        if (calculated
                || (number.precision() <= DOUBLE_DIGITS
                        && shown.stripTrailingZeros().precision() < SHOWN_DIGITS - 1)) {
            return shown;
        }
        for (int precision = SHOWN_DIGITS; precision <= DOUBLE_DIGITS; precision++) {
            BigDecimal shorter = number.round(new MathContext(precision));
            if (number.precision() <= DOUBLE_DIGITS && shorter.doubleValue() == number.doubleValue()) {
                return shorter;
            }
        }
        return number;
    }

    private Optional<String> time(Duration sinceDayZero, boolean from1904) {
        long days = sinceDayZero.toDays();
        LocalTime clock = LocalTime.MIDNIGHT.plus(sinceDayZero);
        String clockText = DateTimeFormatter.ISO_LOCAL_TIME.format(clock);
        if (meaning == Meaning.DURATION || (days == 0 && (meaning == Meaning.TIME || !from1904))) {
            return Optional.of(String.format(Locale.ROOT, "%02d", sinceDayZero.toHours()) + clockText.substring(2));
        }
        // The 1900 calendar has a leap day that never was.
        if (!from1904 && days == FEBRUARY_29_1900) {
            return Optional.empty();
        }
        LocalDate date = from1904
                ? LocalDate.of(1904, 1, 1).plusDays(days)
                : LocalDate.of(1899, 12, days < FEBRUARY_29_1900 ? 31 : 30).plusDays(days);
        return Optional.of(
                meaning == Meaning.DATE && clock.equals(LocalTime.MIDNIGHT) ? date.toString() : date + " " + clockText);
    }
}
