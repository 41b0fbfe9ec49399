package dev.assay.silver.anomaly;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.assay.engine.Profile;
import dev.assay.silver.anomaly.ProfileComparison.Earlier;
import dev.assay.silver.anomaly.ProfileComparison.Measure;
import dev.assay.silver.anomaly.ProfileComparison.Metric;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ProfileComparisonTest {
    private static Profile batch(long rows, double filled, double amount) {
        Profile.Numbers numbers = new Profile.Numbers(rows, 1, 0, Math.log(amount), 0.1);
        return new Profile(
                rows,
                rows,
                List.of(new Profile.Column("amount", filled, numbers, Map.of(), null)),
                List.of(),
                List.of());
    }

    @Test
    void whatTheBaselineFoundUnusualIsMarkedBesideTheUsualValues() {
        List<Profile> week =
                IntStream.range(0, 7).mapToObj(day -> batch(100 + day, 1, 40)).toList();
        Baseline baseline = new Baseline(week, week);
        Profile cents = batch(900, 0.5, 4000);
        Profile judged = cents.with(baseline.judge(new Profile.Taken(cents, Map.of(), Map.of())));

        List<Measure> measures = ProfileComparison.of(judged, baseline).measures();

        assertThat(measures.get(0)).isEqualTo(new Measure(null, Metric.ROWS, 900, new Earlier(100, 103, 106), true));
        assertThat(measures.get(1).value()).isCloseTo(4000, within(0.01));
        assertThat(measures.get(1).earlier().median()).isCloseTo(40, within(0.01));
        assertThat(measures)
                .filteredOn(Measure::unusual)
                .map(Measure::metric)
                .containsExactly(Metric.ROWS, Metric.SIZE, Metric.FILLED);
    }

    @Test
    void aFirstBatchHasNothingToStandBeside() {
        assertThat(ProfileComparison.of(batch(100, 1, 40), new Baseline(List.of(), List.of()))
                        .measures())
                .hasSize(5)
                .allMatch(measure -> measure.earlier() == null && !measure.unusual());
    }
}
