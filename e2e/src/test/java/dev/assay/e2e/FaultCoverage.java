package dev.assay.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.e2e.Faults.Fault;
import dev.assay.e2e.Job.Kind;
import dev.assay.e2e.Workload.Aim;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/**
 * Proves that the faults fell among the jobs, and not between them.
 *
 * @param kinds those that took turns
 */
record FaultCoverage(Timeline timeline, List<Fault> kinds, int fired) {
    /** By then each kind of fault has been aimed thrice at each kind of job. */
    private static final int TURNS_OF_A_LONG_RUN = 3 * Aim.values().length;

    void print() {
        System.out.printf("%-20s %6s %14s %15s%n", "job", "done", "faults during", "kinds of fault");
        for (Kind kind : Kind.values()) {
            List<String> met = timeline.faultsDuring(Set.of(kind));
            System.out.printf(
                    "%-20s %6d %14d %9d of %d%n",
                    kind.name().toLowerCase(Locale.ROOT).replace('_', ' '),
                    timeline.count(kind),
                    met.size(),
                    Set.copyOf(met).size(),
                    kinds.size());
        }
    }

    void check() {
        assertThat(timeline.faultsDuring(Set.of(Kind.INCREMENTAL_BUILD)))
                .as("faults during incremental builds")
                .isNotEmpty();
        for (Aim aim : Aim.values()) {
            assertThat(aim.kinds).allMatch(kind -> timeline.count(kind) > 0, "was done");
            assertThat(timeline.faultsDuring(aim.kinds))
                    .as("faults during %s", aim)
                    .isNotEmpty();
        }
        if (fired >= TURNS_OF_A_LONG_RUN * kinds.size()) {
            checkEveryPair();
        }
    }

    private void checkEveryPair() {
        for (Aim aim : Aim.values()) {
            assertThat(aim.kinds)
                    .allMatch(kind -> !timeline.faultsDuring(Set.of(kind)).isEmpty(), "met a fault");
            assertThat(timeline.faultsDuring(aim.kinds))
                    .as("faults during %s", aim)
                    .containsAll(kinds.stream()
                            .filter(fault -> fault.aims().contains(aim))
                            .map(Fault::name)
                            .toList());
        }
    }
}
