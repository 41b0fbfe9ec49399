package dev.assay.contracts.read;

import static dev.assay.contracts.Contracts.column;
import static dev.assay.contracts.Contracts.contract;
import static dev.assay.contracts.Contracts.dcs;
import static dev.assay.contracts.Contracts.odcs;
import static dev.assay.contracts.Contracts.reading;
import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.contracts.canonical.CanonicalForm;
import dev.assay.contracts.diff.Bump;
import dev.assay.contracts.diff.ContractDiff;
import dev.assay.contracts.export.ExportFormat;
import dev.assay.contracts.model.Channel;
import dev.assay.contracts.model.Column;
import dev.assay.contracts.model.Contract;
import dev.assay.contracts.model.ForeignKey;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** ODCS as the standard and other tools write it. */
class OtherToolsTest {
    private static final String TEXT = "logicalType: string";

    @Test
    void anotherVendorsPropertyIsLeftAlone() {
        ContractReading reading = reading(odcs(
                "customProperties: [{property: noticePeriod, value: soon, vendor: acme}]",
                "customProperties: [{property: loadMode, value: append, vendor: acme}, {property: history, value: no, vendor: acme},"
                        + " {property: history, value: true, vendor: assay}]",
                TEXT + ", customProperties: [{property: maks, value: x, vendor: acme}]"));

        assertThat(reading.findings()).isEmpty();
        assertThat(reading.orThrow()).isEqualTo(contract(odcs("", "customProperties: {history: true}", TEXT)));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            decimal(10,2) | logicalType: number, customProperties: [{property: precision, value: 10}, {property: scale, value: '2'}]
            decimal(10,2) | physicalType: DECIMAL, customProperties: {precision: 10, scale: 2}
            decimal(10,2) | physicalType: 'DECIMAL(10,2)', customProperties: {precision: 12, scale: 2}
            decimal(10,0) | physicalType: NUMBER, customProperties: {precision: 10}
            decimal(38,2) | logicalType: number, physicalType: bytes, customProperties: {scale: 2}
            decimal(19,4) | logicalType: number, physicalType: money
            decimal(10,4) | physicalType: SMALLMONEY
            double | logicalType: number, customProperties: {precision: 2}
            double | logicalType: number, physicalType: float, customProperties: {precision: 53, scale: 0}
            text | logicalType: string, physicalType: money
            timestamp | logicalType: timestamp, customProperties: {precision: 3, scale: 0}
            """)
    void aDecimalMayBeDeclaredInOtherToolsWays(String type, String property) {
        assertThat(column(odcs(property)).type().label()).isEqualTo(type);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            schema/customers_tbl/properties/cust_pk | c to our_customers.number
            /schema/customers_tbl/properties/cust_pk | c to our_customers.number
            '#/schema/customers_tbl/properties/number' | c to our_customers.code
            schema/Our Customers/properties/cust_pk | c to our_customers.number
            schema/elsewhere/properties/cust_pk | c to elsewhere.cust_pk
            our_customers.number | c to our_customers.number
            """)
    void aLongReferenceGoesByIds(String target, String key) {
        String parent = """
                schema: [{id: customers_tbl, name: Our Customers, properties: [
                  {id: cust_pk, name: number, logicalType: string}, {id: number, name: code, logicalType: string}]},
                """;
        String onColumn = odcs(TEXT + ", relationships: [{to: '" + target + "'}]");
        String onDataset = odcs(
                "", "relationships: [{from: ['#/schema/o/properties/fk'], to: ['" + target + "']}]", TEXT + ", id: fk");

        for (String text : new String[] {onColumn, onDataset}) {
            assertThat(contract(text.replace("schema: [", parent))
                            .datasets()
                            .get(1)
                            .enforcedKeys())
                    .map(ForeignKey::toString)
                    .containsExactly(key);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            logicalType: vector, logicalTypeOptions: {dimensions: 3, distanceMetric: cosine, embeddingModel: m} | double |
            physicalType: vector(3) | double |
            logicalType: vector, logicalTypeOptions: {dimensions: 3, elementType: uint8} | integer | 255
            """)
    void aVectorIsAnArrayOfSoManyNumbers(String property, String itemType, String greatest) {
        Column vector = column(odcs(property));
        Column item = vector.parts().get(0);

        assertThat(reading(odcs(property)).findings()).isEmpty();
        assertThat(vector.constraints().minLength()).isEqualTo(3);
        assertThat(vector.constraints().maxLength()).isEqualTo(3);
        assertThat(item.required()).isTrue();
        assertThat(item.type().label()).isEqualTo(itemType);
        if (greatest != null) {
            assertThat(item.constraints().maximum().value()).isEqualTo(greatest);
        }
        assertThat(column(ExportFormat.ODCS.export(contract(odcs(property))))).isEqualTo(vector);
    }

    @Test
    void deprecatedIsComparedAndExportedAndChangesNoTable() {
        String property = "properties: [{name: a, logicalType: string, deprecated: %s}]";
        ContractReading reading = reading(odcs("", "deprecated: true", property.formatted(true)));
        String before = odcs(property.formatted(false));

        assertThat(reading.findings()).isEmpty();
        ContractDiff diff = ContractDiff.between(contract(before), reading.orThrow());
        assertThat(diff.changes()).hasSize(2);
        assertThat(diff.requiredBump()).isEqualTo(Bump.PATCH);
        String exported = ExportFormat.ODCS.export(reading.orThrow());
        assertThat(exported).startsWith("apiVersion: v3.2.0");
        assertThat(contract(exported)).isEqualTo(reading.orThrow());
        assertThat(CanonicalForm.CURRENT.fingerprint(
                        contract(exported).datasets().get(0)))
                .isEqualTo(CanonicalForm.CURRENT.fingerprint(
                        contract(before).datasets().get(0)));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            metric: rowCount, mustBeBetween: [0, 100] | exactly 0 or 100 passes
            metric: rowCount, mustNotBeBetween: [-1, 5] | exactly 5 fails
            query: SELECT 1, mustBeBetween: [0.8, 1.5] | exactly 0.8 or 1.5 passes
            metric: nullValues, unit: percent, mustBeBetween: [0.5, 101] | exactly 0.5 passes
            metric: rowCount, mustBeBetween: [-1, 99.5] |
            """)
    void lintSaysThatARangeIncludesTheEndsThatCanBeMet(String rule, String warning) {
        String quality = "quality: [{" + rule + "}]";

        assertThat(reading(odcs(TEXT + ", " + quality)).findings())
                .hasSize(warning == null ? 0 : 1)
                .allSatisfy(finding -> assertThat(finding.toString()).contains(":9: warning: Assay includes", warning));
        assertThat(reading(dcs("type: text, " + quality)).findings()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "notifications, true, true, 0",
        "issues, true, false, 0",
        "announcements, false, true, 1",
        "Announcement, false, true, 2",
        "interactive, false, false, 1",
        "on-call, true, true, 1"
    })
    void aChannelGetsWhatItsScopeSays(String scope, boolean alerts, boolean announcements, int warnings) {
        ContractReading reading =
                reading(odcs("support: [{channel: a, url: 'mailto:a@example.com', scope: " + scope + "}]", "", TEXT));
        Contract contract = reading.orThrow();

        assertThat(contract.owner().urls(Channel.Scope::takesAlerts)).hasSize(alerts ? 1 : 0);
        assertThat(contract.owner().urls(Channel.Scope::takesAnnouncements)).hasSize(announcements ? 1 : 0);
        assertThat(reading.findings()).hasSize(warnings);
        assertThat(contract(ExportFormat.ODCS.export(contract))).isEqualTo(contract);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "logicalType: number, physicalType: money",
                "logicalType: number, customProperties: {precision: 9, scale: 2}",
                "physicalType: vector(3)",
                "customProperties: [{property: mask, value: hash, vendor: acme}]",
                "customProperties: {default: '${REGION:-eu}'}",
                "logicalType: number, customProperties: {symbol: EUR}",
                "logicalType: integer, customProperties: [{property: protobufNumber, value: 7}]",
                "id: pk, relationships: [{to: schema/orders/properties/pk}]"
            })
    void aStoredTextKeepsTheMeaningThatItWasStoredWith(String property) {
        String text = odcs(property).replace("v3.1.0", "v3.2.0");

        assertThat(ContractReader.readStored("orders.yaml", ContractReader.toStore(text)))
                .isEqualTo(contract(text))
                .isNotEqualTo(ContractReader.readStored("orders.yaml", text));
    }

    @Test
    void aPlainContractIsStoredAsItIs() {
        String text = odcs(TEXT + ", relationships: [{to: customers.id}]");

        assertThat(ContractReader.toStore(text)).isEqualTo(text);
    }

    @Test
    void aModelsColumnNeedsNoType() {
        ContractReading reading = ContractReader.read("gold/m.yaml", odcs("description: Total"));
        Contract back = ContractReader.read("gold/m.yaml", ExportFormat.ODCS.export(reading.orThrow()))
                .orThrow();

        assertThat(reading.findings()).isEmpty();
        assertThat(back).isEqualTo(reading.orThrow());
        assertThat(back.datasets().get(0).columns()).map(Column::untyped).containsExactly(false, true);
        assertThat(column(odcs("description: Total")).untyped()).isFalse();
    }
}
