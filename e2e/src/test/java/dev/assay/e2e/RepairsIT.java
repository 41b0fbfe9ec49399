package dev.assay.e2e;

import static dev.assay.e2e.SharedStack.stack;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;

@OnSharedStack
class RepairsIT {
    private static final String ID = "name: id, logicalType: integer, primaryKey: true";

    private static String runOf(Result load) {
        return load.json().path("run_id").asText();
    }

    @Test
    void aBlockedBatchIsRetriedUnderAMendedContractAndABadOneReverted() {
        Path project =
                stack.project("pallets", ID, "name: kg, logicalType: integer, logicalTypeOptions: {maximum: 10}");
        stack.write("pallets/gold/pallet_weight.sql", "SELECT sum(kg) FROM silver.pallets");
        stack.assay("apply", project).exits(0);
        stack.load("pallets", "id,kg\n1,5\n").exits(0);
        String heavy = runOf(stack.load("pallets", "id,kg\n2,20\n", "--json").exits(1));
        stack.assay("retry", heavy).exits(1).says("blocked", "--accept maxRejectedPercent");
        stack.assay("replay", "pallets").exits(0).says("0 rows admitted");

        stack.write(
                "pallets/contracts/pallets.yaml",
                Stack.contract("pallets", "1.1.0", "status: active", ID, "name: kg, logicalType: integer"));
        stack.assay("apply", project).exits(0);
        stack.assay("retry", heavy).exits(0).says("1 inserted");
        stack.load("pallets", "id,kg\n1,999\n").exits(0);
        stack.assay("revert", "pallets", 3).exits(0).says("reverted", "gold.pallet_weight: built");
        stack.assay("revert", "pallets", 9).exits(2).says("nothing to revert");
        stack.assay("rebuild", "silver.pallets").exits(0).says("built from bronze");
        stack.assay("rebuild", "gold.pallet_weight").exits(0).says("gold.pallet_weight: built");
        assertThat(stack.rows("FROM gold.pallet_weight")).containsExactly("25");
        assertThat(stack.rows("SELECT count(*) FROM bronze.pallets")).containsExactly("3");
    }

    @Test
    void aRetryWithOtherReadingSettingsParsesTheOriginalAgain() {
        String required = "name: label, logicalType: string, required: true";
        Path project = stack.project("crates", ID, required);
        stack.assay("apply", project).exits(0);
        String run = runOf(stack.load("crates", "id~label\n1~a\n", "--json").exits(1));

        stack.write(
                "crates/contracts/crates.yaml",
                Stack.contract("crates", "1.1.0", "status: active", ID, required)
                        .replace(
                                "    properties:",
                                "    customProperties: [{property: delimiter, value: '~'}]\n    properties:"));
        stack.assay("apply", project).exits(0);
        stack.assay("retry", run).exits(0).says("published  crates, batch 2");
        stack.assay("retry", run).exits(0);
        stack.load("crates", "id~label\n1~a\n").exits(0).says("already loaded");
        assertThat(stack.rows("FROM silver.crates")).containsExactly("1,a,2,1");
    }

    @Test
    void aCancelledRunLeavesReadersOnTheOldVersion() {
        Path project = stack.project("laps", ID, "name: n, logicalType: integer");
        stack.write("laps/gold/lap_count.sql", "SELECT count(*) FROM silver.laps, range(n)");
        stack.assay("apply", project).exits(0);
        stack.load("laps", "id,n\n1,10\n").exits(0);
        String endless = runOf(stack.load("laps", "id,n\n2,1000000000000000\n", "--no-wait", "--json")
                .exits(0));
        await().atMost(Duration.ofMinutes(1))
                .until(() -> stack.assay("runs", endless, "--json")
                        .json()
                        .path("step")
                        .asText()
                        .equals("gold"));

        assertThat(stack.assay("cancel", endless, "--json")
                        .exits(0)
                        .json()
                        .at("/error/code")
                        .asText())
                .isEqualTo("CANCELLED");
        assertThat(stack.rows("FROM gold.lap_count")).containsExactly("10");
        stack.assay("revert", "laps", 2).exits(0).says("gold.lap_count: built");
    }
}
