package dev.assay.silver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.assay.api.batches.Rebuilt;
import dev.assay.api.batches.Verdict;
import dev.assay.api.batches.Verdict.Status;
import dev.assay.api.checks.Acceptance;
import dev.assay.api.checks.Check;
import dev.assay.core.Cancellation;
import dev.assay.core.TableName;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DeliveriesTest {
    private static final String ID = "name: id, logicalType: integer, primaryKey: true";
    private static final String BOTH =
            "SELECT (SELECT count(*) FROM silver.parent_v1), (SELECT count(*) FROM silver.child_v1)";
    private static final String PARENTS = "id,other\n10,\n20,\n";
    private static final String CHILDREN = "id,other\n1,10\n2,20\n";
    private static final String BAD_CHILDREN = CHILDREN + "x,10\n";

    @TempDir
    Path folder;

    private TestLake lake;

    /** By name the child comes first. */
    private void family(boolean cyclic) {
        String other = "name: other, logicalType: integer";
        lake = new TestLake(folder)
                .dataset("parent")
                .contract("1.0.0", List.of(), ID, other + (cyclic ? ", relationships: [{to: child.id}]" : ""))
                .dataset("child")
                .contract("1.0.0", List.of(), ID, other + ", relationships: [{to: parent.id}]");
    }

    private Delivery delivery(String parents, String children) {
        return new Delivery("d", List.of(member("child", children), member("parent", parents)));
    }

    private Delivery.Member member(String dataset, String csv, Long... superseded) {
        return new Delivery.Member(lake.dataset(dataset).land(csv), List.of(superseded), List.of(lake.major));
    }

    private Deliveries run(String id, String... accepted) {
        Acceptance accept = accepted.length == 0 ? null : new Acceptance(List.of(accepted), "meant");
        return new Deliveries(lake.silver(), new Order(id, accept, new Cancellation()));
    }

    private List<Status> recorded(Delivery delivery) {
        return delivery.members().stream()
                .flatMap(member ->
                        lake.ledger.find(member.dataset(), 1, member.batch().batchId()).stream())
                .map(Verdict::status)
                .toList();
    }

    /** The test lake numbers the batches of all datasets in one row. */
    private static long idOf(Delivery delivery, String dataset) {
        return delivery.members().stream()
                .filter(member -> member.dataset().equals(dataset))
                .findFirst()
                .orElseThrow()
                .batch()
                .batchId();
    }

    private void assertEqualsARebuild() {
        for (String dataset : List.of("parent", "child")) {
            List<String> queries = List.of(
                    "FROM silver." + dataset + "_v1 ORDER BY ALL", "FROM quarantine." + dataset + "_v1 ORDER BY ALL");
            List<List<String>> before = queries.stream().map(lake::rows).toList();
            lake.silver().rebuild(lake.dataset(dataset).major, Order.plain("rebuild"));
            assertThat(queries.stream().map(lake::rows)).isEqualTo(before);
        }
    }

    @Test
    void childrenFindTheirParentsAndReadersSeeNeitherBeforeTheRelease() {
        family(false);
        List<String> seen = new ArrayList<>();
        lake.catalog.atNextRelease(commit -> {
            seen.addAll(lake.rows(BOTH));
            commit.run();
            seen.addAll(lake.rows(BOTH));
        });
        Delivery delivery = delivery(PARENTS, CHILDREN);

        Deliveries.Result result = run("first").promote(delivery, false);

        assertThat(seen).containsExactly("0|0", "2|2");
        assertThat(result.verdicts()).extracting(Verdict::orphans).containsExactly(0L, 0L);
        assertThat(run("again").promote(delivery, false)).isEqualTo(result);
        assertThat(lake.lake.releases(Long.MAX_VALUE, 9)).hasSize(1);
        assertEqualsARebuild();
    }

    @Test
    void orphansThatWaitedOutsideItEnterInTheSameRelease() {
        family(false);
        lake.load(CHILDREN);

        run("run").promote(new Delivery("d", List.of(member("parent", PARENTS))), false);

        assertThat(lake.rows(BOTH)).containsExactly("2|2");
        assertThat(lake.lake.releases(Long.MAX_VALUE, 9).get(0).tables()).contains(TableName.parse("silver.child_v1"));
    }

    @Test
    void oneBlockedBatchHoldsTheOthersUntilARetryAcceptsThemAll() {
        family(false);
        Delivery delivery = delivery(PARENTS, BAD_CHILDREN);

        List<Verdict> verdicts = run("first").promote(delivery, false).verdicts();

        assertThat(verdicts).extracting(Verdict::heldBack).containsExactly(true, false);
        assertThat(verdicts.get(0).blockedBecause()).contains("silver.child_v1 (batch 1)");
        assertThat(recorded(delivery)).containsExactly(Status.BLOCKED, Status.BLOCKED);
        assertThat(lake.rows(BOTH)).containsExactly("0|0");
        assertThat(lake.rows("SELECT id FROM quarantine.child_v1")).containsExactly("x");
        assertThat(run("repeat").promote(delivery, false).verdicts()).isEqualTo(verdicts);

        run("retry", "maxRejectedPercent").promote(delivery, true);

        assertThat(recorded(delivery)).containsExactly(Status.PUBLISHED, Status.PUBLISHED);
        assertThat(lake.rows(BOTH)).containsExactly("2|2");
        assertEqualsARebuild();
    }

    @Test
    void aNewBatchInTheOffendersPlaceTakesTheOthersInWithIt() {
        family(false);
        Delivery blocked = delivery(PARENTS, BAD_CHILDREN);
        run("first").promote(blocked, false);

        run("mended")
                .promote(new Delivery("d", List.of(blocked.members().get(0), member("child", CHILDREN, 1L))), false);

        assertThat(lake.rows(BOTH)).containsExactly("2|2");
        assertThat(recorded(blocked)).containsExactly(Status.PUBLISHED, Status.VOID);
        assertThat(lake.rows("FROM quarantine.child_v1")).isEmpty();
    }

    /** In a cycle one table commits twice, and its last commit gives no verdict of its own. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aCrashAtTheReleaseLeavesAllOrNothingAndLosesNoVerdict(boolean committed) {
        family(true);
        Delivery delivery = delivery("id,other\n10,1\n20,2\n", CHILDREN);
        lake.catalog.atNextRelease(commit -> {
            if (committed) {
                commit.run();
            }
            throw new IllegalStateException("killed");
        });

        assertThatThrownBy(() -> run("killed").promote(delivery, false)).hasMessageContaining("killed");

        assertThat(lake.rows(BOTH)).containsExactly(committed ? "2|2" : "0|0");
        assertThat(recorded(delivery)).isEmpty();
        assertThat(run("next").promote(delivery, false).verdicts())
                .extracting(Verdict::runId)
                .containsOnly(committed ? "killed" : "next");
        assertThat(recorded(delivery)).containsExactly(Status.PUBLISHED, Status.PUBLISHED);
        assertThat(lake.rows(BOTH)).containsExactly("2|2");
        assertEqualsARebuild();
    }

    @Test
    void aRevertOfOneBatchTakesOutAllAndTheirLaterChildrenWaitAgain() {
        family(false);
        run("first").promote(delivery("id,other\n5,\n", "id,other\n9,5\n"), false);
        Delivery second = delivery(PARENTS, CHILDREN);
        run("second").promote(second, false);
        lake.dataset("child").load("id,other\n3,10\n");
        List<String> seen = new ArrayList<>();
        lake.catalog.atNextRelease(commit -> {
            seen.addAll(lake.rows(BOTH));
            commit.run();
        });

        run("revert").revert(second, "child", idOf(second, "child"));

        assertThat(seen).containsExactly("3|4");
        assertThat(lake.rows(BOTH)).containsExactly("1|1");
        assertThat(lake.rows("SELECT id FROM quarantine.child_v1")).containsExactly("3");
        assertThat(run("retry").promote(second, true).verdicts())
                .extracting(Verdict::status)
                .containsOnly(Status.REVERTED);
        assertEqualsARebuild();
    }

    @Test
    void aRevertThatOneTablesRuleStopsTakesOutNothing() {
        family(false);
        lake.contract(
                "1.0.1",
                List.of(),
                ID + ", quality: [{type: sql, query: 'SELECT count(*) FROM {object}', mustBeGreaterThan: 0}]",
                "name: other, logicalType: integer, relationships: [{to: parent.id}]");
        Delivery delivery = delivery(PARENTS, CHILDREN);
        run("first").promote(delivery, false);

        Deliveries.Result result = run("revert").revert(delivery, "parent", idOf(delivery, "parent"));

        assertThat(result.rebuilt()).singleElement().matches(Rebuilt::blocked);
        assertThat(lake.rows(BOTH)).containsExactly("2|2");
        assertThat(recorded(delivery)).containsExactly(Status.PUBLISHED, Status.PUBLISHED);
    }

    @Test
    void givingUpABlockedReplacementLeavesThePublishedDelivery() {
        family(false);
        Delivery published = delivery(PARENTS, CHILDREN);
        run("first").promote(published, false);
        Delivery amended = new Delivery("d", List.of(published.members().get(0), member("child", BAD_CHILDREN, 1L)));
        run("replace").promote(amended, false);

        assertThat(run("revert")
                        .revert(amended, "child", idOf(amended, "child"))
                        .verdicts())
                .extracting(Verdict::status)
                .containsExactly(Status.VOID);
        assertThat(lake.rows(BOTH)).containsExactly("2|2");
    }

    @Test
    void aBatchThatJoinsARevertedDeliveryStaysOut() {
        family(false);
        Delivery delivery = delivery(PARENTS, CHILDREN);
        run("first").promote(delivery, false);
        run("revert").revert(delivery, "parent", idOf(delivery, "parent"));

        Delivery amended = new Delivery(
                "d",
                List.of(
                        member("parent", PARENTS, idOf(delivery, "parent")),
                        delivery.members().get(1)));

        assertThat(run("replace").promote(amended, false).verdicts().get(0).blockedBecause())
                .contains("--again");
        assertThat(lake.rows(BOTH)).containsExactly("0|0");
    }

    /** The parent is judged first, and its rule is about the child. */
    private void familyOfEqualNumbers() {
        family(false);
        lake.load("id,other\n");
        lake.dataset("parent")
                .contract(
                        "1.0.1",
                        List.of(),
                        ID
                                + ", quality: [{name: equal, type: sql, mustBe: 0, query: 'SELECT (SELECT count(*) FROM {object}) - (SELECT count(*) FROM silver.child_v1)'}]",
                        "name: other, logicalType: integer");
    }

    @Test
    void aRuleSeesTheWholeDeliveryAsItComesAndAsItGoes() {
        familyOfEqualNumbers();
        Delivery delivery = delivery(PARENTS, CHILDREN);

        assertThat(run("first").promote(delivery, false).verdicts().get(0).checks())
                .extracting(Check::name, Check::status)
                .containsExactly(tuple("equal", Check.Status.PASSED));
        assertThat(lake.rows(BOTH)).containsExactly("2|2");
        assertThat(run("uneven")
                        .promote(delivery("id,other\n10,\n", "id,other\n3,10\n"), false)
                        .verdicts()
                        .get(0)
                        .blockedBecause())
                .contains("equal: -1");

        assertThat(run("revert")
                        .revert(delivery, "parent", idOf(delivery, "parent"))
                        .rebuilt())
                .noneMatch(Rebuilt::blocked);
        assertThat(lake.rows(BOTH)).containsExactly("0|0");
    }

    @Test
    void aRuleDoesNotFailBecauseTheBatchThatItReadsIsBlocked() {
        familyOfEqualNumbers();

        assertThat(run("first").promote(delivery(PARENTS, BAD_CHILDREN), false).verdicts())
                .extracting(Verdict::heldBack)
                .containsExactly(true, false);
        assertThat(lake.rows(BOTH)).containsExactly("0|0");
    }
}
