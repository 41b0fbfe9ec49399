package dev.assay.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.sun.net.httpserver.HttpServer;
import dev.assay.core.Folders;
import dev.assay.core.Service;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/**
 * Runs the commands, variables and health checks of docker-compose.yml as plain processes of the release. Only hosts,
 * ports and paths are exchanged for local ones.
 */
class ComposeServicesIT {
    private final Path release = Release.unpacked();
    private final Stack servers = new Stack("compose", Map.of());
    private final Map<String, String> localFor = new LinkedHashMap<>();
    private final List<Process> processes = new ArrayList<>();
    private final Queue<String> spans = new ConcurrentLinkedQueue<>();
    private HttpServer collector;
    private ComposeFile compose;

    @AfterEach
    void stop() {
        processes.forEach(Process::destroyForcibly);
        processes.forEach(process -> process.onExit().join());
        if (collector != null) {
            collector.stop(0);
        }
        servers.close();
    }

    @Test
    void theServicesRunTheDemoWithTheFilesSettings() throws IOException, SQLException {
        compose = ComposeFile.read(servers.folder);
        servers.local().upServers(line -> {});
        makePostgresNew();
        mapToThisMachine();

        List<String> provision =
                local(ComposeFile.texts(compose.service("provision").path("command")));
        Result.of(provision, Map.of(), servers.folder).exits(2).says("ASSAY_POSTGRES_URL", "ASSAY_GOLD_DB_PASSWORD");
        Result.of(provision, variables("provision"), servers.folder).exits(0).says("assay_silver");
        // Compose runs it at every start.
        Result.of(provision, variables("provision"), servers.folder).exits(0);
        assertThat(isHealthy(Service.QUERY)).isFalse();
        for (Service service : Service.values()) {
            start(service);
        }
        for (Service service : Service.values()) {
            await().atMost(Duration.ofMinutes(3))
                    .pollInterval(Duration.ofMillis(500))
                    .failFast(() -> !processes.stream().allMatch(Process::isAlive))
                    .until(() -> isHealthy(service));
        }

        ComposeFile.assertTheDemoRuns(
                servers.folder, url(Service.QUERY).toString(), compose.secrets().get("ASSAY_TOKEN"));
        await().untilAsserted(() -> assertThat(String.join("", spans)).contains("ingest-service", "silver-service"));
    }

    /** As the image leaves it: the administrator's password is set, and there is nothing of Assay's. */
    private void makePostgresNew() throws IOException, SQLException {
        Path secret = servers.home.resolve("secrets/postgres-password");
        String password = compose.environment("postgres").get("POSTGRES_PASSWORD");
        try (Connection admin = DriverManager.getConnection(
                        servers.url("postgres").replaceFirst("/assay$", "/postgres"),
                        "postgres",
                        Files.readString(secret).strip());
                Statement sql = admin.createStatement()) {
            sql.execute("DROP DATABASE assay");
            sql.execute("DROP ROLE assay_analyst");
            for (Service service : Service.values()) {
                sql.execute("DROP ROLE " + service.schema());
            }
            sql.execute("ALTER ROLE postgres PASSWORD '" + password + "'");
        }
        Files.writeString(secret, password);
    }

    private void mapToThisMachine() throws IOException {
        // The local Jaeger is too old for OTLP.
        collector = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        collector.createContext("/v1/traces", exchange -> {
            spans.add(new String(exchange.getRequestBody().readAllBytes(), StandardCharsets.ISO_8859_1));
            exchange.sendResponseHeaders(200, -1);
            exchange.close();
        });
        collector.start();
        localFor.put("jaeger:4318", "127.0.0.1:" + collector.getAddress().getPort());
        localFor.put(
                "postgres:5432",
                URI.create(servers.url("postgres").replace("jdbc:", "")).getAuthority());
        localFor.put("temporal:7233", URI.create(servers.url("temporal")).getAuthority());
        for (Service service : Service.values()) {
            localFor.put(
                    service.moduleName() + ":"
                            + compose.environment(service.moduleName()).get("ASSAY_HTTP_PORT"),
                    url(service).getAuthority());
        }
        localFor.put("0.0.0.0", "127.0.0.1");
        localFor.put("/opt/assay", release.toString());
        localFor.put(
                "/var/lib/assay/lake",
                Folders.create(servers.folder.resolve("lake")).toString());
        String key = compose.secrets()
                .get(compose.model().at("/secrets/master-key/environment").asText());
        localFor.put("/run/secrets/master-key", servers.write("master-key", key).toString());
    }

    private void start(Service service) throws IOException {
        String name = service.moduleName();
        ProcessBuilder command = new ProcessBuilder(
                        local(ComposeFile.texts(compose.service(name).path("command"))))
                .directory(servers.folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(servers.home.resolve("logs/" + name + ".log").toFile());
        command.environment().clear();
        command.environment().putAll(variables(service));
        // What the image provides.
        command.environment().put("PATH", System.getenv("PATH"));
        command.environment().put("JAVA_HOME", System.getProperty("java.home"));
        command.environment()
                .put(
                        "TMPDIR",
                        Folders.create(servers.folder.resolve("tmp/" + name)).toString());
        // Only for the test's speed.
        command.environment().put("ASSAY_JAVA_OPTIONS", "-XX:TieredStopAtLevel=1");
        processes.add(command.start());
    }

    private boolean isHealthy(Service service) {
        List<String> check =
                ComposeFile.texts(compose.service(service.moduleName()).at("/healthcheck/test"));
        return Result.of(local(check.subList(1, check.size())), variables(service), servers.folder)
                        .status()
                == 0;
    }

    private Map<String, String> variables(Service service) {
        Map<String, String> variables = variables(service.moduleName());
        variables.replace("ASSAY_HTTP_PORT", Integer.toString(url(service).getPort()));
        return variables;
    }

    private Map<String, String> variables(String container) {
        Map<String, String> variables = new HashMap<>(compose.environment(container));
        variables.replaceAll((name, value) -> local(value));
        return variables;
    }

    private List<String> local(List<String> words) {
        return words.stream().map(this::local).toList();
    }

    private String local(String text) {
        String mapped = text;
        for (Map.Entry<String, String> each : localFor.entrySet()) {
            mapped = mapped.replace(each.getKey(), each.getValue());
        }
        return mapped;
    }

    private URI url(Service service) {
        return servers.local().access().orElseThrow().url(service);
    }
}
