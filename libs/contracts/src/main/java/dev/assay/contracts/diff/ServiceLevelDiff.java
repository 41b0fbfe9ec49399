package dev.assay.contracts.diff;

import dev.assay.contracts.model.ColumnType;
import dev.assay.contracts.model.Literals;
import dev.assay.contracts.model.ServiceLevel;
import dev.assay.contracts.model.Span;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;

/** Tells a stronger promise from a weaker one. */
final class ServiceLevelDiff {
    private ServiceLevelDiff() {}

    static void compare(List<ServiceLevel> old, List<ServiceLevel> next, Changes changes) {
        List<ServiceLevel> added = new ArrayList<>(Changes.without(next, old));
        for (ServiceLevel was : Changes.without(old, next)) {
            Optional<ServiceLevel> successor = added.stream()
                    .filter(level ->
                            level.property().equals(was.property()) && Objects.equals(level.element(), was.element()))
                    .findFirst();
            if (successor.isEmpty()) {
                changes.compare(ChangeKind.SERVICE_LEVEL_WEAKENED, name(was), was.value(), null);
                continue;
            }
            ServiceLevel now = successor.get();
            added.remove(now);
            Optional<Integer> gain = gain(was, now);
            if (!gain.equals(Optional.of(0))) {
                ChangeKind kind = gain.map(sign ->
                                sign > 0 ? ChangeKind.SERVICE_LEVEL_STRENGTHENED : ChangeKind.SERVICE_LEVEL_WEAKENED)
                        .orElse(ChangeKind.SERVICE_LEVEL_CHANGED);
                changes.compare(kind, name(was), was.value(), now.value());
            }
        }
        added.forEach(
                level -> changes.compare(ChangeKind.SERVICE_LEVEL_STRENGTHENED, name(level), null, level.value()));
    }

    private static String name(ServiceLevel level) {
        return level.property() + (level.element() == null ? "" : " of " + level.element());
    }

    /** Above zero if the new promise is the stronger; empty if that cannot be told. */
    private static Optional<Integer> gain(ServiceLevel was, ServiceLevel now) {
        return switch (was.property()) {
            case ServiceLevel.RETENTION -> order(now, was, ServiceLevelDiff::length, Duration::compareTo);
            case ServiceLevel.AVAILABILITY, "throughput" -> orderAs(ColumnType.Scalar.DOUBLE, now, was);
            case "errorRate" -> orderAs(ColumnType.Scalar.DOUBLE, was, now);
            case "endOfSupport", "endOfLife" -> orderAs(ColumnType.Scalar.TIMESTAMP, now, was);
            case "generalAvailability" -> orderAs(ColumnType.Scalar.TIMESTAMP, was, now);
            case "timeOfAvailability" -> orderAs(ColumnType.Scalar.TIME, was, now);
            default -> order(was, now, ServiceLevelDiff::length, Duration::compareTo);
        };
    }

    private static Optional<Duration> length(ServiceLevel level) {
        return level.value().equals(ServiceLevel.UNLIMITED)
                ? Optional.of(ChronoUnit.FOREVER.getDuration())
                : level.span().map(Span::averageLength);
    }

    private static Optional<Integer> orderAs(ColumnType type, ServiceLevel first, ServiceLevel second) {
        return order(
                first,
                second,
                level -> Literals.canonical(type, level.value(), null),
                (a, b) -> Literals.compare(type, a, b));
    }

    private static <T> Optional<Integer> order(
            ServiceLevel first,
            ServiceLevel second,
            Function<ServiceLevel, Optional<T>> measure,
            BiFunction<T, T, Integer> comparison) {
        return measure.apply(first).flatMap(a -> measure.apply(second).map(b -> comparison.apply(a, b)));
    }
}
