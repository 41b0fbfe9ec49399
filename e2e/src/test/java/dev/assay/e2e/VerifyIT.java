package dev.assay.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.core.Folders;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** It damages tables, so it has a stack of its own. */
@Tag("folder")
class VerifyIT {
    private static final String ROWS = "id,guest,eur\n1,ann,10\n2,bob,20\n";

    @Test
    void aLostFileIsFoundHoldsUpNoOtherTableAndIsRestored() {
        try (Stack stack = new Stack("verify", Map.of())) {
            stack.assay("up").exits(0);
            for (String dataset : List.of("bills", "stays")) {
                Path project = stack.project(
                        dataset,
                        "name: id, logicalType: integer, primaryKey: true",
                        "name: guest, logicalType: string, customProperties: {subject: guest}",
                        "name: eur, logicalType: integer");
                stack.write(dataset + "/gold/all_" + dataset + ".sql", "SELECT sum(eur) AS eur FROM silver." + dataset);
                stack.assay("apply", project).exits(0);
                stack.load(dataset, ROWS).exits(0);
            }
            stack.load("bills", "id,guest,eur\n3,cy,1\n" + "4,cy,0\n".repeat(30) + "5,cy,two\n")
                    .exits(0);
            String rejects =
                    stack.assay("rejects", "bills", "--format", "csv").exits(0).out();
            stack.assay("quarantine", "fix", "bills", stack.write("fixed.csv", rejects.replace(",two", ",2")))
                    .exits(0);
            stack.assay("verify").exits(0).says("Nothing differs.");

            Path bronze = stack.home.resolve("lake/bronze/bills/data");
            Folders.deleteTree(bronze);
            stack.assay("verify").exits(1).says("To mend it: assay rebuild bronze.bills");
            assertThat(stack.assay("maintain", "--json").exits(3).out()).contains("TABLE_DAMAGED");
            Result erasure = stack.assay("erase", "guest", "ann", "--json").exits(3);
            assertThat(erasure.json().at("/error/code").asText()).isEqualTo("TABLE_DAMAGED");
            assertThat(erasure.json().at("/error/detail").asText()).containsOnlyOnce("bronze.bills is damaged");
            assertThat(stack.rows("FROM gold.all_stays")).containsExactly("20");

            stack.assay("rebuild", "bronze.bills").exits(0).says("3 damaged files replaced");
            stack.assay("retry", erasure.json().path("run_id").asText()).exits(0);
            assertThat(stack.rows("FROM gold.all_bills")).containsExactly("23");
            assertThat(stack.assay("describe", "silver.bills", "--json").json().path("versions"))
                    .as("no earlier version has the person")
                    .hasSize(1);
            stack.assay("verify").exits(0).says("Nothing differs.");

            // The erasure has destroyed the first batch's original.
            Folders.deleteTree(bronze);
            stack.assay("rebuild", "silver.bills").exits(3).says("batch 1 is gone", "--accept lostBatches");
            stack.assay("rebuild", "bronze.bills", "--accept", "lostBatches", "--reason", "no backup")
                    .exits(0)
                    .says("2 rows with no original given up");
            assertThat(stack.rows("FROM gold.all_bills")).containsExactly("3");
            stack.assay("verify").exits(0);
        }
    }
}
