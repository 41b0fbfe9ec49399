package dev.assay.silver.anomaly;

import dev.assay.core.Labelled;
import dev.assay.engine.Profile;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A batch's profile beside those of the accepted batches before it, for a person to read.
 *
 * @param batches the earlier ones whose columns were measured
 * @param needed how many of those it takes before any batch is judged
 */
public record ProfileComparison(int batches, int needed, List<Measure> measures) {
    public static final ProfileComparison NONE = new ProfileComparison(0, Baseline.FEWEST_BATCHES, List.of());

    public enum Metric implements Labelled {
        ROWS,
        /** The typical size of a number. The others below are shares of the rows. */
        SIZE,
        FILLED,
        NON_ZERO,
        NEGATIVE
    }

    /**
     * @param earlier null if no earlier batch has it
     * @param unusual it stood out when the batch was judged
     */
    public record Measure(
            @Nullable String column,
            Metric metric,
            double value,
            @Nullable Earlier earlier,
            boolean unusual) {}

    public record Earlier(double least, double median, double greatest) {}

    public static ProfileComparison of(Profile batch, Baseline baseline) {
        List<Measure> measures = new ArrayList<>();
        measure(batch, baseline.all(), null, Metric.ROWS, each -> Optional.of((double) each.rows()))
                .ifPresent(measures::add);
        for (Profile.Column column : batch.columns()) {
            for (Metric metric : List.of(Metric.SIZE, Metric.FILLED, Metric.NON_ZERO, Metric.NEGATIVE)) {
                measure(
                                batch,
                                baseline.measured(),
                                column.name(),
                                metric,
                                each -> each.column(column.name()).flatMap(found -> valueOf(metric, found)))
                        .ifPresent(measures::add);
            }
        }
        return new ProfileComparison(baseline.measured().size(), Baseline.FEWEST_BATCHES, measures);
    }

    private static Optional<Measure> measure(
            Profile batch,
            List<Profile> before,
            @Nullable String column,
            Metric metric,
            Function<Profile, Optional<Double>> value) {
        List<Double> values =
                before.stream().flatMap(each -> value.apply(each).stream()).toList();
        DoubleSummaryStatistics ends =
                values.stream().mapToDouble(Double::doubleValue).summaryStatistics();
        Earlier earlier = values.isEmpty()
                ? null
                : new Earlier(
                        ends.getMin(), Series.median(values.stream().mapToDouble(Double::doubleValue)), ends.getMax());
        return value.apply(batch)
                .map(found -> new Measure(
                        column, metric, found, earlier, batch.unusual().contains(storedName(metric, column))));
    }

    private static Optional<Double> valueOf(Metric metric, Profile.Column column) {
        return switch (metric) {
            case ROWS -> Optional.empty();
            case FILLED -> Optional.of(column.filled());
            case NON_ZERO -> Baseline.numbers(column).map(Profile.Numbers::nonZero);
            case NEGATIVE -> Baseline.numbers(column).map(Profile.Numbers::negative);
            case SIZE -> Baseline.sized(column).map(numbers -> Math.min(Math.exp(numbers.logSize()), Double.MAX_VALUE));
        };
    }

    private static String storedName(Metric metric, @Nullable String column) {
        String name = String.valueOf(column);
        return switch (metric) {
            case ROWS -> Baseline.ROWS;
            case SIZE -> Baseline.SIZE_OF + name;
            case FILLED -> Baseline.Share.FILLED.in(name);
            case NON_ZERO -> Baseline.Share.NON_ZERO.in(name);
            case NEGATIVE -> Baseline.Share.NEGATIVE.in(name);
        };
    }
}
