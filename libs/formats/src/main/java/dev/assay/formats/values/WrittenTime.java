package dev.assay.formats.values;

import java.time.DateTimeException;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.Month;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoField;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A date, a time or both, in one of the notations that need no {@code format}. Its fields are not yet checked. */
final class WrittenTime {
    private static final String WEEKDAY = "(?<weekday>(?:mon|tue|wed|thu|fri|sat|sun)[a-z]{0,6})[.,]? ";
    private static final String YEAR_FIRST = "[0-9]{4}(?<a>[-/.])[0-9]{1,2}\\k<a>[0-9]{1,2}|(?:19|20)[0-9]{6}";
    private static final String YEAR_LAST = "(?<unordered>[0-9]{1,2}(?<b>[-/.]|\\. )[0-9]{1,2}\\k<b>[0-9]{4})";
    private static final String MONTH_BY_NAME =
            "[0-9]{1,2}\\.?[ /-][a-z]{3,9}[.,]?[ /-][0-9]{4}|[a-z]{3,9}\\.? [0-9]{1,2},? [0-9]{4}";
    private static final String CLOCK =
            "(?:[0-9]{1,2}:[0-9]{2}(?::[0-9]{2}(?:[.,][0-9]{1,20})?)?|(?<=T)[0-9]{4}(?:[0-9]{2}(?:[.,][0-9]{1,20})?)?)";

    /** An offset settles the instant, so a name after it says nothing more. */
    private static final String ZONE = "(?:UTC|GMT)?(?<offset>[+-][0-9]{1,2}(?::?[0-9]{2})?|Z)"
            + "(?: [a-z]{1,5}| [+-][0-9]{2,4}| \\([a-z ]+\\)|\\[[\\w/:+-]+])?|(?<zone>[a-z][\\w/+-]*)";

    private static final Pattern WRITTEN = Pattern.compile("(?i)(?:(?:" + WEEKDAY + ")?(?<date>" + YEAR_FIRST + "|"
            + YEAR_LAST + "|" + MONTH_BY_NAME + "))?(?:(?:^|(?<=[0-9])(?:T|,? |(?<=[a-z]/[0-9]{4}):))(?<time>" + CLOCK
            + ")(?:\\h?(?<half>[AP])M)? ?(?:" + ZONE + ")?)?");

    /** As C's ctime and the date command have it, with the year after the time. */
    private static final Pattern YEAR_AFTER_TIME =
            Pattern.compile("(?i)([a-z]{3} [a-z]{3}) {1,2}([0-9]{1,2}) ([0-9:]{8}(?: [\\w+-]{1,6})?) ([0-9]{4})");

    /** In a web log's brackets, or before Go's monotonic clock. */
    private static final Pattern WRAPPED = Pattern.compile("\\[([0-9][^]]*)]|([0-9][^=]*) m=[+-][0-9.]+");

    private static final Pattern BETWEEN_FIELDS = Pattern.compile("[-/., ]+");
    private static final int NOON = 12;
    private static final int NANOS_END = "00:00:00.000000000".length();

    private final Matcher found;

    private WrittenTime(Matcher found) {
        this.found = found;
    }

    static Optional<WrittenTime> of(String text) {
        Matcher found = WRITTEN.matcher(text);
        if (found.matches()) {
            return Optional.of(new WrittenTime(found));
        }
        Matcher wrapped = WRAPPED.matcher(text);
        if (wrapped.matches()) {
            return of(wrapped.replaceFirst("$1$2"));
        }
        Matcher late = YEAR_AFTER_TIME.matcher(text);
        return late.matches() ? of(late.replaceFirst("$1 $2 $4 $3")) : Optional.empty();
    }

    /** The first two fields, where those are a day and a month in some order; otherwise none. */
    List<Integer> unordered() {
        String date = found.group("unordered");
        return date == null
                ? List.of()
                : BETWEEN_FIELDS
                        .splitAsStream(date)
                        .limit(2)
                        .map(Integer::valueOf)
                        .toList();
    }

    /** @throws DateTimeException if there is no such day */
    @Nullable
    LocalDate date(boolean monthFirst) {
        String text = found.group("date");
        if (text == null) {
            return null;
        }
        String[] fields = BETWEEN_FIELDS.split(text, -1);
        if (fields.length == 1) {
            return LocalDate.parse(text, DateTimeFormatter.BASIC_ISO_DATE);
        }
        if (Character.isLetter(fields[0].charAt(0)) || (monthFirst && found.group("unordered") != null)) {
            return date(fields[2], fields[0], fields[1]);
        }
        return fields[0].length() > 2 ? date(fields[0], fields[1], fields[2]) : date(fields[2], fields[1], fields[0]);
    }

    /** False where the month's name is not English. */
    boolean namesAMonth() {
        String date = found.group("date");
        return date == null
                || BETWEEN_FIELDS
                        .splitAsStream(date)
                        .allMatch(field -> Character.isDigit(field.charAt(0))
                                || month(field).isPresent());
    }

    boolean contradicts(DayOfWeek day) {
        String weekday = found.group("weekday");
        return weekday != null && !day.name().startsWith(weekday.toUpperCase(Locale.ROOT));
    }

    /** @throws DateTimeException if there is no such time */
    @Nullable
    LocalTime time() {
        String text = found.group("time");
        if (text == null) {
            return null;
        }
        String clock = text.indexOf(':') < 0
                ? text.replaceFirst("^(..)(..)", "$1:$2:").replaceFirst(":$", "")
                : (text.charAt(1) == ':' ? "0" : "") + text;
        if (clock.length() > NANOS_END) {
            // Whatever lies below a nanosecond stays a reason to reject it.
            clock = clock.substring(0, NANOS_END - 1)
                    + (clock.substring(NANOS_END - 1).matches("0+") ? "0" : "1");
        }
        LocalTime time = LocalTime.parse(clock.replace(',', '.'));
        String half = found.group("half");
        if (half == null) {
            return time;
        }
        int hour = ChronoField.CLOCK_HOUR_OF_AMPM.checkValidIntValue(time.getHour());
        return time.withHour(hour % NOON + (half.equalsIgnoreCase("P") ? NOON : 0));
    }

    /** An offset, a zone's id or a name such as EST. */
    @Nullable
    String zone() {
        String offset = found.group("offset");
        return offset == null
                ? found.group("zone")
                : offset.toUpperCase(Locale.ROOT).replaceFirst("^([+-])([0-9]:)", "$10$2");
    }

    private static LocalDate date(String year, String month, String day) {
        return LocalDate.of(
                Integer.parseInt(year),
                Character.isDigit(month.charAt(0))
                        ? Month.of(Integer.parseInt(month))
                        : month(month).orElseThrow(() -> new DateTimeException("No English month")),
                Integer.parseInt(day));
    }

    private static Optional<Month> month(String name) {
        return Stream.of(Month.values())
                .filter(each -> each.name().startsWith(name.toUpperCase(Locale.ROOT)))
                .findFirst();
    }
}
