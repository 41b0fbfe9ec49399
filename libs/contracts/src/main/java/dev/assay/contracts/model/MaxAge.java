package dev.assay.contracts.model;

import dev.assay.core.ColumnNames;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A promise of freshness or of retention, as it bears on one dataset.
 *
 * @param column whose values give the age; null for the age of a delivery
 */
public record MaxAge(String dataset, Span limit, @Nullable String column) {
    private static final Set<ColumnType> POINTS_IN_TIME =
            Set.of(ColumnType.Scalar.DATE, ColumnType.Scalar.TIMESTAMP, ColumnType.Scalar.LOCAL_TIMESTAMP);

    /** Empty for another kind of promise, and for one with an element that cannot be measured. */
    public static List<MaxAge> of(ServiceLevel level, List<Dataset> datasets) {
        return of(ServiceLevel.FRESHNESS, level, datasets);
    }

    /** The same for retention. A masked column has no values to go by. */
    public static List<MaxAge> ofRetention(ServiceLevel level, List<Dataset> datasets) {
        return of(ServiceLevel.RETENTION, level, datasets).stream()
                .filter(age -> datasets.stream()
                        .filter(dataset -> dataset.name().equals(age.dataset))
                        .flatMap(dataset -> dataset.columns().stream())
                        .noneMatch(column -> column.name().equals(age.column)
                                && column.privacy().mask() != Privacy.Mask.NONE))
                .toList();
    }

    private static List<MaxAge> of(String property, ServiceLevel level, List<Dataset> datasets) {
        Optional<Span> limit = level.span().filter(span -> level.property().equals(property));
        if (limit.isEmpty()) {
            return List.of();
        }
        String elements = level.element();
        if (elements == null) {
            return datasets.stream()
                    .map(dataset -> new MaxAge(dataset.name(), limit.get(), null))
                    .toList();
        }
        List<List<MaxAge>> each = Arrays.stream(elements.split(","))
                .map(element -> datasets.stream()
                        .flatMap(dataset -> on(dataset, element.strip(), limit.get()).stream())
                        .toList())
                .toList();
        return each.contains(List.of())
                ? List.of()
                : each.stream().flatMap(List::stream).toList();
    }

    private static Optional<MaxAge> on(Dataset dataset, String element, Span limit) {
        String key = ColumnNames.matchKey(element);
        Optional<Column> named = dataset.columns().stream()
                .filter(column -> key.equals(ColumnNames.matchKey(column.name()))
                        || key.equals(ColumnNames.matchKey(dataset.name() + "." + column.name())))
                .findFirst();
        if (named.isEmpty() && key.equals(ColumnNames.matchKey(dataset.name()))) {
            return Optional.of(new MaxAge(dataset.name(), limit, null));
        }
        return named.filter(column -> POINTS_IN_TIME.contains(column.type()))
                .map(column -> new MaxAge(dataset.name(), limit, column.name()));
    }
}
