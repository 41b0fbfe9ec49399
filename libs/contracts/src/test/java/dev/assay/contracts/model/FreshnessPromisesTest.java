package dev.assay.contracts.model;

import static dev.assay.contracts.Contracts.dcs;
import static dev.assay.contracts.Contracts.reading;
import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.contracts.read.ContractReading;
import java.time.Instant;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FreshnessPromisesTest {
    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', textBlock = """
            in time | 0 6 * * * UTC | 2026-03-02T05:50:00Z | 2026-03-03T06:00:00Z
            on the dot | 0 6 * * * UTC | 2026-03-02T06:00:00Z | 2026-03-03T06:00:00Z
            a moment late | 0 6 * * * UTC | 2026-03-02T06:00:00.001Z | 2026-03-03T06:00:00Z
            a moment early | 0 6 * * * UTC | 2026-03-02T05:59:59.999Z | 2026-03-03T06:00:00Z
            late, which is not early for tomorrow | 0 6 * * * UTC | 2026-03-02T07:00:00Z | 2026-03-03T06:00:00Z
            the evening before | 0 6 * * * UTC | 2026-03-02T22:00:00Z | 2026-03-04T06:00:00Z
            in the morning, for the night | 0 23 * * * UTC | 2026-03-02T09:00:00Z | 2026-03-03T23:00:00Z
            over a weekend | 0 6 * * MON-FRI UTC | 2026-03-06T05:00:00Z | 2026-03-09T06:00:00Z
            in another zone | 0 6 * * * Asia/Tokyo | 2026-03-01T20:00:00Z | 2026-03-02T21:00:00Z
            in the hour that spring skips | 30 2 * * * Europe/Berlin | 2026-03-28T01:00:00Z | 2026-03-29T01:30:00Z
            in time for that hour | 30 2 * * * Europe/Berlin | 2026-03-28T23:10:00Z | 2026-03-30T00:30:00Z
            on odd days or Mondays | 0 6 */2 * MON +02:00 | 2026-07-05T03:00:00Z | 2026-07-06T04:00:00Z
            in the hour that autumn repeats | 30 2 * * * Europe/Berlin | 2026-10-25T00:10:00Z | 2026-10-26T01:30:00Z
            monthly | 0 0 1 * * UTC | 2026-03-10T00:00:00Z | 2026-05-01T00:00:00Z
            """)
    void eachDeadlineNeedsABatchOfItsOwn(String when, String expectedBy, Instant delivered, Instant due) {
        assertThat(DeliveryCalendar.tryParse(expectedBy).orElseThrow().dueAfter(delivered))
                .isEqualTo(due);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "0 6 * * *",
                "0 6 * * * Europe/Bern",
                "0 25 * * * UTC",
                "0 6 30 2 * UTC",
                "daily",
                "*/0 - , / * UTC"
            })
    void lintRefusesACalendarThatCannotBeKept(String expectedBy) {
        ContractReading reading = reading(dcs("", "config: {expectedBy: '" + expectedBy + "'}", "type: text"));

        assertThat(reading.contract()).isEmpty();
        assertThat(reading.findings()).singleElement().asString().contains("expectedBy must be a cron line");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            orders.c | timestamp | c
            Orders.C | date | c
            c | timestamp_ntz | c
            orders | text |
            """)
    void anAgeIsMeasuredOnTheElement(String element, String type, String column) {
        ContractReading reading = promising(element, type);
        Contract contract = reading.orThrow();

        assertThat(reading.findings()).isEmpty();
        assertThat(MaxAge.of(contract.serviceLevels().get(0), contract.datasets()))
                .containsExactly(new MaxAge("orders", Span.parse("PT1H"), column));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            orders.c | text
            orders.d | date
            other.c | date
            orders.c, orders.d | date
            """)
    void lintNamesAnAgeThatCannotBeMeasured(String element, String type) {
        assertThat(promising(element, type).findings())
                .singleElement()
                .asString()
                .contains("not enforced: freshness PT1H of " + element);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            type: date | c
            type: text |
            type: date, config: {mask: redact} |
            """)
    void aRetentionGoesByItsColumnOrLintSaysThatItCannot(String field, String column) {
        ContractReading reading =
                reading(dcs("servicelevels: {retention: {period: P1Y, timestampField: orders.c}}", "", field));

        assertThat(reading.orThrow().retentionOf("orders")).isEmpty();
        assertThat(reading.orThrow()
                        .retentionByColumn("orders")
                        .map(MaxAge::column)
                        .orElse(null))
                .isEqualTo(column);
        assertThat(reading.findings().toString().contains("no row expires")).isEqualTo(column == null);
    }

    private static ContractReading promising(String element, String type) {
        return reading(dcs(
                "servicelevels: {freshness: {threshold: 1h, timestampField: '" + element + "'}}",
                "config: {expectedBy: 0 6 * * * UTC}",
                "type: " + type));
    }
}
