package dev.assay.silver;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.api.batches.BronzeBatch;
import dev.assay.api.batches.Preview;
import dev.assay.api.batches.Rebuilt;
import dev.assay.api.batches.Verdict;
import dev.assay.api.checks.Acceptance;
import dev.assay.api.checks.Check;
import dev.assay.core.Cancellation;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A change of contract takes nothing out of silver unasked, and its stop holds nothing else up. */
class ContractChangeTest {
    private static final String ID = "name: id, logicalType: integer, primaryKey: true";
    private static final String AMOUNT = "name: amount, logicalType: integer";
    private static final String DISCOUNT = "name: discount, logicalType: integer";
    private static final String SALES = "id,amount,discount\n1,100,0\n2,300,2.50\n3,300,2.50\n4,300,2.50\n";
    private static final String REVENUE = "SELECT sum(amount) FROM silver.t_v1";
    private static final Order APPLY = Order.plain("apply");

    @TempDir
    Path folder;

    private TestLake lake;

    private TestLake start(List<String> settings, String... columns) {
        lake = new TestLake(folder).contract("1.0.0", settings, columns);
        return lake;
    }

    private static Order accepting(String check) {
        return new Order("accept", new Acceptance(List.of(check), "meant"), new Cancellation());
    }

    private Preview plan() {
        return lake.silver().preview(lake.major, List.of(), null, Order.plain("plan"));
    }

    /** What stops the apply, which the plan must have foreseen. */
    private List<String> stops() {
        List<String> foreseen = blocking(plan().checks());
        List<String> met = blocking(
                lake.silver().conform(lake.major, APPLY).map(Rebuilt::checks).orElse(List.of()));
        assertThat(foreseen).isEqualTo(met);
        return met;
    }

    private static List<String> blocking(List<Check> checks) {
        return checks.stream().filter(Check::blocks).map(Check::summary).toList();
    }

    @ParameterizedTest
    @ValueSource(strings = {"merge", "append", "snapshot"})
    void aPatchThatRejectsPublishedRowsIsStoppedUntilThatIsAccepted(String mode) {
        start(List.of("loadMode: " + mode), ID, AMOUNT).load(SALES);
        lake.contract("1.0.1", List.of("loadMode: " + mode), ID, AMOUNT, DISCOUNT);

        assertThat(plan().rejected()).isEqualTo(3);
        assertThat(stops())
                .containsExactly("rowsWouldLeave: 3 (rows; silver.t_v1 has 4: 3 would be rejected), expected 0");
        assertThat(lake.rows(REVENUE)).containsExactly("1000");
        assertThat(lake.rows("FROM quarantine.t_v1")).isEmpty();

        lake.silver().conform(lake.major, accepting("rowsWouldLeave"));
        assertThat(lake.rows(REVENUE)).containsExactly("100");
    }

    @Test
    void aKeyThatWouldFallBackToItsOlderValuesCounts() {
        start(List.of(), ID, AMOUNT).load("id,amount\n1,100\n");
        lake.load("id,amount,discount\n1,300,2.50\n");
        lake.contract("1.0.1", List.of(), ID, AMOUNT, DISCOUNT);

        assertThat(stops()).singleElement().asString().contains("1 would be rejected");
        assertThat(lake.rows(REVENUE)).containsExactly("300");
    }

    @ParameterizedTest
    @CsvSource({"false,0", "true,1"})
    void aReplacedVersionCountsOnlyWhereHistoryShowsIt(boolean history, int stops) {
        start(List.of("history: " + history), ID, AMOUNT).load("id,amount,discount\n1,100,2.50\n");
        lake.load("id,amount,discount\n1,300,2\n");
        lake.contract("1.0.1", List.of("history: " + history), ID, AMOUNT, DISCOUNT);

        assertThat(stops()).hasSize(stops);
    }

    @Test
    void aNewColumnThatSetsEqualVersionsApartTakesNothingOut() {
        start(List.of(), ID, AMOUNT).load("id,amount,discount\n1,100,1\n2,5,1\n");
        lake.load("id,amount,discount\n1,100,2\n2,6,1\n");
        lake.contract("1.0.1", List.of(), ID, AMOUNT, DISCOUNT);

        assertThat(stops()).isEmpty();
        assertThat(lake.rows("SELECT discount FROM silver.t_v1 WHERE id = 1")).containsExactly("2");
    }

    @Test
    void aPlanCountsTheRowsThatALooserContractAdmitsAndTheyMayReplaceOthers() {
        start(List.of("maxRejectedPercent: 50"), ID, AMOUNT + ", logicalTypeOptions: {maximum: 500}")
                .load("id,amount\n1,100\n2,100\n");
        lake.load("id,amount\n1,900\n3,1500\n4,5\n5,5\n6,5\n7,x\n");
        assertThat(lake.load("id,amount\n8,900\n").blocked()).isTrue();
        lake.contract("1.1.0", List.of(), ID, AMOUNT);

        assertThat(plan().admitted()).isEqualTo(2);
        assertThat(lake.rows(REVENUE)).containsExactly("215");
        assertThat(stops()).isEmpty();
        assertThat(lake.rows(REVENUE)).containsExactly("2515");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            [{property: sourceName, value: totl}]                                | 2 would lose their value of amount
            [{property: sourceName, value: totl}, {property: default, value: 7}] | 1 would lose their value of amount
            """)
    void valuesThatWouldBeBlankedCount(String properties, String stop) {
        start(List.of(), ID, AMOUNT + ", customProperties: [{property: sourceName, value: total}]")
                .load("id,total\n1,100\n2,7\n3,\n");
        lake.contract("1.1.0", List.of(), ID, AMOUNT + ", customProperties: " + properties);

        assertThat(stops()).singleElement().asString().contains(stop);
        assertThat(lake.rows(REVENUE)).containsExactly("107");
    }

    @Test
    void aBlankedValueCountsAlthoughItsRowThenEqualsAnOlderVersion() {
        start(List.of(), ID, AMOUNT + ", customProperties: [{property: sourceName, value: total}]")
                .load("id,total\n1,\n");
        lake.load("id,total\n1,100\n");
        lake.contract("1.1.0", List.of(), ID, AMOUNT);

        assertThat(stops()).singleElement().asString().contains("1 would lose their value of amount");
    }

    @Test
    void aBlankedFieldOfAnObjectCounts() {
        String place =
                "name: place, logicalType: object, properties: [{name: city, logicalType: string}], customProperties: [{property: sourceName, value: %s}]";
        start(List.of(), ID, place.formatted("home")).load("id,home\n1,\"{\"\"city\"\":\"\"Oslo\"\"}\"\n");
        lake.contract("1.1.0", List.of(), ID, place.formatted("hom"));

        assertThat(stops()).singleElement().asString().contains("1 would lose their value of place.city");
    }

    @Test
    void aDraftsOtherKeyOrDeleteConditionCounts() {
        start(List.of(), ID, AMOUNT).load(SALES);

        lake.contract("1.0.0", List.of(), "name: id, logicalType: integer", AMOUNT + ", primaryKey: true");
        assertThat(stops()).singleElement().asString().contains("2 would be deleted, or merged");
        lake.contract("1.0.0", List.of("deleteWhen: amount > 200"), ID, AMOUNT);
        assertThat(stops()).singleElement().asString().contains("3 would be deleted, or merged");
        assertThat(lake.rows(REVENUE)).containsExactly("1000");
    }

    @Test
    void aColumnThatIsMarkedPersonalIsTriedBeforeBronzeIsSealed() {
        start(List.of(), ID, AMOUNT).load(SALES);
        lake.contract("1.0.1", List.of(), ID, AMOUNT, DISCOUNT + ", customProperties: [{property: pii, value: true}]");

        Preview preview = plan();

        assertThat(blocking(preview.checks())).singleElement().asString().contains("3 would be rejected");
        assertThat(preview.toString()).doesNotContain("2.50");
    }

    @Test
    void aParentsChangeThatOrphansChildrenIsStoppedAndOnceAcceptedTakesThemOut() {
        String code = "name: code, logicalType: string, primaryKey: true";
        lake = new TestLake(folder).dataset("parent").contract("1.0.0", List.of(), code);
        lake.load("code\nuk\nfr\n");
        lake.dataset("child")
                .contract("1.0.0", List.of(), ID, "name: land, logicalType: string, relationships: [{to: parent.code}]")
                .load("id,land\n1,uk\n2,uk\n3,fr\n");
        lake.dataset("parent")
                .contract("1.1.0", List.of(), code + ", customProperties: [{property: sourceValues, value: {uk: gb}}]");

        assertThat(stops()).singleElement().asString().contains("2 in silver.child_v1 would lose their parent");

        lake.silver().conform(lake.major, accepting("rowsWouldLeave"));
        lake.silver().rebuildDescendants("parent", APPLY);
        assertThat(lake.rows("SELECT id FROM silver.child_v1")).containsExactly("3");
    }

    @ParameterizedTest
    @ValueSource(strings = {"rowsWouldLeave", "maxRejectedPercent"})
    void aNewMajorIsHeldToItsBudget(String accepted) {
        start(List.of(), ID, AMOUNT).load(SALES);
        lake.contract("2.0.0", List.of("maxRejectedPercent: 75"), ID, AMOUNT, DISCOUNT);
        assertThat(plan().checks()).isEmpty();

        lake.contract("2.0.0", List.of("maxRejectedPercent: 74"), ID, AMOUNT, DISCOUNT);
        assertThat(stops())
                .singleElement()
                .asString()
                .contains("3 would be rejected", "at most 74% (maxRejectedPercent)");
        assertThat(lake.rows("FROM silver.t_v2")).isEmpty();

        lake.silver().conform(lake.major, accepting(accepted));
        assertThat(lake.rows("SELECT id FROM silver.t_v2")).containsExactly("1");
    }

    @Test
    void aMajorThatWasNeverBuiltPassesOnTheBatchesOfTheOneBeforeIt() {
        start(List.of(), ID, AMOUNT).load(SALES);
        lake.contract("2.0.0", List.of(), ID, AMOUNT, DISCOUNT);
        assertThat(lake.load("id,amount\n5,1\n").blocked()).isTrue();
        lake.contract("3.0.0", List.of(), ID, AMOUNT);

        assertThat(stops()).isEmpty();
        assertThat(lake.rows("SELECT sum(amount) FROM silver.t_v3")).containsExactly("1000");
    }

    @Test
    void aBatchThatLandsAfterThePlanStopsTheRebuildAndTheTableGoesOnUnderItsVersion() {
        LiveMajor first = start(List.of(), ID, AMOUNT).major;
        lake.load("id,amount,discount\n9,1,0\n");
        lake.contract("1.0.1", List.of(), ID, AMOUNT, DISCOUNT);
        assertThat(plan().checks()).isEmpty();
        lake.silver().promote(first, lake.land(SALES), Order.plain("late"));

        assertThat(lake.silver().conform(lake.major, APPLY).orElseThrow().blocked())
                .isTrue();
        Verdict next = lake.load("id,amount,discount\n5,10,1\n");

        assertThat(next.status()).isEqualTo(Verdict.Status.PUBLISHED);
        assertThat(next.checks())
                .anySatisfy(check -> assertThat(check.summary())
                        .contains("still under 1.0.0", "assay contract withdraw t@1.0.1", "--accept rowsWouldLeave"));
        assertThat(lake.silver().rebuild(lake.major, APPLY).orElseThrow().blocked())
                .isFalse();
        assertThat(lake.silver().replay(lake.major, APPLY).orElseThrow().blocked())
                .isFalse();
        lake.silver().revert(lake.major, 1, APPLY);
        assertThat(lake.rows(REVENUE)).containsExactly("1010");

        lake.silver().revert(lake.major, 2, APPLY);
        assertThat(lake.rows("SELECT id, discount FROM silver.t_v1")).containsExactly("5|1");
    }

    @Test
    void aRuleThatComparesWithTheLastVersionJudgesBatchesAndNoRepair() {
        String growing = AMOUNT + ", quality: [{name: grows, type: sql, mustBeGreaterThan: 0,"
                + " query: 'SELECT (SELECT count(*) FROM {object}) - (SELECT count(*) FROM {previous})'}]";
        start(List.of(), ID, growing).load("id,amount\n1,1\n");
        lake.load("id,amount\n2,2\n");
        lake.contract("1.0.1", List.of(), ID, growing, "name: note, logicalType: string");

        assertThat(stops()).isEmpty();
        assertThat(lake.load("id,amount\n3,4\n").blocked()).isFalse();
        assertThat(lake.load("id,amount\n3,5\n").blockedBecause()).contains("grows");
        assertThat(lake.silver().rebuild(lake.major, APPLY).orElseThrow().blocked())
                .isFalse();
        lake.silver().revert(lake.major, 2, APPLY);
        assertThat(lake.rows(REVENUE)).containsExactly("5");
    }

    @Test
    void aPlanRunsANewRuleThatWouldBlockEveryBatchToCome() {
        LiveMajor first = start(List.of(), ID, AMOUNT).major;
        lake.load(SALES);
        LiveMajor proposed = lake.contract("1.1.0", List.of(), ID, AMOUNT + ", unique: true").major;
        lake.contract("1.0.0", List.of(), ID, AMOUNT);

        assertThat(blocking(
                        lake.silver().preview(proposed, List.of(), null, APPLY).checks()))
                .singleElement()
                .asString()
                .startsWith("amount.unique");
        assertThat(lake.silver().preview(first, List.of(), null, APPLY).checks())
                .isEmpty();
    }

    @Test
    void goingBackLetsOnlyTheRowsLeaveThatCameBeforeTheLooserVersion() {
        String bounded = AMOUNT + ", logicalTypeOptions: {maximum: 500}";
        start(List.of("maxRejectedPercent: 50"), ID, bounded).load("id,amount\n1,100\n2,900\n");
        lake.contract("1.1.0", List.of(), ID, AMOUNT);
        Instant since = lake.load("id,amount\n3,5\n").ingestedAt();
        LiveMajor looser = lake.major;
        lake.contract("1.0.0", List.of(), ID, bounded);
        assertThat(lake.silver().preview(lake.major, List.of(), since, APPLY).checks())
                .isEmpty();

        lake.silver().promote(looser, lake.land("id,amount\n4,900\n"), APPLY);
        assertThat(blocking(lake.silver()
                        .preview(lake.major, List.of(), since, APPLY)
                        .checks()))
                .singleElement()
                .asString()
                .startsWith("rowsWouldLeave: 1 ");
    }

    @Test
    void aRevertedBatchStaysOutOfEveryLaterMajor() {
        start(List.of(), ID, AMOUNT).load("id,amount\n1,1\n");
        BronzeBatch bad = lake.land("id,amount\n2,999\n");
        lake.promote(bad);
        lake.silver().revert(lake.major, bad.batchId(), APPLY);

        for (int major = 2; major <= 3; major++) {
            lake.contract(major + ".0.0", List.of(), ID, AMOUNT + ", required: " + (major == 2));

            assertThat(lake.promote(bad).status()).isEqualTo(Verdict.Status.REVERTED);
            assertThat(lake.silver()
                            .retry(lake.major, bad, Order.plain("retry"))
                            .status())
                    .isEqualTo(Verdict.Status.REVERTED);
            assertThat(lake.rows("SELECT id FROM silver.t_v" + major)).containsExactly("1");
        }
    }
}
