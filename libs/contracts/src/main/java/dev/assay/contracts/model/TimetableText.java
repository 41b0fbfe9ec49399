package dev.assay.contracts.model;

import java.time.Duration;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Reads a timetable down to the values of each field, so that no dialect of cron is left for Temporal to interpret. */
final class TimetableText {
    private static final Pattern EVERY =
            Pattern.compile("(?i)@every\\s+(?:([0-9]{1,4})d)?(?:([0-9]{1,5})h)?(?:([0-9]{1,6})m)?(?:([0-9]{1,8})s)?");
    private static final List<ChronoUnit> UNITS =
            List.of(ChronoUnit.DAYS, ChronoUnit.HOURS, ChronoUnit.MINUTES, ChronoUnit.SECONDS);
    private static final Pattern ITEM = Pattern.compile("(?:\\*|(?=/)|(\\w{1,3})(?:-(\\w{1,3}))?)(?:/([1-9][0-9]?))?");
    private static final Map<String, String> NICKNAMES = Map.of(
            "@hourly", "0 * * * *",
            "@daily", "0 0 * * *",
            "@weekly", "0 0 * * 0",
            "@monthly", "0 0 1 * *",
            "@yearly", "0 0 1 1 *");
    private static final int SUNDAY_AT_THE_END = 7;
    private static final List<Field> FIELDS = List.of(
            new Field(0, 59, ""),
            new Field(0, 23, ""),
            new Field(1, 31, ""),
            new Field(1, 12, "JAN FEB MAR APR MAY JUN JUL AUG SEP OCT NOV DEC"),
            new Field(0, SUNDAY_AT_THE_END, "SUN MON TUE WED THU FRI SAT"));

    private TimetableText() {}

    static Optional<Timetable> parse(String text) {
        Matcher every = EVERY.matcher(text.strip());
        if (every.matches()) {
            return every(every);
        }
        String[] first = text.strip().split("\\s+", 2);
        String line = NICKNAMES.getOrDefault(first[0].toLowerCase(Locale.ROOT), first[0])
                + (first.length > 1 ? " " + first[1] : "");
        List<String> words = List.of(line.split("\\s+"));
        String zone = words.size() == FIELDS.size() + 1 ? words.get(FIELDS.size()) : "UTC";
        if (words.size() < FIELDS.size()
                || words.size() > FIELDS.size() + 1
                || !ZoneId.getAvailableZoneIds().contains(zone)) {
            return Optional.empty();
        }
        return cron(words, ZoneId.of(zone)).map(Timetable.class::cast);
    }

    static Optional<Timetable.Cron> cron(List<String> words, ZoneId zone) {
        List<List<Integer>> values = IntStream.range(0, FIELDS.size())
                .mapToObj(i -> FIELDS.get(i).values(words.get(i)))
                .toList();
        if (values.contains(List.<Integer>of())) {
            return Optional.empty();
        }
        Timetable.Cron cron = new Timetable.Cron(
                values.get(0),
                values.get(1),
                values.get(2),
                values.get(3),
                values.get(4).stream()
                        .map(day -> day % SUNDAY_AT_THE_END)
                        .distinct()
                        .sorted()
                        .toList(),
                !words.get(2).startsWith("*") && !words.get(4).startsWith("*"),
                zone);
        return cron.comesRound() ? Optional.of(cron) : Optional.empty();
    }

    private static Optional<Timetable> every(Matcher parts) {
        Duration interval = Duration.ZERO;
        for (int i = 0; i < UNITS.size(); i++) {
            if (parts.group(i + 1) != null) {
                interval = interval.plus(Long.parseLong(parts.group(i + 1)), UNITS.get(i));
            }
        }
        return interval.isZero() ? Optional.empty() : Optional.of(new Timetable.Every(interval));
    }

    /** @param names of its values, from the least */
    private record Field(int least, int most, String names) {
        /** Empty if it is malformed. */
        List<Integer> values(String text) {
            Set<Integer> values = new TreeSet<>();
            for (String item : text.toUpperCase(Locale.ROOT).split(",", -1)) {
                Matcher parts = ITEM.matcher(item);
                if (!parts.matches()) {
                    return List.of();
                }
                int from = parts.group(1) == null ? least : value(parts.group(1));
                int to = last(parts, from);
                if (from < least || to < from || to > most) {
                    return List.of();
                }
                int step = parts.group(3) == null ? 1 : Integer.parseInt(parts.group(3));
                // Cron would run */90 every hour, which nobody means.
                if (step > most + 1) {
                    return List.of();
                }
                for (int value = from; value <= to; value += step) {
                    values.add(value);
                }
            }
            return List.copyOf(values);
        }

        private int last(Matcher parts, int from) {
            if (parts.group(2) == null) {
                return parts.group(1) == null || parts.group(3) != null ? most : from;
            }
            int to = value(parts.group(2));
            return most == SUNDAY_AT_THE_END && to == 0 && from > 0 ? SUNDAY_AT_THE_END : to;
        }

        /** Below the least if it is none. */
        private int value(String word) {
            return word.matches("[0-9]+")
                    ? Integer.parseInt(word)
                    : least + List.of(names.split(" ")).indexOf(word);
        }
    }
}
