package dev.assay.silver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.assay.api.batches.BronzeBatch;
import dev.assay.api.batches.Preview;
import dev.assay.api.batches.Rebuilt;
import dev.assay.api.batches.Verdict;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EvolutionTest {
    private static final List<String> BUDGET = List.of("maxRejectedPercent: 50");
    private static final String ID = "name: id, logicalType: integer, primaryKey: true";
    private static final String STATE = "name: state, logicalType: string, logicalTypeOptions: {enum: [new, due]}";
    private static final String AMOUNT = "name: amount, logicalType: integer";

    @TempDir
    Path folder;

    private TestLake lake;
    private BronzeBatch first;

    @BeforeEach
    void loadOneBatchThatPassesAndOneThatIsBlocked() {
        lake = new TestLake(folder).contract("1.0.0", BUDGET, ID, STATE, AMOUNT);
        first = lake.land("id,state,amount,note\n1,new,5,a\n2,due,6,b\n3,paid,7,c\n");
        lake.promote(first);
        assertThat(lake.load("id,state,amount\n4,paid,8\n").blocked()).isTrue();
    }

    private Optional<Rebuilt> conform() {
        return lake.silver().conform(lake.major, Order.plain("apply"));
    }

    @Test
    void aNewColumnIsFilledFromBronzeAndAWiderTypeKeepsItsValues() {
        int idField =
                lake.lake.get(lake.major.silver()).schema().findField("id").fieldId();
        lake.contract(
                "1.1.0",
                BUDGET,
                ID,
                STATE,
                "name: amount, logicalType: number, physicalType: 'DECIMAL(22,2)'",
                "name: note, logicalType: string",
                "name: unit, logicalType: string, required: true, customProperties: [{property: default, value: EUR}]");
        assertThat(conform()).isPresent();
        assertThat(lake.rows("FROM silver.t_v1 ORDER BY id"))
                .containsExactly("1|new|5.00|a|EUR|1|1", "2|due|6.00|b|EUR|1|2");
        assertThat(lake.lake.get(lake.major.silver()).schema().findField("id").fieldId())
                .isEqualTo(idField);
    }

    @Test
    void aLooseningAdmitsTheRejectsOfAcceptedBatchesOnly() {
        lake.contract("1.1.0", BUDGET, ID, STATE.replace("due", "due, paid"), AMOUNT);
        assertThat(conform().orElseThrow().rows()).isEqualTo(3);
        assertThat(lake.rows("SELECT id FROM silver.t_v1 ORDER BY id")).containsExactly("1", "2", "3");
        assertThat(lake.rows("SELECT id, state, _batch_id FROM quarantine.t_v1"))
                .containsExactly("4|paid|2");
    }

    @Test
    void aVersionWithTheSameRulesRewritesNothing() {
        Optional<Long> snapshot = lake.lake.get(lake.major.silver()).snapshotId();
        lake.contract("1.0.1", List.of("maxRejectedPercent: 60"), ID + ", description: The number.", STATE, AMOUNT);
        assertThat(conform()).isEmpty();
        assertThat(lake.lake.get(lake.major.silver()).snapshotId()).isEqualTo(snapshot);
    }

    @Test
    void aNewMajorIsBuiltBesideTheOldThroughItsMappings() {
        lake.contract("2.0.0", List.of("maxRejectedPercent: 70"), ID, """
                name: status, logicalType: string, logicalTypeOptions: {enum: [pending]}, customProperties: \
                [{property: sourceName, value: state}, {property: sourceValues, value: {due: pending}}]""");
        Preview preview = lake.silver().preview(lake.major, List.of(), null, Order.plain("plan"));
        assertThat(List.of(preview.rows(), preview.rejected())).containsExactly(2L, 1L);

        assertThat(lake.promote(first).status()).isEqualTo(Verdict.Status.INHERITED);
        assertThat(lake.rows("FROM silver.t_v2")).containsExactly("2|pending|1|2");
        assertThat(lake.rows("SELECT id FROM quarantine.t_v2 ORDER BY id")).containsExactly("1", "3");
        assertThat(lake.rows("SELECT state FROM silver.t_v1 ORDER BY id")).containsExactly("new", "due");
    }

    @Test
    void aCorrectedDraftOfANewMajorTakesTheBatchesThatOnlyItHadBlocked() {
        BronzeBatch batch = lake.land("id,state\n5,new\n");
        LiveMajor live = lake.major;
        lake.contract("2.0.0", BUDGET, ID, "name: stat, logicalType: string, required: true");
        assertThat(lake.promote(batch).blocked()).isTrue();
        lake.silver().promote(live, batch, Order.plain("run"));
        lake.contract("2.0.0", BUDGET, ID, "name: state, logicalType: string, required: true");
        conform();
        assertThat(lake.rows("SELECT id FROM silver.t_v2 ORDER BY id")).containsExactly("1", "2", "3", "5");
    }

    @Test
    void makingEmptyTextNullRewritesTheRows() {
        lake.contract("1.0.1", BUDGET, ID, "name: note, logicalType: string");
        lake.load("id,note\n1,\"\"\n");
        lake.contract("1.1.0", List.of("nullValues: ['']"), ID, "name: note, logicalType: string");
        conform();
        assertThat(lake.rows("SELECT note FROM silver.t_v1 WHERE id = 1")).containsExactly("NULL");
    }

    @Test
    void aRunThatStillHoldsTheOldVersionCannotTakeTheTableBack() {
        LiveMajor old = lake.major;
        lake.contract("1.0.1", BUDGET, ID, STATE, AMOUNT, "name: note, logicalType: string");
        conform();
        BronzeBatch batch = lake.land("id,state\n5,new\n");
        assertThatThrownBy(() -> lake.silver().promote(old, batch, Order.plain("run")))
                .hasMessageContaining("changed while this run waited");
    }
}
