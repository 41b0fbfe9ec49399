package dev.assay.e2e;

import static dev.assay.e2e.SharedStack.stack;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

/** examples/star, as its README runs it, and then a day's work on its models. */
@OnSharedStack
class StarSchemaIT {
    private static final Path STAR = Stack.ROOT.resolve("examples/star");
    private static final String REVENUE = "SELECT * FROM gold.revenue_by_region ORDER BY 1, 2";
    private static final List<String> FIRST =
            List.of("2026-05-01,north,75.00", "2026-05-01,south,30.00", "2026-06-01,west,22.50");
    private static final List<String> SECOND = List.of(
            "2026-05-01,north,30.00", "2026-05-01,south,45.00", "2026-06-01,south,66.00", "2026-06-01,west,40.50");

    private static Result load(String dataset, int round) {
        return stack.assay("load", dataset, STAR.resolve("data/" + dataset + "-" + round + ".csv"))
                .exits(0);
    }

    @Test
    void fromFourFeedsToFeaturesAndPostgres() throws Exception {
        stack.assay("test", STAR).exits(0);
        stack.assay("apply", STAR).exits(0);
        List.of("customers", "memberships", "products").forEach(dataset -> load(dataset, 1));
        load("sales", 1)
                .says(
                        "4 inserted, 1 rejected",
                        "waits for its parent in products.sku",
                        "platinum.customer_features: built");
        assertThat(stack.rows(REVENUE)).isEqualTo(FIRST);
        Instant between = Instant.now();

        load("customers", 2).says("1 deleted, 1 superseded");
        load("products", 2).says("1 key removed", "1 row admitted from quarantine");
        assertThat(load("sales", 2).out()).contains("gold.fact_sales: built").doesNotContain("dim_");
        assertThat(stack.rows(REVENUE)).isEqualTo(SECOND);
        assertThat(
                        stack.rows(
                                "SELECT region, valid_from, valid_to FROM gold.dim_customer WHERE customer_id = 'C1' ORDER BY 2"))
                .containsExactly("north,2026-01-05,2026-05-10", "south,2026-05-10,2026-06-01", "west,2026-06-01,");
        assertThat(stack.rows("FROM silver.customer_profile ORDER BY 1"))
                .containsExactly("C1,west,plus", "C2,south,basic");
        stack.assay("describe", "silver.customer_profile").exits(0).says("stores nothing", "tier");
        stack.assay("describe", "gold.revenue_by_region").exits(0).says("DECIMAL(18,2)", "in PostgreSQL has version");
        assertThat(stack.assay("query", "--format", "csv", "--as-of", between, REVENUE)
                        .exits(0)
                        .out()
                        .lines()
                        .skip(1))
                .isEqualTo(FIRST);
        try (Analyst analyst = new Analyst(stack)) {
            assertThat(analyst.rows(REVENUE)).isEqualTo(SECOND);
            assertThat(analyst.rows("SELECT customer_id, purchases, spent FROM platinum.customer_features ORDER BY 1"))
                    .containsExactly("C1,3,93.00", "C2,2,66.00", "C3,1,22.50");

            aChangeIsTriedAppliedAndRolledBack(analyst);
        }
    }

    private static void aChangeIsTriedAppliedAndRolledBack(Analyst analyst) throws Exception {
        String dimension = Files.readString(STAR.resolve("gold/dim_customer.sql"));
        Path change = stack.folder.resolve("star-change");
        stack.write("star-change/gold/dim_customer.sql", dimension + " WHERE h.region <> 'north'");
        stack.assay("plan", change, "--build")
                .exits(1)
                .says(
                        "gold.dim_customer: 5 -> 4 rows; 1 would go and 0 come",
                        "gold.fact_sales: blocked",
                        "181.50",
                        "151.50",
                        "reconciles: -30.00",
                        "gold.revenue_by_region: skipped");

        stack.write("star-change/gold/dim_customer.sql", dimension.replace("h.region,", "'all' AS region,"));
        stack.assay("plan", change, "--build").exits(0).says("gold.revenue_by_region: 4 -> 2 rows");
        assertThat(stack.rows(REVENUE)).isEqualTo(SECOND);
        String good = stack.assay("describe", "gold.dim_customer", "--json")
                .json()
                .at("/versions/0/version")
                .asText();
        stack.assay("apply", change).exits(0);
        assertThat(analyst.rows(REVENUE)).containsExactly("2026-05-01,all,75.00", "2026-06-01,all,106.50");

        stack.assay("rollback", "gold.dim_customer", "--to", good).exits(0).says("gold.revenue_by_region: built");
        stack.load("memberships", "card,customer_id,tier\n0042,C2,plus\n")
                .exits(0)
                .says("gold.dim_customer: held");
        assertThat(analyst.rows(REVENUE)).isEqualTo(stack.rows(REVENUE)).isEqualTo(SECOND);
        assertThat(analyst.rows("SELECT DISTINCT region FROM gold.dim_customer"))
                .hasSize(3);
        stack.assay("rollback", "silver.sales", "--to", 1).exits(2).says("assay revert");

        stack.assay("apply", STAR).exits(0).says("gold.dim_customer: built");
        assertThat(analyst.rows("SELECT tier FROM platinum.customer_features WHERE customer_id = 'C2'"))
                .containsExactly("plus");
    }
}
