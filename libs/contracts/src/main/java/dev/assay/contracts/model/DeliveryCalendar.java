package dev.assay.contracts.model;

import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The deadlines of {@code expectedBy}, each of which needs a batch of its own. */
public final class DeliveryCalendar {
    public static final String FORM =
            "a cron line of five fields that comes round, and a zone, such as \"0 6 * * MON-FRI Europe/Berlin\"";

    private static final int FIELDS = 5;

    private final Timetable.Cron times;

    private DeliveryCalendar(Timetable.Cron times) {
        // Here a step such as */2 restricts a kind of day too.
        boolean eitherDay = times.eitherDay()
                || (times.days().size() < 31 && times.weekdays().size() < 7);
        this.times = new Timetable.Cron(
                times.minutes(),
                times.hours(),
                times.days(),
                times.months(),
                times.weekdays(),
                eitherDay,
                times.zone());
    }

    /** Unlike a schedule's, its zone must be named, and may be an offset. */
    public static Optional<DeliveryCalendar> tryParse(String text) {
        List<String> words = List.of(text.strip().split("\\s+"));
        try {
            return words.size() == FIELDS + 1
                    ? TimetableText.cron(words.subList(0, FIELDS), ZoneId.of(words.get(FIELDS)))
                            .map(DeliveryCalendar::new)
                    : Optional.empty();
        } catch (DateTimeException e) {
            return Optional.empty();
        }
    }

    /**
     * The first deadline that a delivery does not meet. It meets the next one, unless it is a late delivery for the
     * last: one that comes on that deadline's day, and nearer to it than to the next.
     */
    public Instant dueAfter(Instant delivered) {
        Instant next = deadlineAfter(delivered.minusNanos(1));
        boolean late = deadlinesOn(delivered.atZone(times.zone()).toLocalDate())
                .filter(last -> last.isBefore(next))
                .anyMatch(last -> Duration.between(last, delivered).compareTo(Duration.between(delivered, next)) < 0);
        return late ? next : deadlineAfter(next);
    }

    public Instant deadlineAfter(Instant time) {
        return Stream.iterate(time.atZone(times.zone()).toLocalDate(), day -> day.plusDays(1))
                .flatMap(this::deadlinesOn)
                .filter(time::isBefore)
                .findFirst()
                .orElseThrow();
    }

    /** One in the hour that spring skips falls an hour later. */
    private Stream<Instant> deadlinesOn(LocalDate day) {
        return times.timesOn(day)
                .map(time -> time.atZone(times.zone()).toInstant())
                .sorted();
    }
}
