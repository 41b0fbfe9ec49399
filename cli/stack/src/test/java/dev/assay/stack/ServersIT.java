package dev.assay.stack;

import static dev.assay.stack.TestHome.named;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.assay.core.Service;
import io.temporal.api.enums.v1.WorkflowExecutionStatus;
import io.temporal.client.WorkflowClient;
import io.temporal.client.WorkflowOptions;
import io.temporal.client.WorkflowStub;
import io.temporal.serviceclient.WorkflowServiceStubs;
import io.temporal.serviceclient.WorkflowServiceStubsOptions;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ServersIT {
    private static final String TRACE = "4bf92f3577b34da6a3ce929d0e0e4736";

    @TempDir
    Path folder;

    @Test
    void oneHomeInAPrivateFolderMovesBetweenCondaTheFallbackAndPath() throws Exception {
        TestHome.requireProgram("micromamba", "mamba", "conda");
        Disk.permit(folder, "rwx------");
        try (TestHome home = new TestHome(folder)) {
            Map<String, String> fallback = Map.copyOf(home.env);
            home.env.keySet().removeAll(List.of("ASSAY_SERVERS", "ASSAY_PROGRAMS"));
            StackStatus conda = home.stack().upServers(home.progress::add);
            assertThat(conda.services())
                    .as("%s", home.progress)
                    .hasSize(3)
                    .allMatch(server -> server.origin() == Origin.CONDA);
            assertThat(conda.notice()).isNull();
            assertThat(Probes.http(conda.temporalUi())).isEmpty();
            assertOnlyLoopback(conda);
            home.sql(Service.SILVER, "CREATE TABLE kept AS SELECT 'conda' AS writer");
            withTemporal(home, ServersIT::startWorkflow);
            sendSpan(home.stack().variables(Service.QUERY).get("ASSAY_TRACING_ZIPKIN_URL"));
            URI trace = conda.jaegerUi().resolve("/api/traces/" + TRACE);
            Await.until(() -> Probes.http(trace).isEmpty());
            home.stack().down();

            home.env.putAll(fallback);
            StackStatus embedded = home.stack().upServers(line -> {});
            assertThat(embedded.services())
                    .extracting(ProcessStatus::origin)
                    .containsExactly(Origin.EMBEDDED, Origin.EMBEDDED, Origin.ABSENT);
            assertThat(embedded.temporalUi()).isNull();
            assertOnlyLoopback(embedded);
            home.sql(Service.SILVER, "INSERT INTO kept VALUES ('embedded')");
            home.stack().down();

            Path postgres = CondaEnvironment.install(
                            home.installation.resolve("environment.yml"),
                            home.root.resolve("programs"),
                            Map.of(),
                            line -> {})
                    .orElseThrow()
                    .program("postgres");
            home.env.putAll(
                    Map.of("ASSAY_SERVERS", "path", "PATH", postgres.getParent().toString()));
            assertThat(home.stack().upServers(line -> {}).services())
                    .allMatch(server -> server.origin() == Origin.PATH);
            assertThat(home.sql(Service.SILVER, "SELECT writer FROM kept ORDER BY 1"))
                    .containsExactly("conda", "embedded");
            withTemporal(home, client -> assertRunning(client.newUntypedWorkflowStub("waiting")));
            assertThat(Probes.http(trace)).isEmpty();

            assertAnotherHomeCanUseThem(home);
        }
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(folder)))
                .isEqualTo("rwx------");
    }

    @Test
    void theEmbeddedTemporalServesOtherProcessesAndDoesNotSkipTime() throws IOException {
        try (TestHome home = new TestHome(folder)) {
            home.stack().upServers(line -> {});

            withTemporal(home, client -> {
                WorkflowStub workflow = startWorkflow(client);
                assertThatThrownBy(() -> workflow.getResult(1, TimeUnit.SECONDS, Void.class))
                        .isInstanceOf(TimeoutException.class);
                assertRunning(workflow);
            });
            assertThat(home.root.resolve("logs/temporal.log")).content().doesNotContain("WARNING");
        }
    }

    private void assertAnotherHomeCanUseThem(TestHome owner) throws IOException {
        Map<String, String> addresses = owner.stack().variables(Service.QUERY);
        try (TestHome guest = new TestHome(folder.resolve("guest"))) {
            List.of("ASSAY_TEMPORAL_ADDRESS", "ASSAY_TEMPORAL_UI_URL", "ASSAY_JAEGER_URL")
                    .forEach(name -> guest.env.put(name, addresses.get(name)));
            guest.env.put(
                    "ASSAY_TRACING_OTLP_URL",
                    owner.ports.url(ServerPort.JAEGER_COLLECTOR_HTTP).toString());
            Map<String, String> given = Map.copyOf(guest.env);

            StackStatus status = guest.stack().upServers(line -> {});

            assertThat(List.of(named(status, "temporal"), named(status, "jaeger")))
                    .allMatch(server -> server.healthy() && server.origin() == Origin.EXTERNAL);
            assertThat(guest.stack().variables(Service.GOLD))
                    .containsAllEntriesOf(given)
                    .doesNotContainKey("ASSAY_TRACING_ZIPKIN_URL");
            assertThat(guest.stack().down()).containsExactly("postgres");
        }
    }

    private static void assertOnlyLoopback(StackStatus status) {
        List<String> sockets = new Command(List.of(TestHome.requireProgram("ss"), "-Hlntup"))
                .output()
                .orElseThrow()
                .lines()
                .toList();
        status.services().stream()
                .filter(server -> server.pid() != null)
                .forEach(server -> assertThat(sockets)
                        .filteredOn(socket -> socket.contains("pid=" + server.pid() + ","))
                        .isNotEmpty()
                        .allMatch(socket -> socket.split("\\s+")[4].contains("127.0.0.1")));
    }

    /** No worker takes it, so it runs until its hour is over. */
    private static WorkflowStub startWorkflow(WorkflowClient client) {
        WorkflowStub workflow = client.newUntypedWorkflowStub(
                "Wait",
                WorkflowOptions.newBuilder()
                        .setWorkflowId("waiting")
                        .setTaskQueue("unserved")
                        .setWorkflowRunTimeout(Duration.ofHours(1))
                        .build());
        workflow.start();
        return workflow;
    }

    private static void assertRunning(WorkflowStub workflow) {
        assertThat(workflow.describe().getStatus())
                .isEqualTo(WorkflowExecutionStatus.WORKFLOW_EXECUTION_STATUS_RUNNING);
    }

    private static void withTemporal(TestHome home, Consumer<WorkflowClient> use) {
        String address = home.stack().variables(Service.WORKFLOWS).get("ASSAY_TEMPORAL_ADDRESS");
        WorkflowServiceStubs stubs = WorkflowServiceStubs.newConnectedServiceStubs(
                WorkflowServiceStubsOptions.newBuilder().setTarget(address).build(), Duration.ofMinutes(1));
        try {
            use.accept(WorkflowClient.newInstance(stubs));
        } finally {
            stubs.shutdownNow();
        }
    }

    private static void sendSpan(String zipkinUrl) throws IOException, InterruptedException {
        String spans = """
                [{"traceId": "%s", "id": "00f067aa0ba902b7", "name": "load", "timestamp": %d000, "duration": 1,
                  "localEndpoint": {"serviceName": "ingest-service"}}]
                """.formatted(TRACE, System.currentTimeMillis());
        HttpRequest request = HttpRequest.newBuilder(URI.create(zipkinUrl))
                .version(HttpClient.Version.HTTP_1_1)
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofString(spans))
                .build();
        assertThat(HttpClient.newHttpClient()
                        .send(request, HttpResponse.BodyHandlers.discarding())
                        .statusCode())
                .isEqualTo(202);
    }
}
