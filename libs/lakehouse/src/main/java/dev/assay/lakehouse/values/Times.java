package dev.assay.lakehouse.values;

import dev.assay.contracts.model.ColumnType.Scalar;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads a date, time or timestamp only if nothing has to be dropped or guessed. */
final class Times {
    private static final Pattern ISO = Pattern.compile("(?i)(?<date>[0-9]{4}([-/])[0-9]{2}\\2[0-9]{2})?"
            + "(?:(?:^|(?<=[0-9])[T ])(?<time>[0-9]{1,2}:[0-9]{2}(?::[0-9]{2}(?:[.,][0-9]{1,9})?)?)"
            + " ?(?<zone>Z|UTC|[+-][0-9]{2}(?::?[0-9]{2})?)?)?");
    private static final DateTimeFormatter CLOCK = DateTimeFormatter.ofPattern("HH:mm:ss.SSSSSS", Locale.ROOT);
    private static final int LAST_YEAR = 9999;

    private final Scalar type;
    private final @Nullable DateTimeFormatter format;
    private final ZoneId defaultZone;

    private record Parts(
            @Nullable LocalDate date,
            @Nullable LocalTime time,
            @Nullable ZoneId zone) {}

    Times(Scalar type, @Nullable DateTimeFormatter format, ZoneId defaultZone) {
        this.type = type;
        this.format = format;
        this.defaultZone = defaultZone;
    }

    /** An instant is given in UTC, with no zone written. */
    Optional<String> read(String text) {
        try {
            return (format == null ? iso(text) : Optional.of(parts(format.parse(text)))).flatMap(this::canonical);
        } catch (DateTimeException e) {
            return Optional.empty();
        }
    }

    private static Optional<Parts> iso(String text) {
        Matcher found = ISO.matcher(text);
        if (!found.matches()) {
            return Optional.empty();
        }
        String date = found.group("date");
        String time = found.group("time");
        String zone = found.group("zone");
        return Optional.of(new Parts(
                date == null ? null : LocalDate.parse(date.replace('/', '-')),
                time == null ? null : LocalTime.parse((time.charAt(1) == ':' ? "0" : "") + time.replace(',', '.')),
                zone == null ? null : ZoneId.of(zone.toUpperCase(Locale.ROOT))));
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
