package dev.assay.e2e;

import static dev.assay.e2e.SharedStack.lake;
import static dev.assay.e2e.SharedStack.stack;
import static java.net.http.HttpRequest.BodyPublishers.ofString;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.core.Json;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@OnSharedStack
class RestIT {
    private static JsonNode json(HttpResponse<String> response, int status) {
        assertThat(response.statusCode()).as(response.body()).isEqualTo(status);
        return Json.read(response.body(), JsonNode.class);
    }

    private static HttpRequest.Builder post(String url, String type, String body) {
        return stack.request(url).header("Content-Type", type).POST(ofString(body));
    }

    @ParameterizedTest
    @ValueSource(strings = {"maintain", "refresh", "replay", "rebuild", "revert", "rollback"})
    void noRunAcceptsAFailedCheckWithoutAReason(String kind) {
        String url = stack.url("query-service") + "/v1/runs/" + kind;
        String body = "{\"accept\": {\"checks\": [\"any\"], \"reason\": \" \"}}";

        assertThat(json(Stack.send(post(url, "application/json", body)), 400)
                        .path("detail")
                        .asText())
                .contains("give a reason");
    }

    @Test
    void theWholeJobRunsOverOneUrl() {
        String api = stack.url("query-service") + "/v1";
        String contract = Stack.contract("by_rest", "1.0.0", "status: active", "name: n, logicalType: integer");
        json(Stack.send(post(api + "/contracts", "application/yaml", contract)), 200);
        // The type that curl gives --data-binary unless it is told another.
        String upload = json(
                        Stack.send(
                                post(api + "/uploads?name=a%20b.csv", "application/x-www-form-urlencoded", "n\n1\n2\n")
                                        .expectContinue(true)),
                        201)
                .path("upload_id")
                .asText();
        JsonNode run = json(
                Stack.send(post(
                                api + "/batches",
                                "application/json",
                                "{\"dataset\": \"by_rest\", \"uploads\": [\"" + upload + "\"]}")
                        .header("Idempotency-Key", "first")),
                202);
        assertThat(json(
                                Stack.send(stack.request(
                                        api + "/runs/" + run.path("run_id").asText() + "?wait=60")),
                                200)
                        .path("status")
                        .asText())
                .isEqualTo("published");
        assertThat(json(
                                Stack.send(post(
                                        api + "/queries",
                                        "application/json",
                                        "{\"sql\": \"SELECT sum(n) FROM silver.by_rest\"}")),
                                200)
                        .path("rows"))
                .hasToString("[[3]]");

        Map<String, String> remote = Map.of(
                "ASSAY_HOME",
                stack.folder.resolve("none").toString(),
                "ASSAY_URL",
                stack.url("query-service"),
                "ASSAY_TOKEN",
                stack.token());
        stack.assayWith(remote, "n\n1\n2\n", "load", "by_rest", "-", "--key", "first")
                .exits(0)
                .says("already loaded");
        stack.assayWith(remote, "n\n" + "1\n".repeat(1_000_000), "load", "by_rest", "-")
                .exits(0)
                .says("1,000,000 inserted");

        json(
                Stack.send(post(
                        api + "/consumers",
                        "application/json",
                        "{\"name\": \"rest team\", \"reads\": [\"silver.by_rest\"]}")),
                200);
        assertThat(json(Stack.send(stack.request(api + "/datasets/by_rest")), 200)
                        .at("/majors/0/consumers"))
                .hasToString("[\"rest team\"]");
        assertThat(json(
                                Stack.send(post(
                                        api + "/contracts", "application/yaml", contract.replace("integer", "string"))),
                                422)
                        .path("detail")
                        .asText())
                .contains("a published version never changes");
        assertThat(json(Stack.send(stack.request(api + "/contracts/versions?id=test.by_rest")), 200)
                        .at("/items/0/source")
                        .asText())
                .isEqualTo(contract);

        JsonNode page = json(Stack.send(stack.request(api + "/batches/by_rest?limit=1")), 200);
        JsonNode next = json(
                Stack.send(stack.request(api + "/batches/by_rest?limit=1&after="
                        + page.path("next").asText())),
                200);
        assertThat(List.of(
                        page.at("/items/0/batch_id").asInt(),
                        next.at("/items/0/batch_id").asInt()))
                .containsExactly(2, 1);
        assertThat(next.path("next").isNull()).isTrue();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"{", "[]", "{}", "{\"dataset\": \"orders\"}", "{\"dataset\": \"orders\", \"uploads\": 5}", ""})
    void aBadBodyIsAProblemWithACode(String body) {
        HttpResponse<String> response =
                Stack.send(post(stack.url("query-service") + "/v1/batches", "application/json", body));
        assertThat(json(response, 400).path("code").asText()).isEqualTo("BAD_REQUEST");
        assertThat(response.headers().firstValue("Content-Type").orElseThrow()).startsWith("application/problem+json");
    }

    @ParameterizedTest
    @ValueSource(strings = {"ingest-service", "query-service"})
    void anUploadThatIsCutOffIsNotKept(String service) throws IOException {
        List<String> before = lake.uploads();
        try (Socket socket = new Socket(
                InetAddress.getLoopbackAddress(), URI.create(stack.url(service)).getPort())) {
            socket.getOutputStream()
                    .write(("POST /v1/uploads?name=cut.csv HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer "
                                    + stack.token() + "\r\nTransfer-Encoding: chunked\r\n\r\n4\r\nn\n1\n\r\n")
                            .getBytes(StandardCharsets.UTF_8));
            await().atMost(Duration.ofSeconds(30)).until(() -> !before.containsAll(lake.uploads()));
        }
        await().atMost(Duration.ofSeconds(30)).until(() -> before.containsAll(lake.uploads()));
    }

    @Test
    void aPurgeDeletesNothingThatIsInTheRegistry() {
        String runId = json(
                        Stack.send(post(
                                stack.url("workflows") + "/v1/runs/purge",
                                "application/json",
                                "{\"tables\": [\"silver.orders_v1\"]}")),
                        202)
                .path("run_id")
                .asText();
        stack.assay("runs", runId, "--wait").exits(1).says("was not purged");
        assertThat(stack.rows("SELECT count(*) FROM silver.orders")).containsExactly("3");
    }
}
