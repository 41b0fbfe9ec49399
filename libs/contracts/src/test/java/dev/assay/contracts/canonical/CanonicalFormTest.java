package dev.assay.contracts.canonical;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.contracts.model.Dataset;
import dev.assay.contracts.read.ContractReader;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CanonicalFormTest {
    private static final String FLAT = """
            apiVersion: v3.1.0
            kind: DataContract
            id: shop
            status: active
            version: 1.0.0
            schema:
              - name: orders
                customProperties:
                  - {property: sequenceBy, value: at}
                  - {property: deleteWhen, value: "state = 'gone'"}
                  - {property: history, value: true}
                  - {property: partitionBy, value: "day(at)"}
                  - {property: nullValues, value: [n/a]}
                  - {property: decimalSeparator, value: ","}
                properties:
                  - {name: id, logicalType: integer, primaryKey: true, logicalTypeOptions: {minimum: 1, exclusiveMaximum: 900}}
                  - {name: customer, logicalType: string, relationships: [{to: customers.id}], customProperties: [{property: subject, value: customer}]}
                  - {name: mail, logicalType: string, logicalTypeOptions: {format: email, maxLength: 80, pattern: "@"}, customProperties: [{property: mask, value: hash}]}
                  - {name: amount, logicalType: number, physicalType: "decimal(10,2)", logicalTypeOptions: {multipleOf: 0.50}}
                  - {name: at, logicalType: timestamp, required: true, logicalTypeOptions: {format: "dd.MM.yyyy HH:mm", defaultTimezone: Europe/Berlin}}
                  - {name: seen, logicalType: timestamp, logicalTypeOptions: {timezone: false}}
                  - name: state
                    logicalType: string
                    description: Where it stands
                    quality: [{metric: invalidValues, arguments: {validValues: [new, gone]}, mustBe: 0}]
                    customProperties:
                      - {property: sourceName, value: [status]}
                      - {property: sourceValues, value: {fresh: new}}
                      - {property: default, value: new}
                      - {property: onViolation, value: block}
            """;
    private static final String NESTED = FLAT + """
                  - name: address
                    logicalType: object
                    properties:
                      - name: zip
                        logicalType: string
                        businessName: Postcode
                        description: As printed
                        classification: internal
                        tags: [post]
                        logicalTypeOptions: {minLength: 4}
                        quality: [{metric: missingValues, arguments: {missingValues: [null, ""]}, mustBeLessThan: 2.50, unit: percent}]
                  - {name: codes, logicalType: array, logicalTypeOptions: {uniqueItems: true}, items: {logicalType: integer}}
            """;

    private static Dataset read(String yaml) {
        return ContractReader.read("shop.yaml", yaml).orThrow().datasets().get(0);
    }

    /** The hashes are those that release 0.1.0 gives. */
    @Test
    void storedTablesAreRecognised() {
        assertThat(CanonicalForm.CURRENT.fingerprint(read(FLAT)))
                .isEqualTo("fd8138ea5282f6ddac030ca01d0adb26e77ba27fd5ff71d7acda2f7665197935");
        assertThat(CanonicalForm.RELEASE_0_1.fingerprint(read(NESTED)))
                .isEqualTo("24b309dfb141137c72d62550c24bd5d0fb6167cbff371222d230875a3b08944e");
    }

    @Test
    void theFormOfNestedColumnsStays() {
        assertThat(CanonicalForm.CURRENT.fingerprint(read(NESTED)))
                .isEqualTo("e17457f09c3d776772e53403413e3ef8543fa73ccccc13dd401d5df1179258af");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            Where it stands   | How far it is     | true
            As printed        | As typed          | true
            Postcode          | Zip code          | true
            tags: [post]      | tags: [mail]      | true
            LessThan: 2.50    | LessThan: 3       | true
            minLength: 4      | minLength: 5      | false
            name: zip         | name: zip_code    | false
            uniqueItems: true | minItems: 1       | false
            value: hash       | value: redact     | false
            {fresh: new}      | {fresh: gone}     | false
            """)
    void onlyWhatDecidesRowsCounts(String before, String after, boolean same) {
        assertThat(NESTED).contains(before);
        String changed = CanonicalForm.CURRENT.fingerprint(read(NESTED.replace(before, after)));

        assertThat(changed.equals(CanonicalForm.CURRENT.fingerprint(read(NESTED))))
                .isEqualTo(same);
    }
}
