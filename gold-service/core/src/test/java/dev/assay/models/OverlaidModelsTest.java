package dev.assay.models;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.api.batches.ModelOutcome;
import dev.assay.api.batches.ModelOutcome.Status;
import dev.assay.api.checks.Acceptance;
import dev.assay.api.registry.Model;
import dev.assay.api.registry.ModelOverlay;
import dev.assay.api.runs.BuildOrder;
import dev.assay.core.Cancellation;
import dev.assay.core.TableName;
import dev.assay.silver.TestLake;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Views beyond silver, and foreign keys between models. The datasets t and u have the columns a and b. */
class OverlaidModelsTest {
    private static final TableName T = TableName.parse("silver.t_v1");
    private static final TableName PARENT = TableName.parse("gold.parent");
    private static final TableName CHILD = TableName.parse("gold.child");
    private static final ModelOverlay VIEW =
            new ModelOverlay(new ModelOverlay.Settings("view", null, null, null, null), false, List.of(), null);

    private TestLake lake;

    @BeforeEach
    void twoDatasets(@TempDir Path folder) {
        lake = new TestLake(folder);
        for (String dataset : List.of("t", "u")) {
            lake.dataset(dataset).lenient("name: a, logicalType: integer", "name: b, logicalType: integer");
        }
        lake.dataset("t").load("a,b\n1,1\n2,\n,3\n");
        lake.dataset("u").load("a,b\n1,1\n2,2\n");
    }

    @Test
    void aTableBecomesAViewAndATableAgain() {
        Model model = new Model(CHILD, "m.sql", "FROM silver.t_v1", List.of(new Model.Input(T, T)));
        lake.build(model);

        assertThat(lake.build(model.under(VIEW)).status()).isEqualTo(Status.CURRENT);
        assertThat(lake.lake.find(CHILD)).isEmpty();
        assertThat(lake.build(model).rows()).isEqualTo(3);
    }

    @Test
    void platinumReachesSilverThroughAViewInGoldAndNoOtherWay() {
        TableName top = TableName.parse("platinum.top");
        List<Model.Input> inputs = List.of(new Model.Input(T, T));
        List<Model.View> views = List.of(new Model.View(PARENT, "FROM silver.t_v1", List.of(T)));

        assertThat(lake.build(new Model(top, "m.sql", "FROM gold.parent", inputs, views, null))
                        .rows())
                .isEqualTo(3);
        assertThat(lake.build(new Model(top, "m.sql", "FROM silver.t_v1", inputs))
                        .reason())
                .contains("may not read");
    }

    @Test
    void aParentThatLosesARowBlocksItsChildUntilThatIsAccepted() {
        Model child = child("properties: [{name: a, relationships: [{to: parent.id}]}]");
        lake.build("gold.parent", "SELECT a AS id FROM silver.u_v1");
        assertThat(lake.build(child).status()).isEqualTo(Status.BUILT);
        assertThat(lake.build(child).status()).isEqualTo(Status.CURRENT);

        lake.build("gold.parent", "SELECT nullif(a, 2) AS id FROM silver.u_v1");

        ModelOutcome blocked = lake.build(child);
        assertThat(blocked.status()).isEqualTo(Status.BLOCKED);
        assertThat(blocked.reason()).isEqualTo("a.foreignKey: 1, expected 0");
        BuildOrder accepting = BuildOrder.of(CHILD, new Acceptance(List.of("a.foreignKey"), "known"));
        assertThat(new ModelTables(lake.lake, lake.engine)
                        .build(accepting, () -> child, new Cancellation())
                        .status())
                .isEqualTo(Status.BUILT);
    }

    @Test
    void anyRuleRunsAgainWhenATableChangesThatOnlyItReads() {
        Model child = child("quality: [{name: few, query: SELECT count(*) FROM gold.parent, mustBe: 2}]")
                .under(ModelOverlay.NONE);
        lake.build("gold.parent", "SELECT a FROM silver.u_v1");
        assertThat(lake.build(child).status()).isEqualTo(Status.BUILT);

        lake.build("gold.parent", "SELECT a FROM silver.t_v1");

        assertThat(lake.build(child).reason()).isEqualTo("few: 3, expected 2");
    }

    @Test
    void aKeyOfSeveralColumnsNeedsThemAllInOneRow() {
        Model child =
                child("properties: [{name: a}, {name: b}], relationships: [{from: [a, b], to: [parent.a, parent.b]}]");
        lake.build("gold.parent", "SELECT a, b FROM silver.u_v1");
        assertThat(lake.build(child).status()).isEqualTo(Status.BUILT);

        lake.dataset("t").load("a,b\n1,2\n");

        assertThat(lake.build(child).reason()).isEqualTo("a-b.foreignKey: 1, expected 0");
    }

    private static Model child(String declared) {
        String contract =
                "{apiVersion: v3.1.0, kind: DataContract, id: c, version: 1.0.0, status: active, schema: [{name: child, %s}]}"
                        .formatted(declared);
        return new Model(
                        CHILD,
                        "gold/child.sql",
                        "SELECT a, b FROM silver.t_v1",
                        List.of(new Model.Input(T, T)),
                        List.of(),
                        new Model.OwnContract(
                                "c", "1.0.0", "gold/child.yaml", contract, List.of(new Model.Input(PARENT, PARENT))))
                .under(new ModelOverlay(
                        ModelOverlay.Settings.NONE, false, List.of(new ModelOverlay.Parent("parent", PARENT)), null));
    }
}
