package dev.assay.models;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.api.batches.ModelOutcome.Status;
import dev.assay.api.registry.Model;
import dev.assay.silver.Order;
import dev.assay.silver.TestLake;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RepairedInputsTest {
    private static final String ID = "name: id, logicalType: integer, primaryKey: true";
    private static final String AMOUNT = "name: amount, logicalType: integer";
    private static final String GROWTH = """
            dataContractSpecification: 1.1.0
            id: model
            info: {title: model, version: 1.0.0}
            models:
              m:
                fields: {total: {type: long}}
                quality:
                  - {name: grows, type: sql, mustBeBetween: [1, 100],
                     query: 'SELECT (SELECT total FROM {object}) - (SELECT total FROM {previous})'}
            """;

    private TestLake lake;
    private Model model;

    @BeforeEach
    void publishTwoVersions(@TempDir Path folder) {
        lake = new TestLake(folder).lenient(ID, AMOUNT);
        Model plain = lake.model("gold.m", "SELECT sum(amount)::BIGINT AS total FROM silver.t_v1", "", "total: long");
        model = new Model(
                plain.table(),
                plain.file(),
                plain.sql(),
                plain.inputs(),
                List.of(),
                new Model.OwnContract("model", "1.0.0", "model.yaml", GROWTH, List.of()));
        assertThat(load("1,10")).isEqualTo(Status.BUILT);
        assertThat(load("2,50")).isEqualTo(Status.BUILT);
    }

    private Status load(String row) {
        lake.load("id,amount\n" + row + "\n");
        return lake.build(model).status();
    }

    private Status revert(long batchId) {
        lake.silver().revert(lake.major, batchId, Order.plain("revert"));
        return lake.build(model).status();
    }

    @Test
    void aModelFollowsARevertAndThenTheNextGoodBatch() {
        assertThat(revert(2)).isEqualTo(Status.BUILT);
        assertThat(load("3,5")).isEqualTo(Status.BUILT);
        assertThat(lake.rows("FROM gold.m")).containsExactly("15");
    }

    @Test
    void aModelFollowsAPatchThatChangesNoneOfItsValues() {
        lake.contract("1.0.1", List.of(), ID, AMOUNT, "name: note, logicalType: string");
        lake.silver().conform(lake.major, Order.plain("apply"));

        assertThat(lake.build(model).status()).isEqualTo(Status.BUILT);
    }

    @Test
    void noRepairLetsABatchThroughThatTheRuleHasStopped() {
        assertThat(load("3,5000")).isEqualTo(Status.BLOCKED);

        assertThat(revert(1)).isEqualTo(Status.BLOCKED);
        assertThat(lake.rows("FROM gold.m")).containsExactly("60");

        assertThat(revert(3)).isEqualTo(Status.BUILT);
        assertThat(lake.rows("FROM gold.m")).containsExactly("50");
    }
}
