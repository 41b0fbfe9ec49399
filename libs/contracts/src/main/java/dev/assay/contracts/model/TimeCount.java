package dev.assay.contracts.model;

import dev.assay.core.Labelled;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.time.temporal.TemporalAccessor;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A {@code format} in which a date or time is a number. */
public enum TimeCount implements Labelled {
    EPOCH_DAYS(ChronoUnit.DAYS),
    EPOCH_SECONDS(ChronoUnit.SECONDS),
    EPOCH_MILLIS(ChronoUnit.MILLIS),
    EPOCH_MICROS(ChronoUnit.MICROS),
    /** Days, with the time as their fraction. */
    EXCEL_SERIAL(ChronoUnit.DAYS);

    private static final LocalDateTime EXCEL_START = LocalDate.of(1899, 12, 30).atStartOfDay();
    /** Excel counts a 29 February 1900, and other spreadsheets do not. */
    private static final LocalDate FIRST_SURE_SERIAL = LocalDate.of(1900, 3, 1);

    private final ChronoUnit unit;

    TimeCount(ChronoUnit unit) {
        this.unit = unit;
    }

    public static Optional<TimeCount> named(@Nullable String format) {
        return format == null ? Optional.empty() : Labelled.find(TimeCount.class, format);
    }

    public long perDay() {
        return Duration.ofDays(1).dividedBy(unit.getDuration());
    }

    /** The first day that a count can mean. */
    public LocalDate firstDay() {
        return this == EXCEL_SERIAL ? FIRST_SURE_SERIAL : LocalDate.of(1, 1, 1);
    }

    /** The count at which that day begins. */
    public long of(LocalDate day) {
        return unit.between(zero(), day.atStartOfDay());
    }

    private LocalDateTime zero() {
        return this == EXCEL_SERIAL ? EXCEL_START : LocalDate.EPOCH.atStartOfDay();
    }

    /**
     * A time counts from midnight. Seconds and finer count from an instant, so they give a timestamp in UTC.
     *
     * @throws DateTimeException if the text is no such count
     */
    public TemporalAccessor parse(String text, ColumnType type) {
        try {
            Duration passed = passed(Literals.number(text).orElseThrow(() -> new DateTimeException("No number")));
            if (type == ColumnType.Scalar.TIME) {
                return LocalTime.ofNanoOfDay(passed.toNanos());
            }
            LocalDateTime local = zero().plus(passed);
            if (this == EXCEL_SERIAL && local.toLocalDate().isBefore(FIRST_SURE_SERIAL)) {
                throw new DateTimeException("A serial number that spreadsheets disagree on");
            }
            if (type == ColumnType.Scalar.DATE && local.toLocalTime().equals(LocalTime.MIDNIGHT)) {
                return local.toLocalDate();
            }
            return type == ColumnType.Scalar.TIMESTAMP && unit != ChronoUnit.DAYS
                    ? local.atOffset(ZoneOffset.UTC)
                    : local;
        } catch (ArithmeticException e) {
            throw new DateTimeException("Beyond what a time can hold", e);
        }
    }

    private Duration passed(BigDecimal count) {
        BigDecimal each = BigDecimal.valueOf(unit.getDuration().toNanos(), 9);
        BigDecimal seconds = count.multiply(each);
        if (this == EXCEL_SERIAL) {
            // A fraction of a day is cut off somewhere: it stands for the whole second that its digits allow.
            BigDecimal whole = seconds.setScale(0, RoundingMode.HALF_UP);
            boolean allowed =
                    whole.subtract(seconds).abs().compareTo(count.ulp().multiply(each)) <= 0;
            seconds = allowed ? whole : seconds.setScale(3, RoundingMode.HALF_UP);
        }
        BigDecimal[] parts = seconds.divideAndRemainder(BigDecimal.ONE);
        return Duration.ofSeconds(
                parts[0].longValueExact(), parts[1].movePointRight(9).longValueExact());
    }
}
