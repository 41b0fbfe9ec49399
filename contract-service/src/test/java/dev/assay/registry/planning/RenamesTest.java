package dev.assay.registry.planning;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.assay.api.registry.Plan;
import dev.assay.api.registry.TableEntry;
import dev.assay.core.Finding;
import dev.assay.core.TableName;
import dev.assay.notifications.Recipient;
import dev.assay.registry.lifecycle.Removals;
import dev.assay.registry.state.Families;
import dev.assay.registry.state.Major;
import dev.assay.registry.state.Registry;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a plan makes of renamedFrom. */
class RenamesTest {
    private static final String COUNT = "SELECT count(*) AS n FROM silver.orders";
    private static final String ID = "properties: [{name: id, logicalType: integer, primaryKey: true}]";
    private static final String PROMISE = "slaProperties: [{property: retention, value: 3, unit: y, element: %s}]\n";

    private TestRegistry project;

    @BeforeEach
    void open(@TempDir Path scratch) {
        project = new TestRegistry(scratch);
    }

    private static String contract(String id, String version, String name, String from, String rest) {
        return "apiVersion: v3.1.0\nid: %s\nversion: %s\nstatus: active\nschema: [{name: %s, %s %s}]\n"
                .formatted(
                        id,
                        version,
                        name,
                        from.isEmpty() ? "" : "customProperties: {renamedFrom: " + from + "},",
                        rest);
    }

    private static String shop(String version, String name, String from) {
        return contract("shop", version, name, from, ID) + PROMISE.formatted(name);
    }

    private static String items(String parent) {
        return contract(
                "items",
                "1.0.0",
                "items",
                "",
                "properties: [{name: id, logicalType: integer, relationships: [{to: " + parent + ".id}]}]");
    }

    private static String model(String name, String from) {
        return contract(name, "1.0.0", name, from, "description: x");
    }

    private Planner.Planned apply(String... files) {
        Planner.Planned planned = project.applyAs("ann", files);
        assertThat(planned.plan().findings()).noneMatch(Finding::refuses);
        return planned;
    }

    private String refusal(String... files) {
        Plan plan = project.applyAs("ann", files).plan();
        assertThat(plan.refused()).isTrue();
        return plan.findings().toString();
    }

    private void finish() {
        project.change(edit -> edit.registry().renames().unfinished().forEach(edit::finish));
    }

    private static TableName table(String name) {
        return TableName.parse(name);
    }

    @Test
    void aModelTakesItsConsumersAndItsSqlAlong() {
        apply("gold/a.sql", "SELECT 1 AS n", "assay.yaml", "consumers: [{name: finance, reads: [gold.a]}]");

        Planner.Planned planned = apply("gold/b.sql", "SELECT 2 AS n", "gold/b.yaml", model("b", "a"));

        assertThat(planned.renames()).isEqualTo(Map.of(table("gold.b"), table("gold.a")));
        assertThat(planned.plan().models().get(0).diff()).contains("-SELECT 1 AS n");
        assertThat(project.registry.consumers().get(0).reads()).containsExactly(table("gold.b"));
        assertThat(project.messages).singleElement().satisfies(message -> {
            assertThat(message.event().subject()).isEqualTo("gold.a is renamed to gold.b");
            assertThat(message.recipients()).extracting(Recipient::name).containsExactly("finance");
        });
        assertThatThrownBy(() -> project.registry.graph().directory().resolve(table("gold.a")))
                .hasMessageContaining("renamed to gold.b");
        assertThat(apply("gold/b.sql", "SELECT 1 AS n").plan().findings().toString())
                .contains("an earlier SQL of gold.b");
    }

    @Test
    void applyingAgainChangesNothingWithTheSettingOrWithout() {
        apply(
                "contracts/o.yaml",
                shop("1.0.0", "orders", ""),
                "gold/a.sql",
                "SELECT 1 AS n",
                "gold/a.yaml",
                model("a", ""));
        String renamed = contract("a", "1.1.0", "b", "gold.a", "description: x");
        assertThat(apply(
                                "contracts/o.yaml",
                                shop("1.1.0", "sales", "orders"),
                                "gold/b.sql",
                                "SELECT 1 AS n",
                                "gold/b.yaml",
                                renamed)
                        .plan()
                        .renames())
                .containsExactly(new Plan.Renamed("orders", "sales"), new Plan.Renamed("gold.a", "gold.b"));
        Registry after = project.registry;

        for (boolean leftIn : List.of(true, false)) {
            Planner.Planned again = apply(
                    "contracts/o.yaml",
                    shop("1.1.0", "sales", leftIn ? "orders" : ""),
                    "gold/b.sql",
                    "SELECT 1 AS n",
                    "gold/b.yaml",
                    leftIn ? renamed : contract("a", "1.1.0", "b", "", "description: x"));
            assertThat(again.renames()).isEmpty();
            assertThat(again.plan().findings()).isEmpty();
            assertThat(project.registry)
                    .usingRecursiveComparison()
                    .ignoringFields("derived")
                    .ignoringCollectionOrder()
                    .isEqualTo(after);
        }
    }

    @Test
    void aFreshRegistryJustCreatesItAlsoBesideALaterOneOfTheOldName() {
        for (int applies = 0; applies < 2; applies++) {
            assertThat(apply(
                                    "gold/a.sql",
                                    "SELECT 1 AS n",
                                    "gold/b.sql",
                                    "SELECT 2 AS n",
                                    "gold/b.yaml",
                                    model("b", "a"),
                                    "contracts/o.yaml",
                                    shop("1.1.0", "sales", "orders"))
                            .renames())
                    .isEmpty();
        }
        assertThat(project.registry.models()).hasSize(2);
    }

    @Test
    void whatCannotBeDoneIsRefused() {
        String one = "SELECT 1 AS n";
        apply(
                "gold/a.sql",
                one,
                "gold/b.sql",
                one,
                "gold/gone.sql",
                one,
                "contracts/o.yaml",
                shop("1.0.0", "orders", ""));
        project.change(edit -> new Removals(edit).model("gone", false));

        assertThat(refusal("gold/a.yaml", model("a", "b"), "gold/b.yaml", model("b", "a")))
                .contains("gold/a.yaml:5", "that name is in use", "a swap");
        assertThat(refusal("gold/c.yaml", model("c", "b"), "gold/b.yaml", model("b", "a")))
                .contains("gold.a cannot be renamed to gold.b: that name is in use");
        assertThat(refusal("gold/c.yaml", model("c", "a"), "gold/d.yaml", model("d", "a")))
                .contains("also renames gold.a to gold.c");
        assertThat(refusal("gold/c.yaml", model("c", "a"), "gold/a.sql", one)).contains("the project still has gold.a");
        assertThat(refusal("gold/gone.yaml", model("gone", "a"))).contains("its data kept");
        assertThat(refusal("platinum/c.yaml", model("c", "gold.a"))).contains("stays in its layer");
        assertThat(refusal("silver/c.yaml", model("c", "orders_v1"))).contains("a dataset's table");
        assertThat(refusal("contracts/o.yaml", shop("1.0.1", "sales", "orders")))
                .contains("Make this 1.1.0");
        assertThat(refusal("contracts/o.yaml", contract("other", "1.1.0", "sales", "orders", ID)))
                .contains("belongs to the contract shop");
    }

    @Test
    void whoeverStillReadsTheOldNameIsNamed() {
        apply(
                "contracts/o.yaml",
                shop("1.0.0", "orders", ""),
                "gold/n.sql",
                COUNT,
                "gold/x_v1.sql",
                "SELECT 1 AS n",
                "gold/x_v2.sql",
                "SELECT 2 AS n",
                "gold/r.sql",
                "FROM gold.x");

        assertThat(refusal("contracts/o.yaml", shop("1.1.0", "sales", "orders")))
                .contains("gold.n still reads silver.orders, which becomes silver.sales. Add gold/n.sql");
        assertThat(refusal("gold/y.yaml", model("y", "x_v1")))
                .as("the alias would move on")
                .contains("gold.r still reads gold.x");
    }

    @Test
    void everyVersionAndEveryChildFollowsADataset() {
        apply(
                "contracts/o.yaml",
                shop("1.0.0", "orders", ""),
                "contracts/i.yaml",
                items("orders"),
                "assay.yaml",
                "consumers: [{name: finance, reads: [silver.orders, silver.orders_v1]}]");
        apply("contracts/o.yaml", shop("2.0.0", "orders", ""));

        Planner.Planned planned = apply("contracts/o.yaml", shop("2.1.0", "sales", "orders"));

        assertThat(planned.renames())
                .containsEntry(table("bronze.sales"), table("bronze.orders"))
                .containsEntry(table("quarantine.sales_v1"), table("quarantine.orders_v1"))
                .containsEntry(table("silver.sales_history_v2"), table("silver.orders_history_v2"));
        assertThat(planned.refresh().datasets()).containsExactlyInAnyOrder("sales", "items");
        Major first = project.registry.majorsOf("sales").get(0);
        assertThat(first.state()).isEqualTo(TableEntry.State.DEPRECATED);
        assertThat(project.registry.contractOf(first).contract().retentionOf("sales"))
                .isPresent();
        assertThat(new Families(project.registry).childrenOf("sales")).containsExactly("items");
        assertThat(project.registry.consumers().get(0).reads())
                .containsExactly(table("silver.sales"), table("silver.sales_v1"));
        assertThatThrownBy(() -> project.registry.requireDataset("orders")).hasMessageContaining("renamed to sales");

        for (String parent : List.of("orders", "sales")) {
            assertThat(apply("contracts/i.yaml", items(parent))
                            .plan()
                            .contracts()
                            .get(0)
                            .action())
                    .isEqualTo(Plan.Action.UNCHANGED);
        }
        assertThat(apply("contracts/o.yaml", shop("2.0.0", "orders", ""))
                        .plan()
                        .findings()
                        .toString())
                .contains("orders has been renamed to sales, and this checkout is behind")
                .doesNotContain("keeps the meaning", "dataset removed");
        assertThat(project.registry.datasetNames()).as("after a stale checkout").containsExactly("items", "sales");

        finish();
        apply("contracts/o.yaml", shop("2.2.0", "orders", "sales"));
        assertThat(project.registry
                        .datasetOf(project.registry.majorsOf("orders").get(0))
                        .name())
                .isEqualTo("orders");
    }

    @Test
    void theOldNameIsFreeOnceTheTablesHaveLeftIt() {
        apply("gold/a.sql", "SELECT 1 AS n");
        apply("gold/b.yaml", model("b", "a"));

        assertThat(refusal("gold/a.sql", "SELECT 2 AS n")).contains("not free yet");
        assertThatThrownBy(() -> project.change(edit -> new Removals(edit).model("b", true)))
                .hasMessageContaining("is being renamed");

        finish();
        assertThat(apply("gold/a.sql", "SELECT 2 AS n").plan().findings().toString())
                .contains("warning", "makes a new one");
        assertThat(apply("gold/a.sql", "SELECT 2 AS n", "gold/b.yaml", model("b", "a"))
                        .renames())
                .isEmpty();
    }

    @Test
    void aSourceThatIsNamedForItsDatasetKeepsThatName() {
        String source = "sources: [{%s, kafka: {servers: '${KAFKA}', topic: t}}]";
        apply("contracts/o.yaml", shop("1.0.0", "orders", ""), "assay.yaml", source.formatted("dataset: orders"));
        String renamed = shop("1.1.0", "sales", "orders");

        assertThat(refusal("contracts/o.yaml", renamed, "assay.yaml", source.formatted("dataset: sales")))
                .contains("Give it `name: orders`");
        assertThat(apply("contracts/o.yaml", renamed, "assay.yaml", source.formatted("dataset: sales, name: orders"))
                        .plan()
                        .sources())
                .containsExactly(new Plan.Step("orders", Plan.Action.UNCHANGED));

        finish();
        assertThat(refusal(
                        "contracts/n.yaml",
                        contract("new", "1.0.0", "orders", "", ID),
                        "assay.yaml",
                        source.formatted("dataset: orders")))
                .contains("The source orders feeds sales");
    }
}
