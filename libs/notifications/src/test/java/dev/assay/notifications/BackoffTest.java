package dev.assay.notifications;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BackoffTest {
    private final Backoff backoff = new Backoff(100, Duration.ofSeconds(2));

    @ParameterizedTest
    @CsvSource({"1, PT0S, PT2S", "3, PT0S, PT18S", "99, PT0S, PT6H", "3, PT1S, PT18S", "1, PT5M, PT5M", "1, P9D, P1D"})
    void waitsGrowAndAreBounded(int attempt, Duration asked, Duration shortest) {
        assertThat(backoff.waitAfter(attempt, SendFailure.passing("busy", asked))
                        .orElseThrow())
                .isBetween(shortest, shortest.plus(shortest.dividedBy(10)));
    }

    @Test
    void itGivesUpAtARefusalAndAtTheLimit() {
        assertThat(backoff.waitAfter(1, SendFailure.permanent("gone"))).isEmpty();
        assertThat(backoff.waitAfter(100, SendFailure.passing("busy"))).isEmpty();
    }
}
