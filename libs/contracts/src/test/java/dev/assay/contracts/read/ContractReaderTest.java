package dev.assay.contracts.read;

import static dev.assay.contracts.Contracts.column;
import static dev.assay.contracts.Contracts.contract;
import static dev.assay.contracts.Contracts.dcs;
import static dev.assay.contracts.Contracts.odcs;
import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.contracts.model.Channel;
import dev.assay.contracts.model.Column;
import dev.assay.contracts.model.ColumnInput.ValueMapping;
import dev.assay.contracts.model.Contract;
import dev.assay.contracts.model.Dataset;
import dev.assay.contracts.model.LoadSettings;
import dev.assay.contracts.model.Owner;
import dev.assay.contracts.model.QualityRule;
import dev.assay.contracts.model.ServiceLevel;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ContractReaderTest {
    private static final String TEXT = "logicalType: string";

    @Test
    void scalarsStayAsWritten() {
        String text = dcs("type: string, enum: [SE, NO, on, 010, 1.10, 1:30]").replace("1.2.0", "1.10.0");
        assertThat(column(text).constraints().allowedValues()).containsExactly("SE", "NO", "on", "010", "1.10", "1:30");
        assertThat(contract(text).version()).hasToString("1.10.0");
    }

    @Test
    void defaultsAreTheDocumentedOnes() {
        Contract contract = contract(odcs(TEXT));
        assertThat(contract.domain()).isEqualTo("default");
        assertThat(contract.status()).isEqualTo(Contract.Status.ACTIVE);
        assertThat(contract.noticePeriod()).hasToString("P3M");
        assertThat(contract.consumerReview()).isFalse();
        Dataset orders = contract.datasets().get(0);
        assertThat(orders.load().mode()).isEqualTo(LoadSettings.Mode.MERGE);
        assertThat(orders.load().rejectBudget()).isEqualByComparingTo("5");
        assertThat(orders.columns()).extracting(Column::required).containsExactly(true, false);
    }

    @Test
    void settingsAreRead() {
        String text = dcs(
                "terms: {noticePeriod: PT10S}, config: {consumerReview: true}",
                "config: {sequenceBy: C, maxRejectedPercent: 2.5%, delimiter: tab, encoding: cp1252, nullValues: [NULL, n/a, '']}",
                "type: string, config: {sourceName: state, sourceValues: {NO: no_way, '1': yes}, default: ''}");
        Contract contract = contract(text);
        Dataset orders = contract.datasets().get(0);
        assertThat(contract.noticePeriod()).hasToString("PT10S");
        assertThat(contract.consumerReview()).isTrue();
        assertThat(orders.load().sequenceBy()).isEqualTo("c");
        assertThat(orders.load().rejectBudget()).isEqualByComparingTo("2.5");
        assertThat(orders.read().delimiter()).isEqualTo('\t');
        assertThat(orders.read().encoding()).isEqualTo("windows-1252");
        assertThat(orders.read().nullValues()).containsExactly("NULL", "n/a", "");
        assertThat(column(text).input().sourceNames()).containsExactly("state");
        assertThat(column(text).input().sourceValues())
                .containsExactly(new ValueMapping("1", "yes"), new ValueMapping("NO", "no_way"));
        assertThat(column(text).input().defaultValue()).isEmpty();
    }

    @Test
    void theKeyIsThePrimaryKeyElseTheOnlyRequiredAndUniqueColumn() {
        String unique = "required: true, unique: true";
        assertThat(key(dcs("", "primaryKey: [c, id]", "type: string"))).containsExactly("c", "id");
        assertThat(key(dcs("type: string, " + unique))).containsExactly("id");
        assertThat(key(dcs("type: string, " + unique).replace("primaryKey: true", "unique: true")))
                .containsExactly("c");
        assertThat(key(dcs("type: string, " + unique).replace("primaryKey: true", unique)))
                .isEmpty();
    }

    @Test
    void aDefinitionIsWrittenOutAndTheFieldWins() {
        String definitions =
                "definitions: {shop/code: {type: text, maxLength: 9, config: {default: a, sourceName: k}}, sku: {$ref: '#/definitions/shop/code', minLength: 1}}";
        assertThat(column(dcs(definitions, "", "$ref: '#/definitions/sku', maxLength: 4, config: {default: b}")))
                .isEqualTo(column(dcs("type: text, minLength: 1, maxLength: 4, config: {default: b, sourceName: k}")));
    }

    @Test
    void ownersAndChannelsAreGathered() {
        String odcs = odcs("""
                team: [{username: checkout@example.com, role: Owner}, {username: gone@example.com, role: owner, dateOut: 2020-01-01}],
                support: [{channel: '#orders', tool: slack}, {channel: hook, url: 'https://hooks.example.com/a'}]""", "", TEXT);
        String dcs = dcs("type: string")
                .replace(
                        "version: 1.2.0",
                        "version: 1.2.0, owner: checkout, contact: {url: 'https://hooks.example.com/a', email: checkout@example.com, slack: '#orders'}");
        assertThat(contract(odcs).owner())
                .isEqualTo(new Owner(
                        "checkout@example.com",
                        List.of(Channel.of("mailto:checkout@example.com"), Channel.of("https://hooks.example.com/a")),
                        List.of("#orders")));
        assertThat(contract(dcs).owner())
                .isEqualTo(new Owner(
                        "checkout",
                        List.of(Channel.of("https://hooks.example.com/a"), Channel.of("mailto:checkout@example.com")),
                        List.of("#orders")));
    }

    @Test
    void freshnessIsReadInEverySpelling() {
        assertThat(List.of(
                        odcs("slaProperties: [{property: latency, value: 90, unit: minutes}]", "", TEXT),
                        odcs("slaProperties: [{property: freshness, value: PT1H30M}]", "", TEXT),
                        dcs("servicelevels: {freshness: {threshold: 90m}}", "", "type: string"),
                        dcs("sla: {freshnessMinutes: 90}", "type: object", "type: string")))
                .allSatisfy(text -> assertThat(contract(text).serviceLevels())
                        .containsExactly(new ServiceLevel("freshness", null, "PT1H30M")));
    }

    @ParameterizedTest
    @ValueSource(strings = {"{property} FROM {object}", "${column} FROM ${table}", "{field} FROM {model}"})
    void placeholdersHaveOneSpelling(String query) {
        QualityRule rule = column(odcs(TEXT + ", quality: [{type: sql, query: 'SELECT " + query
                        + "', mustBeBetween: [1, 2], severity: warning}]"))
                .rules()
                .get(0);
        assertThat(rule.body()).isEqualTo("SELECT {property} FROM {object}");
        assertThat(rule.threshold()).hasToString("mustBeBetween 1 and 2");
        assertThat(rule.severity()).isEqualTo(QualityRule.Severity.WARNING);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            mustBe: 0 | true
            mustBeLessOrEqualTo: 0, unit: percent | true
            mustBeLessThan: 1 | true
            mustBeLessThan: 1, unit: percent | false
            mustBe: 0, severity: warning | false
            """)
    void aMetricThatOneRowBreaksIsARuleAboutRows(String limit, boolean aboutRows) {
        Column column = column(odcs(TEXT
                + ", quality: [{metric: nullValues, %s}, {metric: invalidValues, arguments: {pattern: ^a$}, %s}]"
                        .formatted(limit, limit)));
        assertThat(column.required()).isEqualTo(aboutRows);
        assertThat(column.constraints().pattern()).isEqualTo(aboutRows ? "^a$" : null);
        assertThat(column.rules()).hasSize(aboutRows ? 0 : 2);
    }

    @Test
    void namesAreMadeSafe() {
        Contract contract =
                contract(odcs("domain: ../Sales & Co", "", TEXT).replace("name: orders", "name: Line-Items"));
        assertThat(contract.domain()).isEqualTo("sales_co");
        assertThat(contract.datasets()).extracting(Dataset::name).containsExactly("line_items");
    }

    @ParameterizedTest
    @CsvSource({"null", "\"null\"", "NULL"})
    void nullIsAChoiceOfOnMissingColumn(String written) {
        Contract contract =
                contract(odcs("", "customProperties: [{property: onMissingColumn, value: " + written + "}]", TEXT));
        assertThat(contract.datasets().get(0).load().onMissingColumn()).isEqualTo(LoadSettings.OnMissingColumn.NULL);
    }

    @ParameterizedTest
    @ValueSource(strings = {"onAnomaly, value: page-ops", "quote, value: \"'\"", "envelope, value: debezium"})
    void aStoredContractsOwnPropertyDoesNotBecomeASetting(String property) {
        String text =
                odcs("", "customProperties: [{property: history, value: false}, {property: " + property + "}]", TEXT);

        assertThat(ContractReader.readStored("orders.yaml", text).datasets())
                .isEqualTo(contract(odcs(TEXT)).datasets());
    }

    private static List<String> key(String text) {
        return contract(text).datasets().get(0).key();
    }
}
