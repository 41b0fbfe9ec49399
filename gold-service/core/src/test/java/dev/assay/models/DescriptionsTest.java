package dev.assay.models;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.api.registry.Model;
import dev.assay.api.runs.RollbackRequest;
import dev.assay.core.Cancellation;
import dev.assay.core.TableName;
import dev.assay.silver.Order;
import dev.assay.silver.TestLake;
import dev.assay.tables.Descriptions;
import dev.assay.tables.SealedColumns;
import dev.assay.tables.TableTransaction;
import dev.assay.tables.TableVersion;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A contract's words in the tables of datasets and of models. */
class DescriptionsTest {
    private static final TableName T = TableName.parse("silver.t_v1");
    private static final TableName M = TableName.parse("gold.m");
    private static final String ID = "name: id, logicalType: integer, primaryKey: true";

    private TestLake lake;

    @BeforeEach
    void begin(@TempDir Path folder) {
        lake = new TestLake(folder).dataset("t");
    }

    @Test
    void aDatasetsWordsChangeAndGoWithNoRebuildAndItsModelsStayIncremental() {
        Model model = lake.model("gold.m", "SELECT id FROM silver.t_v1", "materialized: incremental", "id: long");
        lake.contract("1.0.0", List.of(), ID + ", description: First").load("id\n1\n");
        lake.build(model);
        TableVersion before = lake.lake.get(T);
        assertThat(before.schema().findField("id").doc()).isEqualTo("First");

        lake.contract("1.0.1", List.of(), ID + ", description: Second");
        assertThat(lake.silver().conform(lake.major, Order.plain("reword"))).isEmpty();

        assertThat(lake.lake.get(T).schema().findField("id").doc()).isEqualTo("Second");
        assertThat(lake.lake.get(T).snapshotId()).isEqualTo(before.snapshotId());
        lake.contract("1.0.2", List.of(), ID).load("id\n2\n");
        assertThat(Descriptions.of(lake.lake.get(T))).isEqualTo(Descriptions.NONE);
        assertThat(lake.build(model).recomputed().whole()).isFalse();
    }

    @Test
    void aTableFromBeforeDescriptionsGetsThemAtTheNextApply() {
        lake.contract("1.0.0", List.of(), ID + ", description: Sealed by Assay").load("id\n1\n");
        try (TableTransaction transaction = lake.lake.begin(T)) {
            transaction.describe(Descriptions.NONE);
            transaction.publishShape();
        }

        lake.silver().conform(lake.major, Order.plain("apply"));

        assertThat(lake.lake.get(T).schema().findField("id").doc()).startsWith("Sealed by Assay");
        assertThat(SealedColumns.any(lake.lake.get(T).schema())).isFalse();
    }

    @Test
    void aModelsWordsOutlastARollbackAndGoWithItsContracts() {
        lake.build(described("description: Totals, properties: [{name: n, description: How many}]"));
        new Rollbacks(lake.lake, lake.engine)
                .rollBack(new RollbackRequest(M, 1, "test", null), "run", new Cancellation());

        assertThat(lake.lake.get(M).property("comment")).contains("Totals");
        assertThat(lake.lake.get(M).schema().findField("N").doc()).isEqualTo("How many");

        new Rollbacks(lake.lake, lake.engine).release(M, Instant.MAX, new Cancellation());
        lake.build(described("properties: [{name: n}]"));
        assertThat(Descriptions.of(lake.lake.get(M))).isEqualTo(Descriptions.NONE);
    }

    private static Model described(String declared) {
        String contract =
                "{apiVersion: v3.1.0, kind: DataContract, id: m, version: 1.0.0, status: active, schema: [{name: m, %s}]}"
                        .formatted(declared);
        return new Model(
                M,
                "gold/m.sql",
                "SELECT 1 AS N",
                List.of(),
                List.of(),
                new Model.OwnContract("m", "1.0.0", "gold/m.yaml", contract, List.of()));
    }
}
