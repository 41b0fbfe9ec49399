package dev.assay.silver.anomaly;

import dev.assay.engine.Profile;
import java.util.List;
import java.util.Optional;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Function;
import java.util.stream.DoubleStream;

/** One metric over the recent batches, newest first. */
record Series(List<Point> points) {
    /** Makes the median absolute deviation a standard deviation. */
    private static final double MAD_TO_SIGMA = 1.4826;

    /** So many batches in a row at a level that was once gross make it the only usual one. */
    private static final int TAKES_OVER = 3;

    record Point(double value, boolean unusual, boolean gross) {}

    /** Empty if too few of the batches have the metric. */
    static Optional<Series> of(List<Profile> recent, String metric, Function<Profile, Optional<Double>> value) {
        List<Point> points = recent.stream()
                .flatMap(profile -> value
                        .apply(profile)
                        .map(found -> new Point(
                                found,
                                profile.unusual().contains(metric),
                                profile.gross().contains(metric)))
                        .stream())
                .toList();
        return points.size() < Baseline.FEWEST_BATCHES ? Optional.empty() : Optional.of(new Series(points));
    }

    /** Without what came before a gross change that was let through and has lasted. */
    Series sinceLastLevel(double sameLevel) {
        for (int i = TAKES_OVER - 1; i < points.size(); i++) {
            Point change = points.get(i);
            List<Point> since = points.subList(0, i + 1);
            if (change.gross()
                    && since.stream().allMatch(point -> Math.abs(point.value() - change.value()) <= sameLevel)) {
                return new Series(since);
            }
        }
        return this;
    }

    double median() {
        return medianOf(value -> value);
    }

    double spread() {
        double median = median();
        return MAD_TO_SIGMA * medianOf(value -> Math.abs(value - median));
    }

    /**
     * How far the value is from its nearest precedent, so that a quiet Sunday is held against other Sundays. What was
     * itself unusual is a precedent only once it has happened twice.
     */
    double gapTo(double value) {
        return DoubleStream.concat(
                        gaps(value, false).limit(1), gaps(value, true).skip(1).limit(1))
                .min()
                .orElseGet(() -> gapToNewest(value));
    }

    double gapToNewest(double value) {
        return Math.abs(value - points.get(0).value());
    }

    /** The same for a gross change, which is not stopped twice: the last batch and any that was let through count too. */
    double gapToAllowed(double value) {
        return points.stream()
                .filter(Point::gross)
                .mapToDouble(point -> Math.abs(point.value() - value))
                .reduce(Math.min(gapTo(value), gapToNewest(value)), Math::min);
    }

    private DoubleStream gaps(double value, boolean unusual) {
        return points.stream()
                .filter(point -> point.unusual() == unusual)
                .mapToDouble(point -> Math.abs(point.value() - value))
                .sorted();
    }

    private double medianOf(DoubleUnaryOperator of) {
        return median(points.stream().mapToDouble(Point::value).map(of));
    }

    static double median(DoubleStream values) {
        double[] sorted = values.sorted().toArray();
        return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
    }
}
