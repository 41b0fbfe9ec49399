package dev.assay.lakehouse.values;

import dev.assay.contracts.model.Column;
import dev.assay.contracts.model.ColumnInput;
import dev.assay.contracts.model.ColumnType.Scalar;
import dev.assay.contracts.model.Literals;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Month;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoField;
import java.time.temporal.ChronoUnit;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads a date, time or timestamp only if nothing has to be dropped or guessed. */
final class Times implements Notation {
    private static final String YEAR_FIRST = "[0-9]{4}(?<a>[-/.])[0-9]{1,2}\\k<a>[0-9]{1,2}|(?:19|20)[0-9]{6}";
    private static final String YEAR_LAST = "(?<unordered>[0-9]{1,2}(?<b>[-/.]|\\. )[0-9]{1,2}\\k<b>[0-9]{4})";
    private static final String MONTH_BY_NAME =
            "[0-9]{1,2}\\.?[ /-][a-z]{3,9}[.,]?[ /-][0-9]{4}|[a-z]{3,9}\\.? [0-9]{1,2},? [0-9]{4}";
    private static final Pattern WRITTEN =
            Pattern.compile("(?i)(?<date>" + YEAR_FIRST + "|" + YEAR_LAST + "|" + MONTH_BY_NAME + ")?"
                    + "(?:(?:^|(?<=[0-9])(?:T|,? ))(?<time>[0-9]{1,2}:[0-9]{2}(?::[0-9]{2}(?:[.,][0-9]{1,9})?)?)"
                    + "(?:\\h?(?<half>[AP])M)? ?(?<zone>Z|UTC|GMT|[+-][0-9]{2}(?::?[0-9]{2})?)?)?");
    private static final Pattern BETWEEN_FIELDS = Pattern.compile("[-/., ]+");
    private static final int NOON = 12;
    private static final DateTimeFormatter CLOCK = DateTimeFormatter.ofPattern("HH:mm:ss.SSSSSS", Locale.ROOT);
    private static final int LAST_YEAR = 9999;

    private final Scalar type;
    private final @Nullable DateTimeFormatter format;
    private final ZoneId defaultZone;

    private record Parts(
            @Nullable LocalDate date,
            @Nullable LocalTime time,
            @Nullable ZoneId zone) {}

    Times(Column column) {
        ColumnInput input = column.input();
        this.type = (Scalar) column.type();
        this.format = input.format() == null ? null : Literals.formatter(input.format(), input.yearsFrom());
        this.defaultZone = input.defaultZone() == null ? ZoneOffset.UTC : ZoneId.of(input.defaultZone());
    }

    /** An instant is given in UTC, with no zone written. */
    @Override
    public Optional<String> read(String text, Convention convention) {
        if (format == null) {
            return written(text, convention);
        }
        return convention == Convention.TYPED
                ? written(text, convention).or(() -> formatted(text, format))
                : formatted(text, format);
    }

    @Override
    public Optional<Clue> clue(String text) {
        Matcher found = WRITTEN.matcher(text);
        if (format != null || !found.matches() || found.group("unordered") == null) {
            return Optional.empty();
        }
        String[] fields = BETWEEN_FIELDS.split(found.group("unordered"), -1);
        int first = Integer.parseInt(fields[0]);
        int second = Integer.parseInt(fields[1]);
        Clue clue = first > Month.values().length
                ? Clue.DAY_FIRST
                : second > Month.values().length ? Clue.MONTH_FIRST : Clue.DAY_OR_MONTH_FIRST;
        return first == second
                        || read(found, Convention.DAY_FIRST)
                                .or(() -> read(found, Convention.MONTH_FIRST))
                                .isEmpty()
                ? Optional.empty()
                : Optional.of(clue);
    }

    private Optional<String> formatted(String text, DateTimeFormatter pattern) {
        try {
            return canonical(parts(pattern.parse(text)));
        } catch (DateTimeException e) {
            return Optional.empty();
        }
    }

    private Optional<String> written(String text, Convention convention) {
        Matcher found = WRITTEN.matcher(text);
        return found.matches() ? read(found, convention) : Optional.empty();
    }

    private Optional<String> read(Matcher found, Convention convention) {
        String date = found.group("date");
        String time = found.group("time");
        String zone = found.group("zone");
        try {
            return canonical(new Parts(
                    date == null ? null : date(date, convention),
                    time == null ? null : time(time, found.group("half")),
                    zone == null ? null : ZoneId.of(zone.toUpperCase(Locale.ROOT))));
        } catch (DateTimeException e) {
            return Optional.empty();
        }
    }

    private static LocalDate date(String text, Convention convention) {
        String[] fields = BETWEEN_FIELDS.split(text, -1);
        if (fields.length == 1) {
            return LocalDate.parse(text, DateTimeFormatter.BASIC_ISO_DATE);
        }
        boolean monthFirst = Character.isLetter(fields[0].charAt(0));
        if (!monthFirst && fields[0].length() > 2) {
            return date(fields[0], fields[1], fields[2]);
        }
        if (!monthFirst && !Character.isLetter(fields[1].charAt(0))) {
            monthFirst = convention == Convention.MONTH_FIRST;
            if (!monthFirst
                    && convention != Convention.DAY_FIRST
                    && Integer.parseInt(fields[0]) != Integer.parseInt(fields[1])) {
                throw new DateTimeException("The order of day and month is not settled");
            }
        }
        return monthFirst ? date(fields[2], fields[0], fields[1]) : date(fields[2], fields[1], fields[0]);
    }

    private static LocalDate date(String year, String month, String day) {
        return LocalDate.of(
                Integer.parseInt(year),
                Character.isDigit(month.charAt(0))
                        ? Month.of(Integer.parseInt(month))
                        : Stream.of(Month.values())
                                .filter(each -> each.name().startsWith(month.toUpperCase(Locale.ROOT)))
                                .findFirst()
                                .orElseThrow(() -> new DateTimeException("No English month")),
                Integer.parseInt(day));
    }

    /** @param half the first letter of AM or PM */
    private static LocalTime time(String text, @Nullable String half) {
        LocalTime time = LocalTime.parse((text.charAt(1) == ':' ? "0" : "") + text.replace(',', '.'));
        if (half == null) {
            return time;
        }
        int hour = ChronoField.CLOCK_HOUR_OF_AMPM.checkValidIntValue(time.getHour());
        return time.withHour(hour % NOON + (half.equalsIgnoreCase("P") ? NOON : 0));
    }

    private static Parts parts(TemporalAccessor parsed) {
        ZoneOffset offset = parsed.query(TemporalQueries.offset());
        return new Parts(
                parsed.query(TemporalQueries.localDate()),
                parsed.query(TemporalQueries.localTime()),
                offset != null ? offset : parsed.query(TemporalQueries.zone()));
    }

    private Optional<String> canonical(Parts parts) {
        LocalDate date = parts.date();
        LocalTime time = parts.time() == null ? LocalTime.MIDNIGHT : parts.time();
        if (!time.truncatedTo(ChronoUnit.MICROS).equals(time) || (parts.zone() != null && type != Scalar.TIMESTAMP)) {
            return Optional.empty();
        }
        if (type == Scalar.TIME) {
            return date == null && parts.time() != null ? Optional.of(CLOCK.format(time)) : Optional.empty();
        }
        if (date == null || date.getYear() < 1 || date.getYear() > LAST_YEAR) {
            return Optional.empty();
        }
        if (type == Scalar.DATE) {
            return time.equals(LocalTime.MIDNIGHT) ? Optional.of(date.toString()) : Optional.empty();
        }
        LocalDateTime local = date.atTime(time);
        if (type == Scalar.TIMESTAMP) {
            ZoneId zone = parts.zone() == null ? defaultZone : parts.zone();
            List<ZoneOffset> offsets = zone.getRules().getValidOffsets(local);
            // A change of the clocks skips one hour and repeats another.
            if (offsets.size() != 1) {
                return Optional.empty();
            }
            local = local.minusSeconds(offsets.get(0).getTotalSeconds());
        }
        return local.getYear() < 1 || local.getYear() > LAST_YEAR
                ? Optional.empty()
                : Optional.of(local.toLocalDate() + " " + CLOCK.format(local));
    }
}
