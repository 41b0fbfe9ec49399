package dev.assay.contracts.model;

import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Month;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** When a source or a model runs. */
public sealed interface Timetable {
    String FORMS = "a cron line of five fields with an optional zone, as in \"0 6 * * MON-FRI Europe/Berlin\";"
            + " @hourly, @daily, @weekly, @monthly or @yearly; or an interval, as in \"@every 30s\"";

    record Every(Duration interval) implements Timetable {}

    /**
     * @param weekdays 0 is Sunday
     * @param eitherDay as in cron, a line that restricts both kinds of day takes a day that matches either
     */
    record Cron(
            List<Integer> minutes,
            List<Integer> hours,
            List<Integer> days,
            List<Integer> months,
            List<Integer> weekdays,
            boolean eitherDay,
            ZoneId zone)
            implements Timetable {

        /** By the wall clock. */
        Stream<LocalDateTime> timesOn(LocalDate date) {
            boolean day = days.contains(date.getDayOfMonth());
            boolean weekday = weekdays.contains(date.getDayOfWeek().getValue() % 7);
            return months.contains(date.getMonthValue()) && (eitherDay ? day || weekday : day && weekday)
                    ? hours.stream().flatMap(hour -> minutes.stream().map(minute -> date.atTime(hour, minute)))
                    : Stream.empty();
        }

        /** The 30th of February does not. */
        boolean comesRound() {
            return eitherDay
                    || months.stream()
                            .anyMatch(month -> days.get(0) <= Month.of(month).maxLength());
        }
    }

    static Optional<Timetable> tryParse(String text) {
        return TimetableText.parse(text);
    }
}
