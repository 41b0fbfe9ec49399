package dev.assay.e2e;

import static dev.assay.e2e.SharedStack.inbox;
import static dev.assay.e2e.SharedStack.lake;
import static dev.assay.e2e.SharedStack.stack;
import static org.assertj.core.api.Assertions.assertThat;

import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** No change to the registry publishes a wrong number, and each stop has its way out. */
@OnSharedStack
class ContractChangesIT {
    private static final String ACTIVE = "status: active";
    private static final String ID = "name: id, logicalType: integer, primaryKey: true";
    private static final String AMOUNT = "name: amount, logicalType: integer";
    private static final String DISCOUNT = "name: discount, logicalType: integer";
    private static final String SALES = "id,amount,discount\n1,100,0\n2,300,2.50\n3,300,2.50\n4,300,2.50\n";

    private static Path project(String dataset, String version, String... columns) {
        stack.write(dataset + "/contracts/c.yaml", Stack.contract(dataset, version, ACTIVE, columns));
        return stack.folder.resolve(dataset);
    }

    @Test
    void aPatchThatWouldTakeRowsOutIsRefusedThenAcceptedThenWithdrawn() {
        stack.write("kiosks/gold/takings.sql", "SELECT sum(amount) AS revenue FROM silver.kiosks");
        stack.write(
                "kiosks/assay.yaml",
                "consumers: [{name: cashiers, reads: [gold.takings], notify: ['" + inbox.url("cashiers") + "']}]");
        stack.assay("apply", project("kiosks", "1.0.0", ID, AMOUNT)).exits(0);
        stack.load("kiosks", SALES).exits(0);
        Path patch = project("kiosks", "1.0.1", ID, AMOUNT, DISCOUNT);

        stack.assay("plan", patch).exits(1).says("would reject 3 of the 4 rows", "--accept rowsWouldLeave");
        stack.assay("apply", patch).exits(1).says("rowsWouldLeave", "discount: not an integer");
        HttpResponse<String> published = Stack.send(stack.request(stack.url("contract-service") + "/v1/contracts")
                .POST(BodyPublishers.ofString(Stack.contract("kiosks", "1.0.1", ACTIVE, ID, AMOUNT, DISCOUNT))));
        assertThat(published.body()).contains("PROJECT_REFUSED", "rowsWouldLeave");
        assertThat(stack.assay("contract", "history").out().lines())
                .noneMatch(line -> line.matches(".*test.kiosks .*1\\.0\\.1.*"));
        assertThat(stack.rows("FROM gold.takings")).containsExactly("1000");

        stack.assay("apply", patch, "--accept", "rowsWouldLeave").exits(2);
        stack.assay("plan", patch, "--accept", "rowsWouldLeave", "--reason", "test sales")
                .exits(0);
        stack.assay("apply", patch, "--accept", "rowsWouldLeave", "--reason", "test sales")
                .exits(0)
                .says("accepted");
        assertThat(stack.rows("FROM gold.takings")).containsExactly("100");

        stack.assay("contract", "withdraw", "kiosks@1.0.1", "--reason", "they were real")
                .exits(0)
                .says("1.0.0 is in force again");
        assertThat(stack.rows("FROM gold.takings")).containsExactly("1000");
        assertThat(inbox.first("cashiers", "contract.withdrawn")).contains("they were real");
        stack.assay("contract", "history").exits(0).says("rowsWouldLeave: test sales", "withdrawn");
        stack.load("kiosks", "id,amount\n5,1\n").exits(0);
    }

    @Test
    void aRevertedBatchStaysOutOfANewMajorWhichCanBeWithdrawn() {
        stack.assay("apply", project("slips", "1.0.0", ID, AMOUNT)).exits(0);
        stack.load("slips", "id,amount\n1,1\n").exits(0);
        stack.load("slips", "id,amount\n2,999\n").exits(0);
        stack.assay("revert", "slips", 2).exits(0);
        stack.assay("apply", project("slips", "2.0.0", ID, AMOUNT + ", required: true"))
                .exits(0);

        stack.load("slips", "id,amount\n2,999\n").exits(1).says("reverted", "--again");
        assertThat(stack.rows("SELECT id FROM silver.slips_v2")).containsExactly("1");

        stack.assay("contract", "withdraw", "slips@2.0.0").exits(0);
        assertThat(lake.under("silver/slips_v2")).isEmpty();
        stack.assay("contract", "extend", "slips@1").exits(2).says("not deprecated");
    }

    @Test
    void whatRestsOnOneMajorAloneKeepsItFromGoing() {
        stack.assay("apply", project("garages", "1.0.0", ID, AMOUNT)).exits(0);
        stack.assay(
                        "apply",
                        project(
                                "cabs",
                                "1.0.0",
                                ID,
                                "name: depot, logicalType: integer, relationships: [{to: garages.id}]"))
                .exits(0);
        stack.load("garages", "id,amount\n1,1\n").exits(0);
        stack.assay("apply", project("garages", "2.0.0", ID, AMOUNT)).exits(0);
        stack.assay("load", "garages@1", stack.write("garages-old.csv", "id,amount\n2,1\n"))
                .exits(0);
        stack.assay("load", "garages@2", stack.write("garages-new.csv", "id,amount\n3,1\n"))
                .exits(0);
        stack.load("cabs", "id,depot\n10,1\n20,2\n21,2\n30,3\n").exits(0);

        stack.assay("contract", "withdraw", "garages@2.0.0")
                .exits(1)
                .says("Batches that only it has: 3.", "1 in silver.cabs_v1", "--accept rowsWouldLeave");
        stack.assay("contract", "retire", "garages@1").says("still in use", "2 in silver.cabs_v1");
        assertThat(stack.rows("SELECT count(*) FROM silver.cabs")).containsExactly("4");

        stack.assay("contract", "retire", "garages@1", "--force").exits(0);
        assertThat(stack.rows("SELECT id FROM silver.cabs ORDER BY id")).containsExactly("10", "30");
        stack.assay("verify", "silver.cabs").exits(0);
    }

    @Test
    void aPurgeComesBeforeTheApplyThatFollowsIt() {
        Path project = project("shredded", "1.0.0", ID, AMOUNT);
        stack.assay("apply", project).exits(0);
        stack.load("shredded", "id,amount\n1,1\n").exits(0);

        assertThat(Stack.send(stack.request(stack.url("contract-service") + "/v1/datasets/shredded?purge=true")
                                .DELETE())
                        .statusCode())
                .isEqualTo(200);
        stack.assay("apply", project).exits(0);

        assertThat(stack.rows("FROM silver.shredded")).isEmpty();
        assertThat(stack.rows("FROM bronze.shredded")).isEmpty();
    }

    @Test
    void aPurgeThatCouldNotStartHappensByItself() throws InterruptedException {
        Path project = project("pulped", "1.0.0", ID, AMOUNT);
        stack.assay("apply", project).exits(0);
        stack.load("pulped", "id,amount\n1,1\n").exits(0);

        stack.kill("workflows");
        try {
            stack.assay("remove", "dataset", "pulped", "--purge").says("follow by themselves");
            stack.assay("apply", project).says("The purge of bronze.pulped comes first");
        } finally {
            stack.assay("up").exits(0);
        }

        for (int look = 0; look < 240 && !lake.under("bronze/pulped").isEmpty(); look++) {
            Thread.sleep(250);
        }
        assertThat(lake.under("bronze/pulped")).isEmpty();
        assertThat(lake.under("silver/pulped_v1")).isEmpty();
    }
}
