package dev.assay.tables;

import dev.assay.contracts.model.PartitionTerm.Transform;
import java.time.LocalDateTime;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.util.DateTimeUtil;

/** The times, in UTC, that some partitions hold, and perhaps more. */
public record TimeWindow(List<Span> spans, boolean nulls) {
    private static final LocalDateTime EPOCH = LocalDateTime.of(1970, 1, 1, 0, 0);
    /** Each costs every row two comparisons. */
    private static final int MOST_SPANS = 32;

    /** Both ends are in it. */
    public record Span(LocalDateTime first, LocalDateTime last) {}

    /** Empty unless this field divides time into periods, and the years are ones that every engine can write. */
    public static Optional<TimeWindow> of(Partitioning.Field field, int index, Collection<Partition> partitions) {
        if (!holdsTime(field.source()) || field.term().transform().hasWidth()) {
            return Optional.empty();
        }
        ChronoUnit unit = unitOf(field);
        List<Span> spans = partitions.stream()
                .map(partition -> partition.keys().get(index))
                .filter(Objects::nonNull)
                .map(key -> EPOCH.plus(Long.parseLong(key), unit))
                .map(start -> new Span(start, start.plus(1, unit).minus(1, ChronoUnit.MICROS)))
                .toList();
        return spans.stream()
                        .allMatch(span ->
                                span.first().getYear() > 100 && span.last().getYear() < 9900)
                ? Optional.of(new TimeWindow(merged(spans), spans.size() < partitions.size()))
                : Optional.empty();
    }

    public static boolean holdsTime(NestedField column) {
        return isDate(column) || column.type().typeId() == Type.TypeID.TIMESTAMP;
    }

    public TimeWindow widened(int daysBefore, int daysAfter) {
        return new TimeWindow(
                merged(spans.stream()
                        .map(span -> new Span(
                                span.first().minusDays(daysBefore), span.last().plusDays(daysAfter)))
                        .toList()),
                nulls);
    }

    Expression on(NestedField column) {
        return spans.stream()
                .map(span -> Expressions.and(
                        Expressions.greaterThanOrEqual(column.name(), value(span.first(), column)),
                        Expressions.lessThanOrEqual(column.name(), value(span.last(), column))))
                .reduce(nulls ? Expressions.isNull(column.name()) : Expressions.alwaysFalse(), Expressions::or);
    }

    private static String value(LocalDateTime time, NestedField column) {
        if (isDate(column)) {
            return time.toLocalDate().toString();
        }
        long micros = DateTimeUtil.microsFromTimestamp(time);
        return ((Types.TimestampType) column.type()).shouldAdjustToUTC()
                ? DateTimeUtil.microsToIsoTimestamptz(micros)
                : DateTimeUtil.microsToIsoTimestamp(micros);
    }

    private static ChronoUnit unitOf(Partitioning.Field field) {
        Transform transform = field.term().transform();
        return switch (transform) {
            case YEAR -> ChronoUnit.YEARS;
            case MONTH -> ChronoUnit.MONTHS;
            case HOUR -> ChronoUnit.HOURS;
            default -> transform == Transform.DAY || isDate(field.source()) ? ChronoUnit.DAYS : ChronoUnit.MICROS;
        };
    }

    private static boolean isDate(NestedField column) {
        return column.type().typeId() == Type.TypeID.DATE;
    }

    /** All are about as long, so the one that starts later never ends earlier. */
    private static List<Span> merged(List<Span> spans) {
        List<Span> merged = new ArrayList<>();
        for (Span span :
                spans.stream().sorted(Comparator.comparing(Span::first)).toList()) {
            int last = merged.size() - 1;
            if (last >= 0
                    && (merged.size() == MOST_SPANS
                            || !span.first().isAfter(merged.get(last).last().plusSeconds(1)))) {
                merged.set(last, new Span(merged.get(last).first(), span.last()));
            } else {
                merged.add(span);
            }
        }
        return merged;
    }
}
