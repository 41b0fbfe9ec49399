package dev.assay.contracts.diff;

import static dev.assay.contracts.Contracts.contract;
import static dev.assay.contracts.Contracts.dcs;
import static dev.assay.contracts.Contracts.odcs;
import static dev.assay.contracts.Contracts.resource;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.assay.core.Json;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ContractDiffTest {
    private static final ContractDiff RENAMED_STATUS =
            diff(dcs("enum: [paid, awaiting_payment]"), dcs("enum: [paid, pending_payment]"), "1.3.0");

    @Test
    void aRemovedEnumValueNeedsAMajorInEverySpelling() {
        List<String> spellings = List.of(
                odcs("quality: [{metric: invalidValues, arguments: {validValues: [new, paid]}, mustBe: 0}]"),
                odcs("quality: [{rule: validValues, validValues: [new, paid]}]"),
                odcs("enum: [{value: new}, {value: paid}]"),
                odcs("logicalTypeOptions: {enum: [new, paid]}"),
                dcs("enum: [new, paid]"));
        for (String old : spellings) {
            for (String next : spellings) {
                ContractDiff diff = diff(old, next.replace(", paid", "").replace(", {value: paid}", ""), "1.3.0");
                assertThat(diff.changes())
                        .containsExactly(new Change(
                                Bump.MAJOR,
                                ChangeKind.ENUM_VALUE_REMOVED,
                                "orders",
                                "c",
                                "enum value \"paid\" removed",
                                List.of("paid")));
                assertThat(diff.allowed()).isFalse();
                assertThat(diff.smallestAllowedVersion()).hasToString("2.0.0");
            }
        }
    }

    @Test
    void oneContractInTwoStandardsHasNoDiff() throws IOException {
        assertThat(ContractDiff.between(contract(resource("shop.odcs.yaml")), contract(resource("shop.dcs.yaml")))
                        .changes())
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "1.1.9, NONE, false",
        "1.2.0, NONE, false",
        "1.2.9, PATCH, false",
        "1.3.0, MINOR, true",
        "1.10.0, MINOR, true",
        "2.0.0, MAJOR, true"
    })
    void theVersionMustRiseFarEnough(String version, Bump actual, boolean allowed) {
        ContractDiff diff = diff(dcs("enum: [a]"), dcs("enum: [a, b]"), version);
        assertThat(diff.actualBump()).isEqualTo(actual);
        assertThat(diff.allowed()).isEqualTo(allowed);
    }

    @Test
    void aDraftMayBeReplacedOnlyUnderItsOwnVersion() {
        String draft = odcs("status: draft", "", "logicalType: string");
        assertThat(diff(draft, odcs("logicalType: date"), "1.2.0").allowed()).isTrue();
        assertThat(diff(draft, odcs("logicalType: date"), "1.3.0").allowed()).isFalse();
    }

    @Test
    void aRenamedFieldIsFollowedThroughItsSourceName() {
        ContractDiff diff = diff(
                dcs("fields: {zip: {maxLength: 5}}"),
                dcs("fields: {postcode: {maxLength: 9, config: {sourceName: zip}}}"),
                "2.0.0");
        assertThat(diff.changes())
                .extracting(Change::kind, Change::column, Change::values, Change::tellsConsumers)
                .containsExactly(
                        tuple(ChangeKind.COLUMN_RENAMED, "c.zip", List.of("postcode"), false),
                        tuple(ChangeKind.ROW_RULE_LOOSENED, "c.zip", List.of(), true),
                        tuple(ChangeKind.SETTING_CHANGED, "c.zip", List.of(), false));
    }

    @Test
    void survivesJson() {
        String json = Json.write(RENAMED_STATUS);
        assertThat(json).contains("\"required_bump\":\"major\"", "\"kind\":\"enum_value_added\"");
        assertThat(Json.read(json, ContractDiff.class)).isEqualTo(RENAMED_STATUS);
    }

    @Test
    void asText() {
        assertThat(DiffReport.text(RENAMED_STATUS)).isEqualTo("""
                1.2.0 to 1.3.0 is refused: the changes need a major version. Make it 2.0.0 or later.
                  major  orders.c  enum value "awaiting_payment" removed
                  minor  orders.c  enum value "pending_payment" added (consumers are told)
                """);
    }

    @Test
    void usersTextStaysTextInMarkdown() {
        ContractDiff diff = diff(dcs(""), dcs("title: \"a|b\\n<img> [x](y) _i_ @team\\e\""), "1.2.1");
        assertThat(DiffReport.markdown(diff)).isEqualTo("""
                **1.2.0 to 1.2.1 is allowed: the changes need a patch version.**

                | needs | where | change |
                |---|---|---|
                | patch | orders.c | title a\\|b\\\\u000A\\<img\\> \\[x\\](y) \\_i\\_ @&ZeroWidthSpace;team\\\\u001B added |
                """);
    }

    private static ContractDiff diff(String old, String next, String version) {
        return ContractDiff.between(contract(old), contract(next.replace("1.2.0", version)));
    }
}
