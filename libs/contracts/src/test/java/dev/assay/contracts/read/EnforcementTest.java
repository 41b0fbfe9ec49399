package dev.assay.contracts.read;

import static dev.assay.contracts.Contracts.dcs;
import static dev.assay.contracts.Contracts.reading;
import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.core.Finding;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EnforcementTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            sla: {availability: 99.9%} | | type: text | availability 99.9 | false
            quality: {type: SodaCL, specification: {a: [b]}} | | type: text | custom SodaCL on orders | false
            | config: {onErase: redact} | type: text | onErase redact | false
            | config: {avroNamespace: a} | type: text | avroNamespace | false
            | | type: text, pii: true | pii true on c | false
            | | type: text, format: phone | format phone on c | false
            | | type: array, minItems: 1 | minItems 1 on c | false
            | | fields: {a: {type: text, config: {mask: hash}}} | mask hash on c.a | true
            """)
    void whatIsNotEnforcedIsNamed(String top, String model, String field, String named, boolean unsafe) {
        ContractReading reading = reading(dcs(top, model, field));
        assertThat(reading.contract()).isPresent();
        assertThat(reading.findings()).singleElement().asString().contains("not enforced: ", named);
        assertThat(reading.unsafeToIgnore()).hasSize(unsafe ? 1 : 0).allMatch(Finding::refuses);
    }

    @Test
    void whatIsEnforcedOrAtItsDefaultGetsNoFinding() {
        assertThat(reading(
                                dcs(
                                        "config: {noticePeriod: P1M, consumerReview: true}",
                                        "config: {sequenceBy: c, onNewColumn: block, maxRejectedPercent: 0, history: false, headerRow: 3, decimalSeparator: ','}",
                                        "type: int, required: true, minimum: 2, multipleOf: 2, pii: false, config: {mask: none, onViolation: block}"))
                        .findings())
                .isEmpty();
    }
}
