package dev.assay.contracts.read;

import static dev.assay.contracts.Contracts.COLUMN_LINE;
import static dev.assay.contracts.Contracts.column;
import static dev.assay.contracts.Contracts.contract;
import static dev.assay.contracts.Contracts.dcs;
import static dev.assay.contracts.Contracts.odcs;
import static dev.assay.contracts.Contracts.reading;
import static dev.assay.contracts.read.ContractReader.withVariables;
import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.contracts.export.ExportFormat;
import dev.assay.contracts.model.Contract;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class VariablesTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ${REGION:-eu} | us | us
            ${REGION:-eu} | '' | eu
            ${PATH:-none} | us | none
            ${REGION}-${REGION}/${OTHER:-a:-b} | us | us-us/a:-b
            ${DOLLAR:-$}{REGION} | us | ${REGION}
            $REGION ${2} | us | $REGION ${2}
            """)
    void aVariableHasTheAuthorsValueOrItsDefault(String written, String region, String value) {
        assertThat(column(withVariables(defaulting(written), Map.of("REGION", region)))
                        .input()
                        .defaultValue())
                .isEqualTo(value);
    }

    @ParameterizedTest
    @ValueSource(strings = {"a: b\n- c", "'\"", "null", "#", "}]", "$1\\", "${PATH}", "\n# assay-variables: {}"})
    void aValueStaysTextAndMovesNoLine(String value) {
        Map<String, String> environment = Map.of("V", value);
        String text = withVariables(defaulting("${V}"), environment);

        assertThat(column(text).input().defaultValue()).isEqualTo(value);
        assertThat(ContractReader.readStored("orders.yaml", ContractReader.toStore(text)))
                .isEqualTo(contract(text));
        assertThat(ContractReader.withoutVariables(text)).isEqualTo(defaulting("${V}"));
        assertThat(reading(withVariables(newest("name: '${V}'", "", "logicalType: strng"), environment))
                        .findings())
                .singleElement()
                .satisfies(finding -> assertThat(finding.line()).isEqualTo(COLUMN_LINE));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ${PATH} | The variable PATH has no value
            ${PATH:?needed} | Write a variable as ${PATH}
            """)
    void oneThatCannotBeFilledInIsAnErrorOnItsLine(String written, String message) {
        assertThat(reading(defaulting(written)).findings())
                .singleElement()
                .asString()
                .startsWith("orders.yaml:9: error: " + message);
    }

    @Test
    void whatAssayDoesNotReadIsNeitherDemandedNorSent() {
        String text = newest(
                "servers: [{server: a, password: '${SECRET}'}], x-token: '${SECRET}'", """
                customProperties: [{property: token, value: '${SECRET}'}, {property: sheet, vendor: other, value: '${SECRET}'}],
                quality: [{type: custom, engine: soda, implementation: '${SECRET}'}, {query: 'SELECT count(*) FROM ${table}', mustBe: 0}]""", "logicalType: string");

        assertThat(withVariables(text, Map.of("SECRET", "hunter2", "table", "other")))
                .isEqualTo(text);
        assertThat(contract(text).datasets().get(0).rules().get(1).body()).endsWith("FROM {object}");
    }

    @Test
    void aWebhookIsNotifiedAndNeverPrinted() {
        String text = newest("support: [{channel: hook, url: '${HOOK}'}]", "", "logicalType: string");
        Map<String, String> environment = Map.of("HOOK", "https://hooks.example.com/hunter2");
        Contract contract = contract(withVariables(text, environment));
        String exported = ExportFormat.ODCS.export(contract);

        assertThat(contract.owner().urls(scope -> true)).containsExactly("https://hooks.example.com/hunter2");
        assertThat(exported).doesNotContain("hunter2");
        assertThat(contract(withVariables(exported, environment))).isEqualTo(contract);
        assertThat(reading(withVariables(text, Map.of("HOOK", "htps://hunter2")))
                        .findings())
                .singleElement()
                .asString()
                .contains("${HOOK}")
                .doesNotContain("hunter2");
    }

    @Test
    void otherVersionsAndStandardsHaveNoVariables() {
        Map<String, String> environment = Map.of("V", "filled");

        assertThat(column(withVariables(odcs("description: '${V}'"), environment)))
                .isEqualTo(column(withVariables(dcs("description: '${V}'"), environment)))
                .satisfies(column -> assertThat(column.wording().description()).isEqualTo("${V}"));
    }

    private static String defaulting(String value) {
        return newest("", "", "logicalType: string, customProperties: [{property: default, value: '" + value + "'}]");
    }

    private static String newest(String top, String dataset, String column) {
        return odcs(top, dataset, column).replace("v3.1.0", "v3.2.0");
    }
}
