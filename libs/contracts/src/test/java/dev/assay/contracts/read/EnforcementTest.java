package dev.assay.contracts.read;

import static dev.assay.contracts.Contracts.dcs;
import static dev.assay.contracts.Contracts.reading;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EnforcementTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            sla: {availability: 99.9%} | | type: text | availability 99.9
            quality: {type: SodaCL, specification: {a: [b]}} | | type: text | custom SodaCL on orders
            | config: {avroNamespace: a} | type: text | avroNamespace
            | | type: text, format: phone | format phone on c
            | | type: array, minItems: 1 | minItems 1 on c
            """)
    void whatIsNotEnforcedIsNamed(String top, String model, String field, String named) {
        ContractReading reading = reading(dcs(top, model, field));
        assertThat(reading.contract()).isPresent();
        assertThat(reading.findings()).singleElement().asString().contains("not enforced: ", named);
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

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
 | type: text, pii: true | warning: c is personal data, but no column of orders says whose
 | fields: {a: {type: text, config: {subject: customer}}} | error: c has parts
 | type: text, primaryKey: true, config: {mask: partial, subject: customer} | would make different keys equal
 config: {sequenceBy: c} | type: int, config: {subject: customer} | cannot be sequenceBy
 config: {partitionBy: c} | type: text, config: {subject: customer} | manifests
 """)
    void whatAPersonalColumnCannotBe(String model, String field, String finding) {
        assertThat(reading(dcs(null, model, field)).findings())
                .singleElement()
                .asString()
                .contains(finding);
    }
}
