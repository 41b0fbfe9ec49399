package dev.assay.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.core.Folders;
import dev.assay.core.Json;
import io.temporal.client.WorkflowClient;
import io.temporal.client.WorkflowExecutionMetadata;
import io.temporal.serviceclient.WorkflowServiceStubs;
import io.temporal.serviceclient.WorkflowServiceStubsOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

/** Makes a release's stored home and workflow histories. Maven runs it only by name; see docs/internals/reliability.md. */
class RecordRelease {
    private static final String CONTRACT = """
            dataContractSpecification: 1.1.0
            id: stored.shop
            info: {title: shop, version: %s}
            terms: {noticePeriod: P100Y}
            servicelevels: {freshness: {threshold: P36500D}}
            models:
              orders:
                config: {sequenceBy: at, history: true, maxRejectedPercent: 50, partitionBy: month(at)}
                fields:
                  id: {type: long, primaryKey: true}
                  buyer: {type: string, required: true, config: {subject: buyer}}
                  email: {type: string, config: {pii: true, mask: hash}}
                  state: {type: string, enum: [new, paid]}
                  cents: {type: %s}
                  at: {type: timestamp}
            """;
    private static final String HEADER = "id,buyer,email,state,cents,at\n";

    private final String release = System.getProperty("assay.release");

    @Test
    void record() throws IOException, InterruptedException {
        assertThat(release).as("-Dassay.release").isNotNull();
        try (StoredHome home = new StoredHome()) {
            home.stack.assay("up").exits(0);
            use(home.stack);
            saveHistories(home.stack);
            home.stack.assay("down").exits(0);
            home.shell("""
                    rm -rf home/logs home/tmp home/run home/jaeger home/postgres/data/postmaster.opts
                    XZ_OPT=-9e tar --numeric-owner -cJf "$0" .""", Folders.create(StoredHome.ARCHIVES).resolve(release + ".tar.xz"));
        }
    }

    /** Runs every kind of workflow, and leaves one run and a notice period unfinished. */
    private static void use(Stack stack) throws IOException, InterruptedException {
        Path project = StoredHome.PLACE.resolve("project");
        Path contract = stack.write(project + "/contracts/shop.yaml", CONTRACT.formatted("1.0.0", "long"));
        stack.write(
                project + "/gold/revenue.sql",
                "SELECT state, sum(cents)::BIGINT AS cents FROM silver.orders GROUP BY state");
        stack.write(project + "/gold/passing.sql", "SELECT count(*) AS n FROM silver.orders");
        stack.write(project + "/drop/second.csv", HEADER + "1,ada,ada@example.com,paid,100,2026-01-02T10:00:00Z\n")
                .toFile()
                .setLastModified(1_000_000_000_000L);
        stack.write(project + "/assay.yaml", """
                sources: [{dataset: orders, folder: drop, schedule: "@yearly"}]
                consumers: [{name: finance, reads: [silver.orders]}]
                """);
        stack.assay("apply", project).exits(0);
        stack.assay("source", "pause", "orders").exits(0);
        stack.load("orders", StoredHome.FIRST_ORDERS, "--key", "first").exits(0);
        stack.assay("source", "run", "orders").exits(0);
        String blocked = stack.load("orders", HEADER + "5,bo,bo@example.com,paid,much,2026-03-01T10:00:00Z\n", "--json")
                .exits(1)
                .json()
                .path("run_id")
                .asText();
        stack.assay("retry", blocked).exits(1);
        stack.load("orders", HEADER + "6,bo,bo@example.com,paid,9999,2026-03-01T10:00:00Z\n")
                .exits(0);
        stack.assay("revert", "orders", 4).exits(0);
        Path delivered = stack.write(
                project + "/delivery/orders.csv", HEADER + "8,bo,bo@example.com,paid,9999,2026-03-01T10:00:00Z\n");
        stack.assay("deliver", delivered.getParent()).exits(0);
        stack.assay("revert", "orders", 5).exits(0);
        stack.assay("replay", "orders").exits(0);
        stack.assay("rebuild", "silver.orders").exits(0);
        stack.assay("rollback", "gold.passing", "--to", 1).exits(0);
        stack.assay("remove", "model", "gold.passing", "--purge").exits(0);
        Files.delete(project.resolve("gold/passing.sql"));
        stack.assay("erase", "buyer", "cy").exits(0);
        Files.writeString(contract, CONTRACT.formatted("2.0.0", "string"));
        stack.assay("apply", project).exits(0);
        stack.assay("maintain").exits(0);
        stack.load("orders", HEADER + "2,bo,bo@example.com,paid,300,2026-01-03T10:00:00Z\n")
                .exits(0);
        StoredDepot.make(stack);
        Files.writeString(StoredHome.PLACE.resolve("analyst-token"), stack.token("analyst"));
        stack.kill("gold-service");
        Files.writeString(
                StoredHome.PLACE.resolve("unfinished-run"),
                stack.load("orders", HEADER + "7,di,di@example.com,new,7,2026-03-02T10:00:00Z\n", "--no-wait", "--json")
                        .exits(0)
                        .json()
                        .path("run_id")
                        .asText());
        // For it to get as far as gold.
        TimeUnit.SECONDS.sleep(5);
    }

    private void saveHistories(Stack stack) throws IOException {
        Path folder = Stack.ROOT.resolve("workflows/worker/src/test/histories").resolve(release);
        Folders.deleteTree(folder);
        Folders.create(folder);
        WorkflowServiceStubs temporal = WorkflowServiceStubs.newServiceStubs(WorkflowServiceStubsOptions.newBuilder()
                .setTarget(stack.url("temporal").replace("grpc://", ""))
                .build());
        try {
            WorkflowClient client = WorkflowClient.newInstance(temporal);
            Map<String, Integer> seen = new HashMap<>();
            for (WorkflowExecutionMetadata run : client.listExecutions("")
                    .sorted(Comparator.comparing(WorkflowExecutionMetadata::getStartTime))
                    .toList()) {
                String history = client.fetchHistory(
                                run.getExecution().getWorkflowId(),
                                run.getExecution().getRunId())
                        .toJson(false);
                Files.writeString(
                        folder.resolve(run.getWorkflowType() + "-" + seen.merge(run.getWorkflowType(), 1, Integer::sum)
                                + ".json"),
                        Json.write(Json.read(history, JsonNode.class)).replaceAll("\"[0-9]+@[^\":]+", "\"worker")
                                + "\n");
            }
        } finally {
            temporal.shutdownNow();
        }
    }
}
