package dev.assay.silver.anomaly;

import dev.assay.core.Json;
import dev.assay.engine.Anomaly;
import dev.assay.engine.Profile;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** How a column of few values was mixed in the recent batches. */
record Mixes(List<Profile> recent, String column) {
    private static final double FLOOR = 0.25;
    private static final double CHANCE = 1.5;

    Optional<Anomaly> judge(Profile.Column batch, long rows, Map<String, String> names) {
        Map<String, Double> mix = batch.mix();
        if (mix.isEmpty()) {
            return Optional.empty();
        }
        List<Map<String, Double>> earlier = recent.stream()
                .flatMap(profile -> profile.column(column).stream())
                .map(Profile.Column::mix)
                .toList();
        // A column that mostly has many values has no usual mix.
        if (earlier.size() < Baseline.FEWEST_BATCHES || earlier.stream().anyMatch(Map::isEmpty)) {
            return Optional.empty();
        }
        double usualGap =
                Series.median(IntStream.range(0, earlier.size()).mapToDouble(i -> gap(earlier.get(i), earlier, i)));
        if (gap(mix, earlier, -1) <= FLOOR + 2 * usualGap + CHANCE / Math.sqrt(rows * batch.filled())) {
            return Optional.empty();
        }
        String risen = mix.keySet().stream()
                .sorted()
                .max(Comparator.comparingDouble(value -> mix.getOrDefault(value, 0.0) - usual(value, earlier)))
                .orElseThrow();
        String usual = Baseline.percent(usual(risen, earlier));
        return Optional.of(new Anomaly(
                "mix of " + column,
                false,
                usual,
                "%s is %s in %s of the rows; usually in %s"
                        .formatted(
                                column,
                                Json.write(names.getOrDefault(risen, risen)),
                                Baseline.percent(mix.getOrDefault(risen, 0.0)),
                                usual)));
    }

    private static double usual(String value, List<Map<String, Double>> earlier) {
        return Series.median(earlier.stream().mapToDouble(mix -> mix.getOrDefault(value, 0.0)));
    }

    /** The share of rows that would have to change to give the nearest of the others. */
    private static double gap(Map<String, Double> mix, List<Map<String, Double>> others, int but) {
        return IntStream.range(0, others.size())
                .filter(i -> i != but)
                .mapToDouble(i -> mix.entrySet().stream()
                        .mapToDouble(part ->
                                Math.max(0, part.getValue() - others.get(i).getOrDefault(part.getKey(), 0.0)))
                        .sum())
                .min()
                .orElseThrow();
    }
}
