package dev.assay.ingest.sources.folder;

import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * A path with a date in it, year first, such as {@code orders-2026-06-18.csv}.
 *
 * @param before the text before the date
 */
public record DatedName(String before, String date, String after) {
    private static final Pattern DATE = Pattern.compile(
            "(?<!\\d)(19|20)\\d\\d[-_./]?(0[1-9]|1[0-2])([-_./]?[0-3]\\d([T_ -]?[0-2]\\d([-:.]?[0-5]\\d){1,2})?)?(?!\\d)");

    public static Optional<DatedName> of(String name) {
        Matcher found = DATE.matcher(name);
        return found.find()
                ? Optional.of(
                        new DatedName(name.substring(0, found.start()), found.group(), name.substring(found.end())))
                : Optional.empty();
    }

    /** The same for all that differ only in their dates. */
    public String series() {
        return before + date.replaceAll("\\d", "0") + after;
    }

    /** A slip of the pen, say. It allows a day for time zones. */
    public boolean isLaterThan(Instant time) {
        String tomorrow =
                LocalDate.ofInstant(time, ZoneOffset.UTC).plusDays(1).format(DateTimeFormatter.BASIC_ISO_DATE);
        return digits().compareTo(tomorrow + "999999") > 0;
    }

    public String digits() {
        return date.replaceAll("\\D", "");
    }

    /** A copy of many gives them times in no order, so the places of each series go to its members by their names. */
    static <T> List<T> withSeriesInOrder(List<T> byTime, Function<T, String> name, Function<T, String> series) {
        Map<String, Deque<T>> members = byTime.stream()
                .sorted(Comparator.comparing(name))
                .collect(Collectors.groupingBy(series, Collectors.toCollection(ArrayDeque::new)));
        return byTime.stream()
                .map(each ->
                        Objects.requireNonNull(members.get(series.apply(each))).remove())
                .toList();
    }
}
