package dev.assay.contracts.model;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SpanTest {
    @ParameterizedTest
    @CsvSource({
        "PT1H30M, PT1H30M, 2026-01-31T01:30:00Z",
        "P1M, P1M, 2026-02-28T00:00:00Z",
        "24 hours, PT24H, 2026-02-01T00:00:00Z",
        "PT10S, PT10S, 2026-01-31T00:00:10Z",
        "1.5h, PT1H30M, 2026-01-31T01:30:00Z",
        "1 week, P7D, 2026-02-07T00:00:00Z",
        "P1Y1DT1M, P1Y1DT1M, 2027-02-01T00:01:00Z",
        "P0D, PT0S, 2026-01-31T00:00:00Z"
    })
    void followsTheCalendar(String written, String iso, Instant end) {
        Span span = Span.parse(written);
        assertThat(span.after(Instant.parse("2026-01-31T00:00:00Z"))).isEqualTo(end);
        assertThat(span).hasToString(iso).isEqualTo(Span.parse(iso));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"P7Dx", "P", "PT", "", "7", "6m", "-P1D", "P-1D", "P1H", "1.5 months", "P99999999999Y", "P5000Y"
            })
    void refusesWhatIsMalformedOrAmbiguous(String written) {
        assertThat(Span.tryParse(written)).isEmpty();
    }
}
