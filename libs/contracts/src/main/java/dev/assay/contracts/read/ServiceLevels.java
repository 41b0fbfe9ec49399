package dev.assay.contracts.read;

import dev.assay.contracts.document.Section;
import dev.assay.contracts.model.Dataset;
import dev.assay.contracts.model.Literals;
import dev.assay.contracts.model.MaxAge;
import dev.assay.contracts.model.ServiceLevel;
import dev.assay.contracts.model.Span;
import java.math.BigDecimal;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads {@code slaProperties}, and the short {@code sla} that neither standard has. */
final class ServiceLevels {
    private static final List<String> KNOWN = List.of(
            "latency",
            ServiceLevel.FRESHNESS,
            ServiceLevel.PROCESSING_TIME,
            ServiceLevel.FREQUENCY,
            ServiceLevel.RETENTION,
            ServiceLevel.AVAILABILITY,
            "generalAvailability",
            "endOfSupport",
            "endOfLife",
            "timeOfAvailability",
            "throughput",
            "errorRate",
            "timeToDetect",
            "timeToNotify",
            "timeToRepair");

    private static final Map<String, String> INTERVALS =
            Map.of("hourly", "PT1H", "daily", "P1D", "weekly", "P7D", "monthly", "P1M", "yearly", "P1Y");

    private final Set<ServiceLevel> levels = new LinkedHashSet<>();
    private final List<Dataset> datasets;
    private final Enforcement enforcement;

    private ServiceLevels(List<Dataset> datasets, Enforcement enforcement) {
        this.datasets = datasets;
        this.enforcement = enforcement;
    }

    static List<ServiceLevel> read(Section root, List<Dataset> datasets, Enforcement enforcement) {
        ServiceLevels found = new ServiceLevels(datasets, enforcement);
        for (Section entry : root.sections("slaProperties")) {
            OdcsKeys.SLA_PROPERTY.check(entry);
            String element = entry.trimmed("element")
                    .or(() -> root.trimmed("slaDefaultElement"))
                    .map(References::target)
                    .orElse(null);
            entry.required("property", "latency")
                    .ifPresent(name -> found.add(
                            property(name, entry),
                            element,
                            entry,
                            "value",
                            entry.trimmed("unit").orElse("")));
        }
        Section brief = OdcsKeys.SLA.check(root.section("sla"));
        found.add(ServiceLevel.FRESHNESS, null, brief, "freshnessMinutes", "minutes");
        found.add(ServiceLevel.RETENTION, null, brief, "retention", "");
        found.add(ServiceLevel.AVAILABILITY, null, brief, "availability", "");
        return List.copyOf(found.levels);
    }

    private static String property(String written, Section entry) {
        String name =
                KNOWN.stream().filter(written::equalsIgnoreCase).findFirst().orElse(written);
        if (!KNOWN.contains(name)) {
            Vocabulary.meant(name, KNOWN)
                    .ifPresent(known ->
                            entry.error("property", name + " is not a service level. Did you mean " + known + "?"));
        }
        return switch (name) {
            case "latency", "ly" -> ServiceLevel.FRESHNESS;
            case "re" -> ServiceLevel.RETENTION;
            case "fy" -> ServiceLevel.FREQUENCY;
            case "av" -> ServiceLevel.AVAILABILITY;
            default -> name;
        };
    }

    private void add(String property, @Nullable String element, Section section, String key, String unit) {
        if (!section.has(key) && section.has("property")) {
            section.warn(key, property + " has no value, so it promises nothing.");
        }
        section.trimmed(key).ifPresent(written -> {
            String value = normalised(property, (written + " " + unit).strip(), section, key);
            ServiceLevel level = new ServiceLevel(property, element, value);
            levels.add(level);
            String what = property + " " + value;
            if (property.equals(ServiceLevel.RETENTION)) {
                if (element != null
                        && level.span().isPresent()
                        && MaxAge.ofRetention(level, datasets).isEmpty()) {
                    enforcement.declared(
                            Enforcement.Gap.RETENTION_BY_COLUMN, section.line(key), what + " of " + element);
                }
            } else if (!property.equals(ServiceLevel.FRESHNESS)) {
                enforcement.declared(Enforcement.Gap.SERVICE_LEVEL, section.line(key), what);
            } else if (element != null
                    && level.span().isPresent()
                    && MaxAge.of(level, datasets).isEmpty()) {
                enforcement.declared(Enforcement.Gap.UNMEASURABLE, section.line(key), what + " of " + element);
            }
        });
    }

    private static String normalised(String property, String text, Section section, String key) {
        boolean delay = property.equals(ServiceLevel.FRESHNESS) || property.equals(ServiceLevel.PROCESSING_TIME);
        // Nobody promises freshness in months, so only there is a bare m safe to read.
        Optional<String> span = Span.tryParse(
                        delay ? text.replaceFirst("^([0-9.]+) ?m$", "$1 min") : INTERVALS.getOrDefault(text, text))
                .map(Span::toString);
        if (property.equals(ServiceLevel.RETENTION)
                && text.toLowerCase(Locale.ROOT).matches("unlimited|forever|indefinite")) {
            return ServiceLevel.UNLIMITED;
        }
        if (property.equals(ServiceLevel.AVAILABILITY)) {
            return Literals.number(text.replaceFirst("\\h*(%|percent)$", ""))
                    .map(BigDecimal::toPlainString)
                    .orElse(text);
        }
        if (span.isEmpty() && (delay || property.equals(ServiceLevel.RETENTION))) {
            section.error(key, property + " must be a length of time " + Span.FORMS + ", not \"" + text + "\".");
        }
        return span.orElse(text);
    }
}
