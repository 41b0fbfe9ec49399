package dev.assay.e2e;

import static dev.assay.stack.TestCertificate.GOOD;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.core.Service;
import dev.assay.stack.DatabaseLogin;
import dev.assay.stack.TestCertificate;
import dev.assay.stack.TestTemporal;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Only the first command has the settings: the home remembers them. */
class TlsIT {
    private static final String API_KEY = "ASSAY_TEMPORAL_API_KEY";

    @Test
    void theDemoRunsWithTlsOnEveryConnection() throws IOException, SQLException {
        try (TestTemporal temporal = new TestTemporal(GOOD, true);
                Stack stack = new Stack("tls", Map.of("ASSAY_SERVERS", "embedded"))) {
            temporal.require("right");
            Map<String, String> settings = new HashMap<>(GOOD.settings());
            settings.putAll(Map.of(
                    "ASSAY_TEMPORAL_ADDRESS",
                    temporal.address(),
                    "ASSAY_TEMPORAL_NAMESPACE",
                    "lake",
                    "ASSAY_TEMPORAL_TLS_CA",
                    TestCertificate.ca().toString(),
                    "ASSAY_TEMPORAL_TLS_CERTIFICATE",
                    GOOD.certificate().toString(),
                    "ASSAY_TEMPORAL_TLS_KEY",
                    GOOD.key().toString(),
                    API_KEY,
                    "right"));
            stack.assayWith(settings, "", "up").exits(0);

            stack.kill("silver-service");
            stack.launch("demo").exits(0).says("119.90", "https://127.0.0.1");

            assertThat(temporal.clients).containsExactly("CN=GOOD");
            assertThat(temporal.authorizations).containsExactly("Bearer right");
            assertThat(temporal.namespaces).containsExactly("lake");
            assertTheFrontDoorIsVerified(stack);
            assertNoServiceAnswersInTheClear(stack);
            assertPostgresTakesOnlyTls(stack);

            temporal.require("newer");
            await().atMost(Duration.ofMinutes(1))
                    .pollInterval(Duration.ofSeconds(1))
                    .untilAsserted(() -> stack.assay("up").exits(3).says("refuses the credentials", API_KEY));
        }
    }

    /** It is given no database either, so it could not come as far as listening. */
    @Test
    void aServiceDoesNotStartBeyondLoopbackWithoutTls(@TempDir Path folder) {
        Path jar = Stack.ROOT.resolve("query-service/target/query-service-runner.jar");

        Result.of(
                        List.of(System.getProperty("java.home") + "/bin/java", "-jar", jar.toString()),
                        Map.of("ASSAY_HTTP_HOST", "0.0.0.0"),
                        folder)
                .exits(2)
                .says("beyond loopback", "ASSAY_TLS_PROVIDED_BY");
    }

    private static void assertTheFrontDoorIsVerified(Stack stack) {
        String url = stack.url("query-service");
        Map<String, String> remote = new HashMap<>(Map.of(
                "ASSAY_HOME", stack.folder.resolve("none").toString(), "ASSAY_URL", url, "ASSAY_TOKEN", stack.token()));
        List<String> runs = List.of(Stack.ROOT.resolve("assay").toString(), "runs");
        Result.of(runs, remote, stack.folder).exits(3).says(TestCertificate.UNKNOWN_ISSUER.cause, "ASSAY_TLS_CA");

        remote.put("ASSAY_TLS_CA", TestCertificate.ca().toString());
        Result.of(runs, remote, stack.folder).exits(0).says("orders");
    }

    private static void assertNoServiceAnswersInTheClear(Stack stack) {
        for (Service service : Service.values()) {
            assertThat(ready(stack, service, GOOD.settings())).isZero();
            assertThat(ready(stack, service, Map.of())).isNotZero();
        }
        stack.assayWith(Map.of("ASSAY_URL", stack.url("query-service").replace("https", "http")), "", "runs")
                .exits(3)
                .says("write https://");
    }

    private static int ready(Stack stack, Service service, Map<String, String> settings) {
        Map<String, String> variables = new HashMap<>(settings);
        URI url = stack.local().access().orElseThrow().url(service);
        variables.put("ASSAY_HTTP_PORT", Integer.toString(url.getPort()));
        return Result.of(List.of(Stack.ROOT.resolve("deploy/ready").toString()), variables, stack.folder)
                .status();
    }

    private static void assertPostgresTakesOnlyTls(Stack stack) throws IOException, SQLException {
        DatabaseLogin gold = stack.login(Service.GOLD);
        assertThat(stack.local().variables(Service.GOLD).get("ASSAY_DB_URL")).contains("sslmode=verify-full");
        assertThatThrownBy(() -> DriverManager.getConnection(
                        gold.jdbcUrl().replace("verify-full", "disable"), gold.user(), gold.password()))
                .hasMessageContaining("no encryption");

        JsonNode serving = stack.assay("status", "--json").json().path("serving");
        String password = Files.readString(Path.of(serving.path("password_file").asText()));
        assertThat(serving.path("jdbc_url").asText()).contains("sslmode=verify-full");
        try (Connection analyst = DriverManager.getConnection(
                        serving.path("jdbc_url").asText(), "assay_analyst", password.strip());
                Statement sql = analyst.createStatement();
                ResultSet sum = sql.executeQuery("SELECT sum(revenue) FROM gold.daily_revenue")) {
            assertThat(sum.next()).isTrue();
            assertThat(sum.getString(1)).isEqualTo("148.39");
        }
    }
}
