package dev.assay.formats.values;

import java.time.Duration;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TimeZone;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Gives a name such as EST its offset, where the zones that have it agree. The JDK would take any one of them. */
final class ZoneNames {
    private static final Pattern BETWEEN_WORDS = Pattern.compile("[^A-Z]+");
    private static final Map<String, List<Name>> ZONES = ZoneId.getAvailableZoneIds().stream()
            .map(ZoneId::of)
            .flatMap(ZoneNames::namesOf)
            .collect(Collectors.groupingBy(Name::text));

    private record Name(String text, ZoneId zone, boolean summer) {
        Stream<ZoneOffset> offsetAt(LocalDateTime time) {
            ZoneOffset standard = zone.getRules().getStandardOffset(time.toInstant(ZoneOffset.UTC));
            if (!summer) {
                return Stream.of(standard);
            }
            // Every zone has a name for a summer time, even one that has none in that year.
            return Stream.of(time, time.plusMonths(6))
                    .map(each -> zone.getRules().getDaylightSavings(each.toInstant(ZoneOffset.UTC)))
                    .filter(saved -> !saved.isZero())
                    .map(Duration::toSeconds)
                    .map(saved -> ZoneOffset.ofTotalSeconds(standard.getTotalSeconds() + saved.intValue()));
        }
    }

    private ZoneNames() {}

    /** @param preferred decides, if it has the name */
    static Optional<ZoneOffset> offset(String name, LocalDateTime time, ZoneId preferred) {
        List<Name> all = ZONES.getOrDefault(name.toUpperCase(Locale.ROOT), List.of());
        List<Name> own =
                all.stream().filter(each -> each.zone.equals(preferred)).toList();
        List<ZoneOffset> offsets = (own.isEmpty() ? all : own)
                .stream().flatMap(each -> each.offsetAt(time)).distinct().toList();
        return offsets.size() == 1 ? Optional.of(offsets.get(0)) : Optional.empty();
    }

    /** The name in a text from which the JDK has read this zone; the text itself if it has none. */
    static String in(String text, ZoneId parsed) {
        String upper = text.toUpperCase(Locale.ROOT);
        return Stream.concat(
                        BETWEEN_WORDS.splitAsStream(upper).filter(ZONES::containsKey),
                        namesOf(parsed).map(Name::text).filter(upper::contains))
                .max(Comparator.comparingInt(String::length))
                .orElse(text);
    }

    private static Stream<Name> namesOf(ZoneId zone) {
        TimeZone names = TimeZone.getTimeZone(zone);
        return Stream.of(TimeZone.SHORT, TimeZone.LONG)
                .flatMap(style -> Stream.of(false, true)
                        .map(summer -> new Name(
                                names.getDisplayName(summer, style, Locale.ENGLISH)
                                        .toUpperCase(Locale.ROOT),
                                zone,
                                summer)));
    }
}
