package dev.assay.models;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.assay.api.batches.ModelOutcome;
import dev.assay.api.batches.ModelOutcome.Status;
import dev.assay.api.registry.Model;
import dev.assay.api.registry.ModelOverlay;
import dev.assay.api.runs.BuildOrder;
import dev.assay.api.runs.BuildPlan;
import dev.assay.api.runs.ReleaseOrder;
import dev.assay.api.runs.RollbackRequest;
import dev.assay.api.runs.Selection;
import dev.assay.core.Cancellation;
import dev.assay.core.TableName;
import dev.assay.silver.TestLake;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Executor;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ModelHistoryTest {
    private static final TableName M = TableName.parse("gold.m");
    private static final TableName H = TableName.parse("gold.m_history");
    private static final Model HISTORY = new Model(H, "m.sql", ModelHistory.sqlOf(M), List.of(new Model.Input(M, M)))
            .under(new ModelOverlay(ModelOverlay.Settings.NONE, false, List.of(), M));

    /** Each time as the number of its build. */
    private static final String VERSIONS = """
            WITH times AS (SELECT list(DISTINCT t ORDER BY t) AS ts
                FROM (SELECT unnest([_valid_from, _valid_to]) AS t FROM gold.m_history) WHERE t IS NOT NULL)
            SELECT concat_ws(' ', %s, list_position(ts, _valid_from) || '-' || coalesce(list_position(ts, _valid_to)::VARCHAR, ''))
            FROM gold.m_history, times ORDER BY 1
            """;

    private TestLake lake;

    @BeforeEach
    void begin(@TempDir Path folder) {
        lake = new TestLake(folder);
    }

    @Test
    void aChangeEndsAVersionAndOpensAnotherAndNothingElseDoes() {
        publish("FROM (VALUES (1, 'a', 1), (2, NULL, 1), (3, 'c', 1), (4, 'd', 1)) t(id, v, _batch_id)");
        publish("FROM (VALUES (1, 'a', 2), (2, NULL, 2), (3, NULL, 2), (5, 'e', 2)) t(id, v, _batch_id)");
        publish("FROM (VALUES (1, 'a', 3), (2, 'b', 3), (3, NULL, 3), (4, 'd', 3), (5, 'e', 3)) t(id, v, _batch_id)");

        assertThat(versions("id, v"))
                .containsExactly("1 a 1-", "2 1-3", "2 b 3-", "3 2-", "3 c 1-2", "4 d 1-2", "4 d 3-", "5 e 2-");
    }

    @Test
    void neitherARepeatNorARebuildChangesIt() {
        publish("SELECT 1 AS id, {a: [1, NULL], m: MAP {'k': 'nan'::DOUBLE}} AS v");
        publish("SELECT 1 AS id, {a: [2, NULL], m: MAP {'k': 'nan'::DOUBLE}} AS v");
        List<String> before = lake.rows("FROM gold.m_history ORDER BY _valid_from");

        assertThat(lake.build(HISTORY).status()).isEqualTo(Status.CURRENT);
        ModelOutcome rebuilt = new ModelTables(lake.lake, lake.engine)
                .build(BuildOrder.afresh(H, null), () -> HISTORY, new Cancellation());

        assertThat(rebuilt.status()).isEqualTo(Status.BUILT);
        assertThat(lake.rows("FROM gold.m_history ORDER BY _valid_from"))
                .hasSize(2)
                .isEqualTo(before);
    }

    @Test
    void columnsComeGoAndWidenWithNoValueLost() {
        publish("SELECT 1 AS id, 'x' AS old, 7 AS n");
        publish("SELECT 1::BIGINT AS id, 'y' AS \"new one\", 7.25 AS n");

        assertThat(versions("id, old, \"new one\", n")).containsExactly("1 x 7.00 1-2", "1 y 7.25 2-");
    }

    @Test
    void aModelIsNotPublishedIfItsHistoryCannotRecordIt() {
        release("SELECT 1 AS id, 0.1 AS v");

        List<ModelOutcome> outcomes =
                release("SELECT 1 AS id, 0.2::DOUBLE AS v").models();

        assertThat(outcomes).map(ModelOutcome::status).containsExactly(Status.SKIPPED, Status.FAILED);
        assertThat(outcomes.get(1).reason()).contains("CAST it to DECIMAL(2,1)");
        assertThat(lake.rows("FROM gold.m")).containsExactly("1|0.1");
        assertThat(release("SELECT 1 AS id, 0.3 AS v").release().orElseThrow().tables())
                .containsExactly(M, H);
        assertThat(versions("v")).containsExactly("0.1 1-2", "0.3 2-");
    }

    @Test
    void itRecordsItsModelsRollbackAndHasNoneOfItsOwn() {
        publish("SELECT 1 AS id, 'a' AS v");
        publish("SELECT 1 AS id, 'b' AS v");
        Rollbacks rollbacks = new Rollbacks(lake.lake, lake.engine);

        rollbacks.rollBack(new RollbackRequest(M, 1, "wrong", null), "run", new Cancellation());
        lake.build(HISTORY);

        assertThat(versions("v")).containsExactly("a 1-2", "a 3-", "b 2-3");
        assertThatThrownBy(
                        () -> rollbacks.rollBack(new RollbackRequest(H, 1, "wrong", null), "run", new Cancellation()))
                .hasMessageContaining("Roll back its model");
    }

    @Test
    void noOtherModelTakesItsTable() {
        publish("SELECT 1 AS id");

        assertThat(lake.build("gold.m_history", "SELECT 2 AS id").reason()).contains("a history that was switched off");
        assertThat(versions("id")).containsExactly("1 1-");
    }

    private void publish(String sql) {
        assertThat(release(sql).models()).map(ModelOutcome::reason).containsExactly(null, null);
    }

    private List<String> versions(String columns) {
        return lake.rows(VERSIONS.formatted(columns));
    }

    private ModelReleases.Result release(String sql) {
        BuildPlan plan = new BuildPlan(List.of(
                new BuildPlan.Step(
                        M, BuildPlan.Reason.NAMED, List.of(), null, new Model(M, "m.sql", sql, List.of()), null),
                new BuildPlan.Step(H, BuildPlan.Reason.FOLLOWS, List.of(M), null, HISTORY, null)));
        return new ModelReleases(lake.lake, lake.engine, new ExpectedPlans())
                .release(ReleaseOrder.of(Selection.of(List.of(), List.of(M)), null), new Job(plan));
    }

    private record Job(BuildPlan fixed) implements ModelReleases.Job {
        @Override
        public String runId() {
            return "run";
        }

        @Override
        public Cancellation cancellation() {
            return new Cancellation();
        }

        @Override
        public Executor workers() {
            return Runnable::run;
        }

        @Override
        public BuildPlan plan(List<TableName> moved) {
            return fixed;
        }
    }
}
