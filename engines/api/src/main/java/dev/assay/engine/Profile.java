package dev.assay.engine;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a batch was like, with no value of any row.
 *
 * @param rows all that were read
 * @param sampled the good rows that the columns were measured on
 * @param columns none for a batch that is too small to measure
 * @param unusual the metrics that stood out when it came
 * @param gross those of them that were far enough out to block it
 */
public record Profile(long rows, long sampled, List<Column> columns, List<String> unusual, List<String> gross) {
    /** A batch with fewer rows says little of its columns. */
    public static final int FEWEST_ROWS = 30;

    /**
     * @param filled the share of rows that have a value
     * @param mix for a column of few values, each one's share, under a digest of it
     * @param range null for a batch of one file
     */
    public record Column(
            String name,
            double filled,
            @Nullable Numbers numbers,
            Map<String, Double> mix,
            @Nullable Range range) {

        private Column at(End end) {
            if (range == null) {
                return this;
            }
            Double size = end == End.LEAST ? range.leastLogSize() : range.greatestLogSize();
            return new Column(
                    name,
                    end == End.LEAST ? range.leastFilled() : filled,
                    numbers == null || size == null
                            ? numbers
                            : new Numbers(numbers.count, numbers.nonZero, numbers.negative, size, numbers.logSpread),
                    mix,
                    null);
        }
    }

    /** Over those of a batch's files that are large enough to measure. */
    public record Range(
            double leastFilled,
            @Nullable Double leastLogSize,
            @Nullable Double greatestLogSize) {}

    /** The files at the ends of a {@link Range}. */
    public record EndFiles(String leastFilled, String smallest, String largest) {}

    public enum End {
        LEAST,
        GREATEST
    }

    /**
     * @param count the values; the shares are of these
     * @param logSize the trimmed mean of the logarithms of the sizes of those that are not zero
     * @param logSpread the spread of the same, as a standard deviation
     */
    public record Numbers(long count, double nonZero, double negative, double logSize, double logSpread) {}

    /**
     * A profile, and what only messages need and is not stored.
     *
     * @param names the value that each digest of a mix stands for
     * @param ends by column, for a batch of several files
     */
    public record Taken(Profile profile, Map<String, String> names, Map<String, EndFiles> ends) {
        public static Taken ofSize(long rows) {
            return new Taken(new Profile(rows, 0, List.of(), List.of(), List.of()), Map.of(), Map.of());
        }

        public Taken without(List<String> columns) {
            List<Column> others = profile.columns.stream()
                    .filter(column -> !columns.contains(column.name()))
                    .toList();
            return new Taken(new Profile(profile.rows, profile.sampled, others, List.of(), List.of()), names, ends);
        }
    }

    public boolean hasColumns() {
        return !columns.isEmpty();
    }

    /** As if each column were throughout what it is in the file at this end of its range. */
    public Profile at(End end) {
        return new Profile(
                rows, sampled, columns.stream().map(column -> column.at(end)).toList(), unusual, gross);
    }

    public Optional<Column> column(String name) {
        return columns.stream().filter(column -> column.name().equals(name)).findFirst();
    }

    public Profile with(List<Anomaly> anomalies) {
        return new Profile(
                rows,
                sampled,
                columns,
                anomalies.stream().map(Anomaly::metric).toList(),
                anomalies.stream().filter(Anomaly::gross).map(Anomaly::metric).toList());
    }
}
