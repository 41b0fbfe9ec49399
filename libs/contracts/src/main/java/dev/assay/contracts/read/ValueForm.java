package dev.assay.contracts.read;

import dev.assay.contracts.document.Section;
import dev.assay.contracts.model.ColumnType;
import dev.assay.contracts.model.ColumnType.Scalar;
import dev.assay.contracts.model.Literals;
import dev.assay.contracts.model.Setting;
import dev.assay.contracts.model.TimeCount;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How a column's values are written.
 *
 * @param format in the JDK's pattern letters, or a {@link TimeCount}; null for ISO 8601, and for what is no date or time
 * @param zone null for UTC
 */
record ValueForm(
        ColumnType type,
        @Nullable String format,
        @Nullable String zone,
        @Nullable Integer yearsFrom) {
    private static final int LAST_CENTURY = 9900;
    private static final String DATE = "(?:yyyy|uuuu|YYYY)-MM-(?:dd|DD)";
    private static final String TIME = "(?:HH|hh):mm(?::ss)?(?:[.,][Ssf]+)? ?(?:Z+|X+|x+|TZD|[+±](?:HH|hh):?mm)?";
    private static final Pattern ISO = Pattern.compile(DATE + "(?:[T ]" + TIME + ")?|" + TIME);
    private static final ZonedDateTime SAMPLE = ZonedDateTime.of(2031, 11, 23, 17, 48, 0, 0, ZoneId.of("Europe/Paris"));

    static ValueForm of(ColumnType type, Section options, Section settings) {
        if (!Literals.isTemporal(type)) {
            return new ValueForm(type, null, null, yearsFrom(null, settings));
        }
        Optional<ZoneId> named = options.parsed("defaultTimezone", "a zone such as Europe/Berlin", ValueForm::zone)
                .filter(id -> !id.normalized().equals(ZoneOffset.UTC));
        if (named.isPresent() && type != Scalar.TIMESTAMP) {
            options.warn(
                    "defaultTimezone", "A " + type.label() + " is stored as written, so defaultTimezone is ignored.");
        }
        String zone =
                named.filter(id -> type == Scalar.TIMESTAMP).map(ZoneId::getId).orElse(null);
        String format = options.trimmed("format")
                .filter(written -> !isIsoName(written)
                        && !ISO.matcher(written.replaceAll("['\\[\\]]", "")).matches())
                .map(written -> written.replaceAll("(?<=d)T(?=[Hh])", "'T'"))
                .flatMap(written -> TimeCount.named(written)
                        .map(TimeCount::label)
                        .or(() -> Optional.of(written).filter(pattern -> isUsable(pattern, type, options))))
                .orElse(null);
        return new ValueForm(type, format, zone, yearsFrom(format, settings));
    }

    private static @Nullable Integer yearsFrom(@Nullable String format, Section settings) {
        String key = Setting.YEARS_FROM.key();
        if (settings.has(key) && (format == null || !Literals.hasShortYear(format))) {
            settings.error(key, "yearsFrom needs a format with a year of two digits, such as dd.MM.yy.");
            return null;
        }
        return settings.parsed(
                        key,
                        "a year such as 1950",
                        text -> Optional.of(text.strip())
                                .filter(year -> year.matches("[1-9][0-9]{3}"))
                                .map(Integer::valueOf)
                                .filter(year -> year <= LAST_CENTURY))
                .orElse(null);
    }

    static boolean isIsoName(String format) {
        return format.matches("(?i)iso[ _-]?(8601)?|rfc[ _-]?3339|date|time|date-?time");
    }

    /** The canonical value of text in ISO 8601 or in the column's format; empty if the column cannot hold it. */
    Optional<String> canonical(String text) {
        return Literals.canonical(type, text, zone).or(() -> canonicalInput(text));
    }

    /** The same for text that stands in for a cell of the input, which must keep to the format if there is one. */
    Optional<String> canonicalInput(String text) {
        try {
            return format == null
                    ? Literals.canonical(type, text, zone)
                    : Literals.canonical(
                            type, Literals.parser(type, format, yearsFrom).apply(text), zone);
        } catch (DateTimeException e) {
            return Optional.empty();
        }
    }

    String expected() {
        String example = type == Scalar.TIME ? "09:30:00" : type == Scalar.DATE ? "2026-01-31" : "2026-01-31T09:30:00";
        return "a value of type " + type.label() + (Literals.isTemporal(type) ? ", such as " + example : "");
    }

    private static Optional<ZoneId> zone(String name) {
        try {
            return Optional.of(ZoneId.of(name.strip()));
        } catch (DateTimeException e) {
            return Optional.empty();
        }
    }

    /** A format must give back what it wrote, which catches mm for MM, YYYY for yyyy and hh without AM or PM. */
    private static boolean isUsable(String format, ColumnType type, Section options) {
        boolean usable;
        try {
            DateTimeFormatter formatter = Literals.formatter(format, null);
            TemporalAccessor back = formatter.parse(formatter.format(SAMPLE));
            usable = (type == Scalar.TIME || SAMPLE.toLocalDate().equals(back.query(TemporalQueries.localDate())))
                    && (type == Scalar.DATE || SAMPLE.toLocalTime().equals(back.query(TemporalQueries.localTime())));
        } catch (IllegalArgumentException | DateTimeException e) {
            usable = false;
        }
        if (!usable) {
            options.error(
                    "format",
                    "The format " + format + " does not spell a whole " + type.label()
                            + ". Use yyyy for the year, MM the month, dd the day, HH the hour, mm the minute and ss the second; put other letters in single quotes."
                            + " For a number, use one of "
                            + Stream.of(TimeCount.values())
                                    .map(TimeCount::label)
                                    .collect(Collectors.joining(", ")) + ".");
        }
        return usable;
    }
}
