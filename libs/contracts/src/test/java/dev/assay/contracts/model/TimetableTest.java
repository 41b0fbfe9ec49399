package dev.assay.contracts.model;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TimetableTest {
    private static Timetable.Cron cron(String text) {
        return (Timetable.Cron) Timetable.tryParse(text).orElseThrow();
    }

    @Test
    void aLineIsReadAsCronReadsIt() {
        assertThat(cron("*/20 6-10/2,23 1,15 jan-MAR FRI-SUN Europe/Berlin"))
                .isEqualTo(new Timetable.Cron(
                        List.of(0, 20, 40),
                        List.of(6, 8, 10, 23),
                        List.of(1, 15),
                        List.of(1, 2, 3),
                        List.of(0, 5, 6),
                        true,
                        ZoneId.of("Europe/Berlin")));
        assertThat(cron("@weekly")).isEqualTo(cron("0 0 * * 7 UTC"));
        assertThat(cron("@daily Asia/Tokyo").eitherDay()).isFalse();
        assertThat(Timetable.tryParse("@every 1h30m")).contains(new Timetable.Every(Duration.ofMinutes(90)));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "* * * *",
                "0 * * * * *",
                "60 * * * *",
                "*/90 * * * *",
                "*/0 * * * *",
                "5-1 * * * *",
                "1, * * * *",
                "0 0 30 2 *",
                "0 0 * * FUN",
                "0 0 * * * Mars/Base",
                "0 0 * * * +02:00",
                "@every 0s",
                "@every 5",
                "@often"
            })
    void whatWouldNotRunAsWrittenIsRefused(String text) {
        assertThat(Timetable.tryParse(text)).isEmpty();
    }
}
