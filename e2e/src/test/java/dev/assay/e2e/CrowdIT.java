package dev.assay.e2e;

import static dev.assay.e2e.SharedStack.stack;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.api.batches.LoadRequest;
import dev.assay.api.query.QueryRequest;
import dev.assay.api.runs.Run;
import dev.assay.core.Json;
import dev.assay.core.Service;
import dev.assay.stack.DatabaseLogin;
import java.io.ByteArrayOutputStream;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Fifty clients at once. Each test holds up the lake until the stack has said that it is full. */
@OnSharedStack
class CrowdIT {
    private static final int CLIENTS = 50;
    private static final int DATASET_BACKLOG = 20;
    private static final int QUERIES_AT_ONCE = 8;
    private static final Duration PATIENCE = Duration.ofMinutes(3);

    private final String api = stack.url("query-service") + "/v1/";
    private final Set<Integer> turnedAway = ConcurrentHashMap.newKeySet();
    private final AtomicInteger taken = new AtomicInteger();

    /** With a rule about the table, so that each request of events is a batch. */
    private static void apply(String dataset) {
        stack.assay("apply", stack.project(dataset, "name: id, logicalType: integer, unique: true"))
                .exits(0);
    }

    /** No table can be looked up until the connection is closed. */
    private static Connection holdUpTheLake() throws SQLException {
        DatabaseLogin login = stack.login(Service.SILVER);
        Connection connection = DriverManager.getConnection(login.jdbcUrl(), login.user(), login.password());
        connection.setAutoCommit(false);
        try (Statement sql = connection.createStatement()) {
            sql.execute("LOCK TABLE catalog.iceberg_tables");
        }
        return connection;
    }

    private static <T> CompletableFuture<T> begin(Supplier<T> work) {
        return CompletableFuture.supplyAsync(work, task -> new Thread(task).start());
    }

    private static List<CompletableFuture<JsonNode>> crowd(IntFunction<JsonNode> client) {
        return IntStream.range(0, CLIENTS)
                .mapToObj(i -> begin(() -> client.apply(i)))
                .toList();
    }

    private static List<JsonNode> replies(List<CompletableFuture<JsonNode>> clients) {
        await().atMost(PATIENCE).until(() -> clients.stream().allMatch(CompletableFuture::isDone));
        return clients.stream().map(CompletableFuture::join).toList();
    }

    private HttpRequest.Builder post(String route, String json) {
        return stack.request(api + route)
                .header("Content-Type", "application/json")
                .POST(BodyPublishers.ofString(json));
    }

    /** Sends the same request until it is taken, as a client should. */
    private JsonNode insist(int client, HttpRequest.Builder request) {
        while (true) {
            HttpResponse<String> reply = Stack.send(request);
            JsonNode body = Json.read(reply.body(), JsonNode.class);
            if (reply.statusCode() != 429) {
                assertThat(reply.statusCode()).as(reply.body()).isBetween(200, 202);
                taken.incrementAndGet();
                return body;
            }
            assertThat(body.path("code").asText()).isEqualTo("BUSY");
            turnedAway.add(client);
            LockSupport.parkNanos(Duration.ofSeconds(
                            reply.headers().firstValueAsLong("Retry-After").orElseThrow())
                    .toNanos());
        }
    }

    private JsonNode load(int client, String dataset, int id) {
        JsonNode upload = Json.read(
                Stack.send(stack.request(api + "uploads?name=ids.csv")
                                .POST(BodyPublishers.ofString("id\n" + id + "\n")))
                        .body(),
                JsonNode.class);
        LoadRequest batch =
                new LoadRequest(dataset, null, List.of(upload.path("upload_id").asText()), false);
        return insist(client, post("batches", Json.write(batch)).header("Idempotency-Key", "key-" + id));
    }

    private JsonNode event(int client, String dataset, int id) {
        return insist(
                client,
                post("events/" + dataset + "?wait=0", "{\"id\": " + id + "}").header("Idempotency-Key", "key-" + id));
    }

    /** One batch for each key, which every client with that key was told of, and each row once. */
    private void assertLoadedOnce(String dataset, List<JsonNode> replies, int keys) {
        List<Run.Status> ends = replies.stream()
                .map(reply -> await().atMost(PATIENCE)
                        .pollDelay(Duration.ZERO)
                        .until(() -> run(reply.path("run_id").asText()), run -> run.endedAt() != null)
                        .status())
                .toList();
        assertThat(ends).isSubsetOf(Run.Status.PUBLISHED, Run.Status.ALREADY_LOADED);
        assertThat(Collections.frequency(ends, Run.Status.PUBLISHED)).isEqualTo(keys);
        assertThat(replies.stream().map(reply -> reply.path("batch_id").asInt()).distinct())
                .containsExactlyInAnyOrderElementsOf(
                        IntStream.rangeClosed(1, keys).boxed().toList());
        assertThat(stack.rows("SELECT count(*), count(DISTINCT id), (SELECT count(*) FROM bronze.%1$s) FROM silver.%1$s"
                        .formatted(dataset)))
                .containsExactly(keys + "," + keys + "," + keys);
    }

    private Run run(String runId) {
        return Json.read(
                Stack.send(stack.request(api + "runs/" + runId + "?wait=10")).body(), Run.class);
    }

    @Test
    void onOneDatasetTheRestAreTurnedAwayAndNoBatchIsLost() throws SQLException {
        apply("thronged");
        apply("bystanders");
        Path file = stack.write("data/thronged.csv", "id\n100\n");
        ByteArrayOutputStream notes = new ByteArrayOutputStream();
        List<CompletableFuture<JsonNode>> clients;
        CompletableFuture<Result> commandLine;
        List<JsonNode> bystander;
        try (Connection unused = holdUpTheLake()) {
            clients = crowd(i -> i % 2 == 0 ? load(i, "thronged", i % 4) : event(i, "thronged", i));
            await().atMost(PATIENCE)
                    .until(() -> taken.get() >= DATASET_BACKLOG && turnedAway.size() >= CLIENTS - DATASET_BACKLOG);
            commandLine = begin(() -> stack.assayNoting(notes, "load", "thronged", file, "--json"));
            await().atMost(PATIENCE)
                    .until(() -> notes.toString(StandardCharsets.UTF_8).contains("waiting"));
            assertThat(taken).hasValue(DATASET_BACKLOG);

            // Another dataset still has room.
            bystander = replies(List.of(begin(() -> load(CLIENTS, "bystanders", 0))));
        }
        List<JsonNode> replies = new ArrayList<>(replies(clients));
        replies.add(commandLine
                .join()
                .exits(0)
                .says("waiting: thronged has as many batches waiting")
                .json());
        // Two files that half of them repeat, an event of each of the others, and the command line's file.
        assertLoadedOnce("thronged", replies, 2 + CLIENTS / 2 + 1);
        assertLoadedOnce("bystanders", bystander, 1);
    }

    /** One client in ten sends a bad value, and one a misspelt column. */
    @Test
    void eventsShareBatchesAndEachRequestHasItsOwnVerdict() throws SQLException {
        stack.assay(
                        "apply",
                        stack.project("huddled", "name: id, logicalType: integer", "name: email, logicalType: string"))
                .exits(0);
        IntFunction<JsonNode> client = i -> insist(
                i,
                post(
                                "events/huddled?wait=60",
                                i == 7
                                        ? "{\"id\": 7, \"emial\": \"a\"}"
                                        : "[{\"id\": %s, \"email\": \"a\"}, {\"id\": %s}]"
                                                .formatted(i, i % 10 == 0 ? "\"x\"" : 100 + i))
                        .header("Idempotency-Key", "key-" + i));
        List<CompletableFuture<JsonNode>> clients;
        try (Connection unused = holdUpTheLake()) {
            clients = crowd(client);
            await().atMost(PATIENCE).until(() -> storedKeys("huddled") == CLIENTS);
        }

        List<JsonNode> receipts = replies(clients);
        for (int i = 0; i < CLIENTS; i++) {
            JsonNode receipt = receipts.get(i);
            assertThat(receipt.path("status").asText()).as("%s", receipt).isEqualTo(i == 7 ? "blocked" : "published");
            assertThat(receipt.path("stored").asInt()).isEqualTo(i == 7 ? 1 : 2);
            assertThat(receipt.path("rejected").findValuesAsText("event"))
                    .isEqualTo(i % 10 == 0 ? List.of("2") : List.of());
        }
        assertThat(receipts.stream().map(receipt -> receipt.path("batch_id")).distinct())
                .hasSizeLessThan(10);
        JsonNode repeat = client.apply(40);
        assertThat(repeat.path("status").asText()).isEqualTo("already_loaded");
        assertThat(repeat.path("rejected")).isEqualTo(receipts.get(40).path("rejected"));
        assertThat(
                        stack.rows(
                                "SELECT count(*), count(DISTINCT id), (SELECT count(*) FROM bronze.huddled) FROM silver.huddled"))
                .containsExactly("93,93,99");
    }

    private static int storedKeys(String dataset) throws SQLException {
        DatabaseLogin login = stack.login(Service.INGEST);
        try (Connection connection = DriverManager.getConnection(login.jdbcUrl(), login.user(), login.password());
                Statement sql = connection.createStatement();
                ResultSet count = sql.executeQuery("""
                        SELECT count(*) FROM (SELECT dataset, idempotency_key FROM event_keys
                        UNION ALL SELECT dataset, idempotency_key FROM batches) k WHERE dataset = '%s' AND idempotency_key LIKE 'key-%%'
                        """.formatted(dataset))) {
            count.next();
            return count.getInt(1);
        }
    }

    @Test
    void queriesBeyondCapacityAreTurnedAwayAndThenAnswered() throws SQLException {
        List<CompletableFuture<JsonNode>> clients;
        try (Connection unused = holdUpTheLake()) {
            clients = crowd(i -> insist(
                    i,
                    post(
                            "queries",
                            Json.write(new QueryRequest("SELECT " + i + " FROM gold.daily_revenue LIMIT 1", null)))));
            await().atMost(PATIENCE).until(() -> turnedAway.size() == CLIENTS - QUERIES_AT_ONCE);
        }
        assertThat(replies(clients))
                .map(reply -> reply.at("/rows/0/0").asInt(-1))
                .isEqualTo(IntStream.range(0, CLIENTS).boxed().toList());
    }
}
