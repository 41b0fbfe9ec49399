package dev.assay.silver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.assay.api.batches.BronzeBatch;
import dev.assay.api.batches.Verdict;
import dev.assay.api.checks.Acceptance;
import dev.assay.api.checks.Check;
import dev.assay.core.Cancellation;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RepairTest {
    private static final String ID = "name: id, logicalType: integer, primaryKey: true";
    private static final String EMAIL = "name: email, logicalType: string, unique: true";
    private static final String IDS = "SELECT id FROM silver.t_v1 ORDER BY id";

    @TempDir
    Path folder;

    private static Order accepting(String check) {
        return new Order("retry", new Acceptance(List.of(check), "known"), new Cancellation());
    }

    @Test
    void aRuleAboutTheTableBlocksTheBatchThatWouldBreakItUntilThatIsAccepted() {
        TestLake lake = new TestLake(folder).lenient(ID, EMAIL);
        lake.load("id,email\n1,a\n");
        BronzeBatch twin = lake.land("id,email\n2,a\nx,b\n");
        assertThat(lake.promote(twin).blockedBecause()).contains("email.unique");
        assertThat(lake.rows(IDS)).containsExactly("1");
        assertThat(lake.silver().retry(lake.major, twin, accepting("another")).blocked())
                .isTrue();

        Verdict verdict = lake.silver()
                .retry(
                        lake.major,
                        twin,
                        new Order("again", accepting("email.unique").accept(), new Cancellation()));
        assertThat(verdict.checks()).extracting(Check::acceptedBecause).containsExactly("known");
        assertThat(lake.rows(IDS)).containsExactly("1", "2");
        assertThat(lake.rows("SELECT id FROM quarantine.t_v1")).containsExactly("x");
    }

    @Test
    void aRetryJudgesTheBatchUnderTheMendedContractBeneathLaterBatches() {
        TestLake lake = new TestLake(folder)
                .contract("1.0.0", List.of(), ID, "name: n, logicalType: integer, logicalTypeOptions: {maximum: 5}");
        BronzeBatch blocked = lake.land("id,n\n1,9\n2,9\n");
        lake.promote(blocked);
        lake.load("id,n\n1,3\n");
        assertThat(lake.silver()
                        .replay(lake.major, Order.plain("replay"))
                        .orElseThrow()
                        .admitted())
                .isZero();
        lake.contract("1.1.0", List.of(), ID, "name: n, logicalType: integer");
        assertThat(lake.silver()
                        .retry(lake.major, blocked, Order.plain("retry"))
                        .blocked())
                .isFalse();
        assertThat(lake.rows("SELECT id, n FROM silver.t_v1 ORDER BY id")).containsExactly("1|3", "2|9");
        assertThat(lake.rows("FROM quarantine.t_v1")).isEmpty();
    }

    @Test
    void aRevertedBatchLeavesSilverAndQuarantineForGoodAndStaysInBronze() {
        TestLake lake = new TestLake(folder).lenient(ID);
        lake.load("id\n1\n");
        BronzeBatch bad = lake.land("id\n2\nx\n");
        lake.promote(bad);
        lake.silver().revert(lake.major, 2, Order.plain("revert"));
        assertThat(lake.promote(bad).status()).isEqualTo(Verdict.Status.REVERTED);
        assertThat(lake.rows(IDS)).containsExactly("1");
        assertThat(lake.rows("FROM quarantine.t_v1")).isEmpty();
        assertThat(lake.rows("FROM bronze.t")).hasSize(3);

        lake.silver().revert(lake.major, 1, Order.plain("revert"));
        assertThat(lake.rows(IDS)).isEmpty();
    }

    @Test
    void aNewRuleThatTheStoredRowsFailLeavesTheTableAsItWas() {
        TestLake lake = new TestLake(folder).lenient(ID);
        lake.load("id,email\n1,a\n2,a\n");
        lake.contract("1.1.0", List.of(), ID, EMAIL);
        assertThat(lake.silver()
                        .conform(lake.major, Order.plain("apply"))
                        .orElseThrow()
                        .blocked())
                .isTrue();
        assertThat(lake.rows("FROM silver.t_v1 ORDER BY id")).containsExactly("1|1|1", "2|1|2");
        assertThat(lake.load("id,email\n3,c\n").contractVersion()).isEqualTo("1.0.0");
        assertThat(lake.silver()
                        .conform(lake.major, accepting("email.unique"))
                        .orElseThrow()
                        .blocked())
                .isFalse();
    }

    @ParameterizedTest
    @CsvSource({
        "silver.t_v1,true",
        "silver.t_history_v1,false",
        "silver.t_history_v1,true",
        "silver.t_v1_deletes,false",
        "quarantine.t_v1,false"
    })
    void theNextBatchRollsEveryTableForwardFromSilversCommit(String table, boolean afterCommit) {
        TestLake lake = new TestLake(folder)
                .contract(
                        "1.0.0",
                        List.of("maxRejectedPercent: 50", "history: true", "sequenceBy: seq", "deleteWhen: gone"),
                        ID,
                        "name: seq, logicalType: integer",
                        "name: gone, logicalType: boolean");
        lake.load("id,seq,gone\n1,1,false\n");
        lake.catalog.atNextCommit(table, commit -> {
            if (afterCommit) {
                commit.run();
            }
            throw new IllegalStateException("crash");
        });
        assertThatThrownBy(() -> lake.load("id,seq,gone\n1,5,true\nx,1,false\n"))
                .hasMessage("crash");
        lake.load("id,seq,gone\n1,3,false\n");
        assertThat(lake.catalog.faultsFired()).isOne();
        assertThat(lake.rows(IDS)).isEmpty();
        assertThat(lake.rows("SELECT _valid_from, _valid_to FROM silver.t_history_v1 ORDER BY 1"))
                .containsExactly("1|3", "3|5");
        assertThat(lake.rows("SELECT id FROM quarantine.t_v1")).containsExactly("x");
        assertThat(lake.ledger.find("t", 1, 2).orElseThrow().rows().deleted()).isOne();
    }
}
