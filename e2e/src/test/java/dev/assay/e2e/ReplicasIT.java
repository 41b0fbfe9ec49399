package dev.assay.e2e;

import static dev.assay.e2e.SharedStack.inbox;
import static dev.assay.e2e.SharedStack.stack;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.core.Json;
import dev.assay.core.Service;
import dev.assay.stack.DatabaseLogin;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Two of every service, with the requests shared out as a load balancer would. */
@OnSharedStack
class ReplicasIT {
    private static final Map<String, String> TWO_OF_EACH = Map.of(
            "ASSAY_REPLICAS",
            Stream.of(Service.values()).map(each -> each.moduleName() + "=2").collect(Collectors.joining(",")));
    private static final String ID = "name: id, logicalType: integer, primaryKey: true";

    private static Map<String, String> urls;

    @BeforeAll
    static void doubleEveryService() {
        stack.assayWith(TWO_OF_EACH, "", "up").exits(0);
        urls = stack.assay("status", "--json")
                .json()
                .path("services")
                .valueStream()
                .collect(Collectors.toMap(
                        each -> each.path("name").asText(),
                        each -> each.path("url").asText()));
    }

    @AfterAll
    static void upWithFewerStopsTheRest() {
        long pid = stack.service("workflows-2").path("pid").asLong();
        assertThat(stack.assay("up").exits(0).out()).doesNotContain("workflows-2");
        assertThat(ProcessHandle.of(pid).filter(ProcessHandle::isAlive)).isEmpty();
    }

    private static String url(String service, int turn) {
        return urls.get(turn % 2 == 0 ? service : service + "-2");
    }

    private static JsonNode post(String url, String type, String body) {
        HttpResponse<String> response =
                Stack.send(stack.request(url).header("Content-Type", type).POST(BodyPublishers.ofString(body)));
        assertThat(response.statusCode()).as(response.body()).isBetween(200, 202);
        return Json.read(response.body(), JsonNode.class);
    }

    /** One replica takes the upload, and the other makes the batch. */
    private static JsonNode land(String dataset, String csv, int turn) {
        String upload = post(url("ingest-service", turn) + "/v1/uploads?name=rows.csv", "text/csv", csv)
                .path("upload_id")
                .asText();
        return post(
                url("ingest-service", turn + 1) + "/v1/batches",
                "application/json",
                "{\"dataset\": \"%s\", \"uploads\": [\"%s\"]}".formatted(dataset, upload));
    }

    private static Connection database(Service service) throws SQLException {
        DatabaseLogin login = stack.login(service);
        return DriverManager.getConnection(login.jdbcUrl(), service.schema(), login.password());
    }

    private static String ask(Connection database, String sql) throws SQLException {
        try (Statement statement = database.createStatement();
                ResultSet rows = statement.executeQuery(sql)) {
            assertThat(rows.next()).isTrue();
            return rows.getString(1);
        }
    }

    @Test
    void loadsAtOnceAreNumberedSealedAndMergedAsByOneProcess() {
        stack.write("relays/gold/relay_count.sql", "SELECT count(*) AS n FROM silver.relays");
        stack.assay(
                        "apply",
                        stack.project(
                                "relays", ID, "name: runner, logicalType: string, customProperties: {subject: runner}"))
                .exits(0);

        // Each file is sent twice, and all have the key 0.
        List<CompletableFuture<JsonNode>> sending = IntStream.range(0, 8)
                .mapToObj(turn -> CompletableFuture.supplyAsync(
                        () -> land("relays", "id,runner\n0,r%1$s\n%1$s,r%1$s\n".formatted(turn / 2 + 1), turn),
                        task -> new Thread(task).start()))
                .toList();
        List<JsonNode> runs = sending.stream().map(CompletableFuture::join).toList();
        runs.forEach(run ->
                stack.assay("runs", run.path("run_id").asText(), "--wait").exits(0));

        assertThat(runs.stream().map(run -> run.path("batch_id").asInt()))
                .containsExactlyInAnyOrder(1, 1, 2, 2, 3, 3, 4, 4);
        assertThat(stack.rows("""
                        SELECT (SELECT count(*) FROM bronze.relays), (SELECT n FROM gold.relay_count), _batch_id,
                            runner = (SELECT max(runner) FROM bronze.relays WHERE _batch_id = 4)
                        FROM silver.relays WHERE id = 0""")).containsExactly("8,5,4,true");
    }

    @Test
    void aContractThatOneReplicaTakesIsKnownToTheOtherAndAFailureIsToldOnce() {
        String header = "status: active\nsupport: [{channel: alerts, url: '" + inbox.url("baton-owner") + "'}]";
        for (int turn = 0; turn < 2; turn++) {
            String version = "1.0." + turn;
            JsonNode plan = post(
                    url("contract-service", turn) + "/v1/contracts",
                    "application/yaml",
                    Stack.contract("batons", version, header, ID + ", description: take " + turn));
            assertThat(Stack.send(stack.request(url("contract-service", turn + 1) + "/v1/datasets/batons"))
                            .body())
                    .contains(version);
            if (plan.hasNonNull("run_id")) {
                stack.assay("runs", plan.path("run_id").asText(), "--wait").exits(0);
            }
        }

        stack.load("batons", "id,ID\n1,2\n").exits(2);
        stack.load("batons", "id,Id\n1,2\n").exits(2);
        inbox.first("baton-owner", "run.failed");
        await().atMost(Duration.ofSeconds(30)).untilAsserted(() -> {
            try (Connection registry = database(Service.CONTRACT)) {
                assertThat(ask(registry, "SELECT untold FROM failure_alerts WHERE subject = 'batons'"))
                        .isEqualTo("1");
            }
        });
        assertThat(inbox.received("baton-owner", "run.failed")).hasSize(1);
    }

    @Test
    void aWriterWaitsForAnothersLockAndOutlivesADeadReplica() throws SQLException {
        stack.assay("apply", stack.project("legs", ID)).exits(0);
        String lock = "hashtextextended('assay_silver silver.legs_v1', 0)";
        String runId;
        try (Connection thirdReplica = database(Service.SILVER)) {
            ask(thirdReplica, "SELECT pg_advisory_lock(" + lock + ")");
            runId = land("legs", "id\n1\n", 0).path("run_id").asText();
            await().atMost(Duration.ofMinutes(1))
                    .until(() -> ask(
                                    thirdReplica,
                                    "SELECT count(*) FROM pg_stat_activity WHERE pg_backend_pid() = ANY (pg_blocking_pids(pid))")
                            .equals("1"));
            assertThat(stack.rows("FROM silver.legs")).isEmpty();
            stack.killReplica("silver-service");
        }
        try {
            stack.assay("runs", runId, "--wait").exits(0).says("1 inserted");
        } finally {
            stack.assayWith(TWO_OF_EACH, "", "up").exits(0);
        }
    }

    @Test
    void aConsoleLinkWorksOnceAtAnyReplica() {
        String ticket = ticket();

        assertThat(signIn(ticket, 1).body()).contains(stack.token());
        assertThat(signIn(ticket, 0).statusCode()).isEqualTo(401);
    }

    private static String ticket() {
        return post(url("query-service", 0) + "/v1/sign-ins", "application/json", "")
                .toString()
                .replaceFirst(".*#/sign-in/([0-9a-f]+).*", "$1");
    }

    private static HttpResponse<String> signIn(String ticket, int turn) {
        return Stack.send(HttpRequest.newBuilder(URI.create(url("query-service", turn) + "/console/sign-in"))
                .header("Assay-Ticket", ticket)
                .POST(BodyPublishers.noBody()));
    }
}
