package dev.assay.registry.lineage;

import static dev.assay.registry.lineage.AppliedProject.told;
import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.api.lineage.LineageGraph;
import dev.assay.api.lineage.LineageGraph.Direction;
import dev.assay.api.lineage.TableLineage;
import dev.assay.core.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The star schema among the examples: a view, a history, and joins over three layers of models. */
class StarLineageTest {
    private static AppliedProject project;

    @BeforeAll
    static void apply(@TempDir Path scratch) throws IOException {
        Path star = Path.of(System.getProperty("assay.root"), "examples/star");
        Map<String, String> files = new HashMap<>();
        for (String folder : List.of("contracts", "silver", "gold", "platinum")) {
            for (Path file : Folders.children(star.resolve(folder))) {
                files.put(star.relativize(file).toString(), Files.readString(file));
            }
        }
        project = new AppliedProject(scratch);
        project.apply(files);
    }

    @Test
    void everyColumnOfEveryModelIsMadeFromTheRightSilverColumns() {
        LineageAnswers answers = project.answers();
        StringBuilder found = new StringBuilder();
        for (LineageGraph.Node node : answers.everyTable().nodes()) {
            TableLineage table = node.table() == null ? null : answers.columnsOf(node.id());
            if (table != null && table.sql() != null) {
                found.append(node.name()).append('\n');
                table.columns()
                        .forEach(column -> found.append("  %s %s\n"
                                .formatted(
                                        column.name(),
                                        shortly(answers.originsOf(node.id() + "." + column.name())
                                                .direct()))));
            }
        }
        assertThat(found).hasToString("""
                silver.customer_profile (view)
                  customer_id [customers.customer_id copied]
                  region [customers.region copied]
                  tier [memberships.tier transformed]
                gold.dim_customer
                  customer_key [customers.changed_on transformed, customers.customer_id transformed]
                  customer_id [customers.customer_id copied]
                  region [customers.region copied]
                  tier [memberships.tier transformed]
                  valid_from [customers.changed_on copied]
                  valid_to [customers.changed_on transformed]
                gold.dim_product
                  sku [products.sku copied]
                  title [products.title copied]
                  category [products.category copied]
                gold.fact_sales
                  sale_id [sales.sale_id copied]
                  sold_on [sales.sold_on copied]
                  customer_key [customers.changed_on transformed, customers.customer_id transformed]
                  sku [sales.sku copied]
                  quantity [sales.quantity copied]
                  amount [sales.quantity transformed, sales.unit_price transformed]
                gold.revenue_by_region
                  month [sales.sold_on transformed]
                  region [customers.region copied]
                  revenue [sales.quantity aggregated, sales.unit_price aggregated]
                platinum.customer_features
                  customer_id [customers.customer_id copied]
                  tier [memberships.tier aggregated]
                  purchases []
                  spent [sales.quantity aggregated, sales.unit_price aggregated]
                  last_purchase [sales.sold_on aggregated]
                  categories [products.category aggregated]
                """);
    }

    @Test
    void whatOnlyJoinsOrGroupsIsKeptApart() {
        assertThat(shortly(project.answers()
                        .originsOf("gold.revenue_by_region.revenue")
                        .indirect()))
                .containsExactly(
                        "customers.changed_on join",
                        "customers.customer_id join",
                        "memberships.customer_id join",
                        "sales.customer_id join",
                        "sales.sold_on join",
                        "customers.region group",
                        "sales.sold_on group",
                        "customers.customer_id window",
                        "customers.region sort",
                        "sales.quantity sort",
                        "sales.sold_on sort",
                        "sales.unit_price sort");
    }

    @Test
    void aBronzeColumnLeadsThroughTheViewToPlatinum() {
        assertThat(project.answers()
                        .around("bronze.memberships.tier", Direction.DOWNSTREAM, true)
                        .nodes())
                .map(LineageGraph.Node::id)
                .containsExactlyInAnyOrder(
                        "bronze.memberships.tier",
                        "quarantine.memberships_v1.tier",
                        "silver.memberships_v1.tier",
                        "silver.customer_profile.tier",
                        "gold.dim_customer.tier",
                        "platinum.customer_features.tier");
    }

    private static List<String> shortly(List<TableLineage.Input> inputs) {
        return told(inputs).stream()
                .map(input -> input.replaceFirst("silver\\.(\\w+)_v1", "$1"))
                .toList();
    }
}
