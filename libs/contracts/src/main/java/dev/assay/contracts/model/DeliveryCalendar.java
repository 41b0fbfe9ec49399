package dev.assay.contracts.model;

import com.cronutils.model.CronType;
import com.cronutils.model.definition.CronDefinitionBuilder;
import com.cronutils.model.time.ExecutionTime;
import com.cronutils.parser.CronParser;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Optional;

/** The deadlines of {@code expectedBy}, each of which needs a batch of its own. */
public final class DeliveryCalendar {
    public static final String FORM =
            "a cron line of five fields that comes round, and a zone, such as \"0 6 * * MON-FRI Europe/Berlin\"";

    private static final int FIELDS = 5;

    private final ExecutionTime times;
    private final ZoneId zone;

    private DeliveryCalendar(ExecutionTime times, ZoneId zone) {
        this.times = times;
        this.zone = zone;
    }

    public static Optional<DeliveryCalendar> tryParse(String text) {
        List<String> words = List.of(text.strip().split("\\s+"));
        if (words.size() != FIELDS + 1) {
            return Optional.empty();
        }
        try {
            ExecutionTime times =
                    ExecutionTime.forCron(new CronParser(CronDefinitionBuilder.instanceDefinitionFor(CronType.UNIX))
                            .parse(String.join(" ", words.subList(0, FIELDS))));
            ZoneId zone = ZoneId.of(words.get(FIELDS));
            // The 30th of February parses.
            return times.nextExecution(Instant.EPOCH.atZone(ZoneOffset.UTC))
                    .map(first -> new DeliveryCalendar(times, zone));
        } catch (IllegalArgumentException | IndexOutOfBoundsException | DateTimeException e) {
            return Optional.empty();
        }
    }

    /**
     * The first deadline that a delivery does not meet. It meets the next one, unless it is a late delivery for the
     * last: one that comes on that deadline's day, and nearer to it than to the next.
     */
    public Instant dueAfter(Instant delivered) {
        Instant next = deadlineAfter(delivered.minusNanos(1));
        boolean late = times.lastExecution(wallClock(next))
                .filter(last -> last.toLocalDate().equals(wallClock(delivered).toLocalDate()))
                .map(this::instant)
                .filter(last -> Duration.between(last, delivered).compareTo(Duration.between(delivered, next)) < 0)
                .isPresent();
        return late ? next : deadlineAfter(next);
    }

    public Instant deadlineAfter(Instant time) {
        ZonedDateTime deadline = wallClock(time);
        do {
            deadline = times.nextExecution(deadline).orElseThrow();
        } while (!instant(deadline).isAfter(time));
        return instant(deadline);
    }

    /** The library sees no change of clocks, since it would pass over a deadline in the hour that spring skips. */
    private ZonedDateTime wallClock(Instant time) {
        return time.atZone(zone).withZoneSameLocal(ZoneOffset.UTC).withNano(0);
    }

    private Instant instant(ZonedDateTime wallClock) {
        return wallClock.toLocalDateTime().atZone(zone).toInstant();
    }
}
