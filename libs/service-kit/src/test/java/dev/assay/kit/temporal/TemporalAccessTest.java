package dev.assay.kit.temporal;

import static dev.assay.stack.TestCertificate.GOOD;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import dev.assay.kit.config.TestConfig;
import dev.assay.stack.TestCertificate;
import dev.assay.stack.TestTemporal;
import io.grpc.Status;
import io.temporal.api.workflowservice.v1.DescribeNamespaceRequest;
import io.temporal.client.WorkflowClient;
import io.temporal.client.WorkflowOptions;
import io.temporal.serviceclient.WorkflowServiceStubs;
import io.temporal.worker.WorkerFactory;
import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

@Timeout(120)
class TemporalAccessTest {
    private final Map<String, String> variables =
            new HashMap<>(Map.of("ASSAY_TEMPORAL_TLS_CA", TestCertificate.ca().toString()));

    @WorkflowInterface
    public interface Echo {
        @WorkflowMethod
        String run(String text);
    }

    public static final class Repeat implements Echo {
        @Override
        public String run(String text) {
            return text;
        }
    }

    @Test
    void anApiKeyArrivesAndAWrongOneIsNamedButNotQuoted() {
        try (TestTemporal server = new TestTemporal(GOOD, false)) {
            server.require("right");
            variables.put("ASSAY_TEMPORAL_API_KEY", "mistyped");
            assertThat(refusalBy(server).orElseThrow())
                    .contains("refuses the credentials", "no such key", "ASSAY_TEMPORAL_API_KEY")
                    .doesNotContain("mistyped");

            variables.put("ASSAY_TEMPORAL_API_KEY", "right");
            assertAWorkflowRunsOn(server);
            assertThat(server.authorizations).containsExactly("Bearer right");
        }
    }

    @Test
    void aClientsCertificateArrivesAndALackOfOneIsNamed() {
        try (TestTemporal server = new TestTemporal(GOOD, true)) {
            // A server's hanging up may overtake its alert, and a service asks every second.
            await().atMost(Duration.ofMinutes(1))
                    .untilAsserted(() -> assertThat(refusalBy(server).orElse(""))
                            .contains("refuses the client's certificate", "ASSAY_TEMPORAL_TLS_CERTIFICATE"));

            variables.put("ASSAY_TEMPORAL_TLS_CERTIFICATE", GOOD.certificate().toString());
            variables.put("ASSAY_TEMPORAL_TLS_KEY", GOOD.key().toString());
            assertAWorkflowRunsOn(server);
            assertThat(server.clients).containsExactly("CN=GOOD");
        }
    }

    @ParameterizedTest
    @MethodSource(TestCertificate.WRONG)
    void aServerWithAWrongCertificateGetsNoKey(TestCertificate wrong) {
        variables.put("ASSAY_TEMPORAL_API_KEY", "right");
        try (TestTemporal server = new TestTemporal(wrong, false)) {
            assertThat(refusalBy(server).orElseThrow()).contains(wrong.cause);
            assertThat(server.authorizations).isEmpty();
        }
    }

    @Test
    void theServersNameMayDifferFromItsAddress() {
        variables.put("ASSAY_TEMPORAL_TLS_SERVER_NAME", "elsewhere.invalid");
        try (TestTemporal server = new TestTemporal(TestCertificate.WRONG_NAME, false)) {
            assertAWorkflowRunsOn(server);
        }
    }

    @Test
    void anApiKeyGoesInTheClearOnlyToLoopback() {
        variables.clear();
        variables.putAll(Map.of("ASSAY_TEMPORAL_API_KEY", "hunter2", "ASSAY_TEMPORAL_TLS", ""));
        assertThat(access("temporal.invalid:7233").options().getSslContext()).isNotNull();

        variables.put("ASSAY_TEMPORAL_TLS", "false");
        assertThat(access("127.0.0.1:7233").options().getEnableHttps()).isFalse();
        assertThatThrownBy(() -> access("temporal.invalid:7233").options())
                .hasMessageContaining("in the clear")
                .hasMessageNotContaining("hunter2");
    }

    @Test
    void aMissingNamespaceIsARefusalAndAnOutageIsNot() {
        variables.put("ASSAY_TEMPORAL_NAMESPACE", "lake");
        TemporalAccess access = access("temporal.invalid:7233");

        assertThat(access.refusal(Status.NOT_FOUND.asRuntimeException()).orElseThrow())
                .contains("has no namespace lake");
        assertThat(access.refusal(Status.UNAVAILABLE.asRuntimeException())).isEmpty();
    }

    private Optional<String> refusalBy(TestTemporal server) {
        TemporalAccess access = access(server.address());
        WorkflowServiceStubs stubs = WorkflowServiceStubs.newServiceStubs(access.options());
        try {
            return access.refusal(catchThrowable(() -> stubs.blockingStub()
                    .describeNamespace(DescribeNamespaceRequest.newBuilder()
                            .setNamespace("default")
                            .build())));
        } finally {
            stubs.shutdownNow();
        }
    }

    private void assertAWorkflowRunsOn(TestTemporal server) {
        WorkflowServiceStubs stubs =
                WorkflowServiceStubs.newServiceStubs(access(server.address()).options());
        WorkflowClient client = WorkflowClient.newInstance(stubs);
        WorkerFactory workers = WorkerFactory.newInstance(client);
        try {
            workers.newWorker("echo").registerWorkflowImplementationTypes(Repeat.class);
            workers.start();
            WorkflowOptions options =
                    WorkflowOptions.newBuilder().setTaskQueue("echo").build();
            assertThat(client.newWorkflowStub(Echo.class, options).run("hello")).isEqualTo("hello");
        } finally {
            workers.shutdownNow();
            stubs.shutdownNow();
        }
    }

    private TemporalAccess access(String address) {
        variables.put("ASSAY_TEMPORAL_ADDRESS", address);
        return new TemporalAccess(TestConfig.of(variables).temporal());
    }
}
