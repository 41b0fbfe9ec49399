package dev.assay.kit.lake;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.core.Layer;
import dev.assay.kit.config.TestConfig;
import dev.assay.maintenance.Cleanup;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Map;
import org.junit.jupiter.api.Test;

class RetentionTest {
    private static final Instant NOW = Instant.parse("2026-03-31T12:00:00Z");

    private static Retention with(Map<String, String> variables) {
        return new Retention(Clock.fixed(NOW, ZoneOffset.UTC), TestConfig.of(variables));
    }

    @Test
    void unlessTheOperatorAsksOnlyOldVersionsGo() {
        Retention retention = with(Map.of());

        assertThat(retention.cleanup(false).replacedBefore().apply(Layer.SILVER))
                .isEqualTo("2026-03-24T12:00:00Z");
        assertThat(retention.originalsBefore()).isEmpty();
        assertThat(retention.rowsBefore("P1D")).isEmpty();
    }

    @Test
    void versionsGoByTheirLayer() {
        Cleanup cleanup = with(Map.of("ASSAY_KEEP_VERSIONS", "P1D", "ASSAY_KEEP_VERSIONS_QUARANTINE", "PT0S"))
                .cleanup(true);

        assertThat(cleanup.replacedBefore().apply(Layer.QUARANTINE)).isEqualTo(NOW);
        assertThat(cleanup.replacedBefore().apply(Layer.GOLD)).isEqualTo("2026-03-30T12:00:00Z");
        assertThat(cleanup.dryRun()).isTrue();
    }

    @Test
    void aMonthIsOneOfTheCalendar() {
        assertThat(with(Map.of("ASSAY_KEEP_ORIGINALS", "P1M")).originalsBefore())
                .contains(Instant.parse("2026-02-28T12:00:00Z"));
    }

    @Test
    void rowsExpireOnlyByAPromiseThatIsALengthOfTime() {
        Retention retention = with(Map.of("ASSAY_EXPIRE_ROWS", "true"));

        assertThat(retention.rowsBefore("P3Y")).contains(Instant.parse("2023-03-31T12:00:00Z"));
        assertThat(retention.rowsBefore("as long as the law asks")).isEmpty();
        assertThat(retention.rowsBefore(null)).isEmpty();
    }
}
