package dev.assay.e2e;

import static dev.assay.e2e.SharedStack.inbox;
import static dev.assay.e2e.SharedStack.stack;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.core.Json;
import java.net.http.HttpRequest.BodyPublishers;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

@OnSharedStack
class RestartIT {
    @Test
    void aRunWaitsForADeadServiceAndDownAndUpLoseNeitherItNorANoticePeriod() {
        String header =
                "status: active\ncustomProperties: [{property: noticePeriod, value: PT10S}]\nsupport: [{channel: alerts, url: '"
                        + inbox.url("meter-owner") + "'}]";
        String contract = "meters/contracts/c.yaml";
        Path project = stack.folder.resolve("meters");
        stack.write(contract, Stack.contract("meters", "1.0.0", header, "name: reading, logicalType: integer"));
        stack.write(
                "meters/assay.yaml",
                "consumers: [{name: billing, reads: [silver.meters], notify: ['" + inbox.url("billing") + "']}]");
        stack.assay("apply", project).exits(0);
        stack.assay("apply", stack.project("parcels", "name: n, logicalType: integer"))
                .exits(0);
        stack.load("meters", "reading\n7\n").exits(0);

        FiveSecondSla staleBefore = new FiveSecondSla("pulses");
        staleBefore.load();
        staleBefore.awaitBreach();
        FiveSecondSla dueMeanwhile = new FiveSecondSla("beeps");
        dueMeanwhile.load();

        stack.kill("silver-service");
        stack.load("parcels", "n\n1\n2\n")
                .exits(3)
                .says("silver-service is not running", "silver-service.log", "goes on by itself");
        stack.assay("status").exits(3).says("silver-service.log");
        String interrupted = stack.assay("runs", "--dataset", "parcels", "--json")
                .json()
                .at("/0/run_id")
                .asText();

        // The notice begins, and the stack stops before it can end.
        String second = Stack.contract("meters", "2.0.0", header, "name: reading, logicalType: string");
        stack.write(contract, second);
        Stack.send(
                stack.request(stack.url("contract-service") + "/v1/contracts").POST(BodyPublishers.ofString(second)));
        assertThat(inbox.first("billing", "contract.deprecated")).contains("silver.meters_v2");
        stack.assay("down").exits(0);
        assertThat(inbox.received("meter-owner", "deprecation.overdue")).isEmpty();
        stack.assay("query", "SELECT 1").exits(3).says("out of reach");
        stack.assayWith(Map.of("ASSAY_LOG_JSON", "true"), "", "up").exits(0);

        stack.assay("runs", interrupted, "--wait").exits(0).says("2 inserted");
        assertThat(MonitoringIT.logLines(
                        "silver-service",
                        stack.assay("runs", interrupted, "--json").json()))
                .anySatisfy(line -> assertThat(
                                Json.read(line, JsonNode.class).path("message").asText())
                        .contains("silver.parcels_v1"));
        dueMeanwhile.awaitBreach();
        List.of(staleBefore, dueMeanwhile).forEach(FiveSecondSla::recoverAndExpectOneOfEach);
        assertThat(stack.rows("SELECT count(*) FROM bronze.parcels")).containsExactly("2");
        assertThat(stack.rows("SELECT sum(revenue) FROM gold.daily_revenue")).containsExactly("148.39");

        assertThat(inbox.first("meter-owner", "deprecation.overdue")).contains("billing", "--force");
        assertThat(stack.rows("SELECT typeof(reading) FROM silver.meters")).containsExactly("BIGINT");
        stack.assay("contract", "ack", "meters@1", "--consumer", "billing").exits(0);
        inbox.first("billing", "contract.retired");
        stack.assay("apply", project).exits(0);
        assertThat(stack.rows("SELECT typeof(reading), reading FROM silver.meters"))
                .containsExactly("VARCHAR,7");
        assertThat(Stack.send(stack.request(
                                stack.url("contract-service") + "/v1/contracts/versions?id=test.meters&version=1.0.0"))
                        .body())
                .contains("\"state\":\"archived\"");
        assertThat(inbox.received("meter-owner", "deprecation.overdue")).hasSize(1);
    }
}
