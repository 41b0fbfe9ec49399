package dev.assay.formats.values;

import dev.assay.contracts.model.Column;
import dev.assay.contracts.model.ColumnInput;
import dev.assay.contracts.model.ColumnType.Scalar;
import dev.assay.contracts.model.Literals;
import dev.assay.contracts.model.TimeCount;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Month;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads a date, time or timestamp only if nothing has to be dropped or guessed. */
final class Times implements Notation {
    /** How far after its batch a year of two digits is still taken to lie in this century. */
    static final int YEARS_AHEAD = 10;

    private static final DateTimeFormatter CLOCK = DateTimeFormatter.ofPattern("HH:mm:ss.SSSSSS", Locale.ROOT);
    private static final int LAST_YEAR = 9999;
    private static final Pattern NUMBER = Pattern.compile("-?[0-9]+(?:[.,][0-9]+)?(?:[eE]\\+?[0-9]+)?");
    private static final Pattern SHORTENED = Pattern.compile("[0-9](?:[.,][0-9]{1,5})?[eE]\\+[0-9]{2}");
    private static final Pattern UNIVERSAL = Pattern.compile("(?i)Z|UTC?|GMT");
    private static final Pattern LONG_YEAR = Pattern.compile("(?:[+-]?[0-9]{5,}|-[0-9]{4})-[0-9]{2}-[0-9]{2}");
    private static final Pattern SHORT_YEAR =
            Pattern.compile("(?i)[0-9]{1,2}([-/. ])(?:[0-9]{1,2}|[a-z]{3})\\1[0-9]{2}\\b");

    private final Scalar type;
    private final @Nullable Function<String, TemporalAccessor> format;
    private final boolean counted;
    private final ZoneId defaultZone;
    private final int lastFormattedYear;

    Times(Column column, int arrivalYear) {
        ColumnInput input = column.input();
        this.type = (Scalar) column.type();
        this.format = input.format() == null ? null : Literals.parser(type, input.format(), input.yearsFrom());
        this.counted = TimeCount.named(input.format()).isPresent();
        this.defaultZone = input.defaultZone() == null ? ZoneOffset.UTC : ZoneId.of(input.defaultZone());
        this.lastFormattedYear = guessesCentury(column) ? arrivalYear + YEARS_AHEAD : Integer.MAX_VALUE;
    }

    static boolean guessesCentury(Column column) {
        String format = column.input().format();
        return format != null && Literals.hasShortYear(format) && column.input().yearsFrom() == null;
    }

    /** An instant is given in UTC, with no zone written. */
    @Override
    public Outcome judge(String text, Convention convention) {
        if (text.chars().noneMatch(c -> c >= '0' && c <= '9')) {
            return Fault.NOT_OF_TYPE;
        }
        if (format == null) {
            return WrittenTime.of(text).map(found -> written(found, convention)).orElseGet(() -> unknown(text));
        }
        Optional<Outcome> typed = convention == Convention.TYPED
                        && !(counted && NUMBER.matcher(text).matches())
                ? WrittenTime.of(text).map(found -> written(found, convention))
                : Optional.empty();
        if (typed.flatMap(Outcome::value).isPresent()) {
            return typed.get();
        }
        Outcome formatted = formatted(text, format);
        return formatted == Fault.OTHER_NOTATION ? typed.orElse(formatted) : formatted;
    }

    @Override
    public Optional<Clue> clue(String text) {
        Optional<WrittenTime> found = format == null ? WrittenTime.of(text) : Optional.empty();
        List<Integer> fields = found.map(WrittenTime::unordered).orElse(List.of());
        if (fields.isEmpty()
                || fields.get(0).equals(fields.get(1))
                || (written(found.orElseThrow(), Convention.DAY_FIRST) instanceof Fault
                        && written(found.orElseThrow(), Convention.MONTH_FIRST) instanceof Fault)) {
            return Optional.empty();
        }
        int months = Month.values().length;
        return Optional.of(
                fields.get(0) > months
                        ? Clue.DAY_FIRST
                        : fields.get(1) > months ? Clue.MONTH_FIRST : Clue.DAY_OR_MONTH_FIRST);
    }

    private static Fault unknown(String text) {
        if (NUMBER.matcher(text).matches()) {
            return Fault.A_COUNT;
        }
        if (LONG_YEAR.matcher(text).lookingAt()) {
            return Fault.OUT_OF_RANGE;
        }
        return SHORT_YEAR.matcher(text).lookingAt() ? Fault.SHORT_YEAR : Fault.OTHER_NOTATION;
    }

    private Outcome formatted(String text, Function<String, TemporalAccessor> parser) {
        if (counted && SHORTENED.matcher(text).matches()) {
            return Fault.SHORTENED;
        }
        TemporalAccessor parsed;
        try {
            parsed = parser.apply(counted ? text.replace(',', '.') : text);
        } catch (DateTimeException e) {
            if (counted) {
                return NUMBER.matcher(text).matches() ? Fault.OUT_OF_RANGE : Fault.OTHER_NOTATION;
            }
            // The JDK gives a cause where the text fits the pattern and its fields make no date or time.
            String cause =
                    e.getCause() == null ? null : String.valueOf(e.getCause().getMessage());
            if (cause == null) {
                return Fault.OTHER_NOTATION;
            }
            if (cause.contains("DayOfWeek")) {
                return Fault.WRONG_WEEKDAY;
            }
            return cause.matches(".*(Hour|Minute|Second).*") ? Fault.NO_SUCH_TIME : Fault.NO_SUCH_DAY;
        }
        LocalDate date = parsed.query(TemporalQueries.localDate());
        if (date != null && date.getYear() > lastFormattedYear) {
            return Fault.WHICH_CENTURY;
        }
        LocalTime time = parsed.query(TemporalQueries.localTime());
        ZoneOffset offset = parsed.query(TemporalQueries.offset());
        ZoneId zone = offset != null ? offset : parsed.query(TemporalQueries.zone());
        return zone == null
                        || zone instanceof ZoneOffset
                        || (!zone.getId().chars().allMatch(Character::isLetter) && text.contains(zone.getId()))
                ? canonical(date, time, zone)
                : inZone(date, time, ZoneNames.in(text, zone));
    }

    private Outcome inZone(@Nullable LocalDate date, @Nullable LocalTime time, @Nullable String zone) {
        if (zone == null || date == null || type != Scalar.TIMESTAMP) {
            return canonical(date, time, zone == null ? null : ZoneOffset.UTC);
        }
        if (UNIVERSAL.matcher(zone).matches()) {
            return canonical(date, time, ZoneOffset.UTC);
        }
        if (Character.isLetter(zone.charAt(0)) && !zone.contains("/")) {
            return ZoneNames.offset(zone, date.atTime(time == null ? LocalTime.MIDNIGHT : time), defaultZone)
                    .map(offset -> canonical(date, time, offset))
                    .orElse(Fault.UNKNOWN_ZONE);
        }
        try {
            return canonical(date, time, ZoneId.of(zone));
        } catch (DateTimeException e) {
            return Fault.UNKNOWN_ZONE;
        }
    }

    private Outcome written(WrittenTime found, Convention convention) {
        List<Integer> fields = found.unordered();
        if (convention != Convention.DAY_FIRST
                && convention != Convention.MONTH_FIRST
                && !fields.isEmpty()
                && !fields.get(0).equals(fields.get(1))) {
            // Where neither order reads it, the order is not the cause.
            Outcome likelier =
                    written(found, fields.get(1) > fields.get(0) ? Convention.MONTH_FIRST : Convention.DAY_FIRST);
            return likelier instanceof Fault ? likelier : Fault.IN_DOUBT;
        }
        Fault failing = Fault.NO_SUCH_DAY;
        try {
            LocalDate date = found.date(convention == Convention.MONTH_FIRST);
            failing = Fault.NO_SUCH_TIME;
            LocalTime time = found.time();
            return date != null && found.contradicts(date.getDayOfWeek())
                    ? Fault.WRONG_WEEKDAY
                    : inZone(date, time, found.zone());
        } catch (DateTimeException e) {
            return found.namesAMonth() ? failing : Fault.OTHER_NOTATION;
        }
    }

    private Outcome canonical(@Nullable LocalDate date, @Nullable LocalTime given, @Nullable ZoneId named) {
        LocalTime time = given == null ? LocalTime.MIDNIGHT : given;
        if (type == Scalar.TIME ? date != null : date == null) {
            return date == null ? Fault.LACKS_DATE : Fault.HAS_DATE;
        }
        if (type == Scalar.DATE && !time.equals(LocalTime.MIDNIGHT)) {
            return Fault.HAS_TIME;
        }
        if (!time.truncatedTo(ChronoUnit.MICROS).equals(time)) {
            return Fault.TOO_FINE;
        }
        if (named != null && type != Scalar.TIMESTAMP) {
            return Fault.HAS_ZONE;
        }
        if (date == null) {
            return given == null ? Fault.OTHER_NOTATION : new Outcome.Value(CLOCK.format(time));
        }
        if (!isInRange(date)) {
            return Fault.OUT_OF_RANGE;
        }
        if (type == Scalar.DATE) {
            return new Outcome.Value(date.toString());
        }
        LocalDateTime local = date.atTime(time);
        if (type == Scalar.TIMESTAMP) {
            List<ZoneOffset> offsets =
                    (named == null ? defaultZone : named).getRules().getValidOffsets(local);
            if (offsets.size() != 1) {
                return offsets.isEmpty() ? Fault.SKIPPED_HOUR : Fault.REPEATED_HOUR;
            }
            local = local.minusSeconds(offsets.get(0).getTotalSeconds());
        }
        return isInRange(local.toLocalDate())
                ? new Outcome.Value(local.toLocalDate() + " " + CLOCK.format(local))
                : Fault.OUT_OF_RANGE;
    }

    private static boolean isInRange(LocalDate date) {
        return date.getYear() >= 1 && date.getYear() <= LAST_YEAR;
    }
}
