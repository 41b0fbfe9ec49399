package dev.assay.e2e;

import static dev.assay.e2e.SharedStack.demo;
import static dev.assay.e2e.SharedStack.lake;
import static dev.assay.e2e.SharedStack.stack;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.core.Json;
import dev.assay.core.Sha256;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;

@OnSharedStack
class DemoIT {
    @Test
    void theDemoTellsItsStory() {
        assertThat(demo.out().replaceAll(" +", " "))
                .containsSubsequence(
                        "published orders, batch 1",
                        "5 rows read: 2 inserted, 1 superseded, 2 rejected",
                        "bronze silver quarantine\n 5 2 2\n",
                        "ORD-1003 [\"customer_id: required, but missing\"]",
                        "ORD-1004 [\"amount: not a decimal(10,2)\"]",
                        "already loaded orders, batch 1",
                        "2 rows read: 1 inserted, 1 updated",
                        "2026-08-20 books 18.50 1\n2026-08-21 books 9.99 1\n2026-08-21 electronics 119.90 1\n",
                        "API " + stack.url("query-service"));
        assertThat(stack.rows("SELECT order_id, amount, _batch_id FROM silver.orders ORDER BY 1"))
                .containsExactly("ORD-1001,119.90,2", "ORD-1002,18.50,1", "ORD-1005,9.99,2");
        assertThat(stack.rows("SELECT count(*) FROM bronze.orders")).containsExactly("7");
    }

    @Test
    void theOriginalIsKeptUnchangedWithItsHash() throws IOException {
        Path sent = Stack.ROOT.resolve("examples/shop/data/orders-1.csv");
        assertThat(lake.read(lake.locate("landing/shop/1/orders/orders-1.csv"))).hasSameBinaryContentAs(sent);
        assertThat(Stack.send(stack.request(stack.url("ingest-service") + "/v1/batches/orders"))
                        .body())
                .contains(Sha256.of(Files.readString(sent)));
    }

    @Test
    void onePromotionIsOneTraceAcrossTheServices() {
        Needs.that(stack.service("jaeger").path("healthy").asBoolean(), "Jaeger comes from conda-forge");
        JsonNode run = stack.assay("load", "orders", Stack.ROOT.resolve("examples/shop/data/orders-2.csv"), "--json")
                .exits(0)
                .json();
        assertThat(run.path("trace_url").asText())
                .endsWith("/trace/" + run.path("trace_id").asText());
        assertThat(demo.out()).contains("trace " + stack.url("jaeger") + "/trace/");
        URI trace = URI.create(run.path("trace_url").asText().replace("/trace/", "/api/traces/"));
        await().atMost(Duration.ofSeconds(30))
                .untilAsserted(() -> assertThat(Json.read(
                                        Stack.send(HttpRequest.newBuilder(trace))
                                                .body(),
                                        JsonNode.class)
                                .findValuesAsText("serviceName"))
                        .contains("ingest-service", "workflows", "silver-service", "contract-service", "gold-service"));
    }

    @Test
    void statusListsEveryProcess() {
        JsonNode services = stack.launch("status", "--json").exits(0).json().path("services");
        assertThat(services.findValuesAsText("name").contains("silver-service-2"))
                .isEqualTo(LakeFiles.ON_S3);
        assertThat(services.findValuesAsText("name"))
                .filteredOn(name -> !name.endsWith("-2"))
                .containsExactlyInAnyOrder(
                        "contract-service",
                        "ingest-service",
                        "silver-service",
                        "gold-service",
                        "query-service",
                        "workflows",
                        "postgres",
                        "temporal",
                        "jaeger");
        assertThat(stack.service("silver-service").path("pid").asLong()).isPositive();
    }

    @Test
    void theLauncherPassesTextThroughInAnyLocale() {
        assertThat(stack.launch(
                                "query",
                                "--format",
                                "csv",
                                "SELECT 'Zürich 東京' AS city, TIMESTAMPTZ '2026-03-01 01:30:00+03' AS t")
                        .exits(0)
                        .out())
                .isEqualTo("city,t\nZürich 東京,2026-02-28 22:30:00+00\n");
    }
}
