package dev.assay.workflows.openlineage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import dev.assay.workflows.openlineage.Endpoint.Fate;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class EndpointTest {
    private static final String EVENT = """
            {"eventType": "START", "eventTime": "2026-01-01T00:00:00Z", "producer": "urn:assay",
             "run": {"runId": "01900000-0000-7000-8000-000000000000"}, "job": {"namespace": "assay", "name": "j"}}
            """;

    @ParameterizedTest
    @CsvSource({"201, TAKEN", "302, UNAVAILABLE", "401, UNAVAILABLE", "422, REFUSED", "500, FAILED", "503, UNAVAILABLE"
    })
    void onlyASuccessIsADeliveryAndOnlyABadEventIsGivenUp(int status, Fate fate) throws IOException {
        List<String> requests = new CopyOnWriteArrayList<>();
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            exchange.getRequestBody().readAllBytes();
            requests.add(exchange.getRequestURI() + " "
                    + exchange.getRequestHeaders().getFirst("Authorization"));
            exchange.getResponseHeaders().add("Location", "/login");
            exchange.sendResponseHeaders(status, -1);
            exchange.close();
        });
        server.start();
        String url = "http://127.0.0.1:" + server.getAddress().getPort() + "/";
        try (Endpoint endpoint = new Endpoint(
                OpenLineageSettings.from(Map.of("ASSAY_OPENLINEAGE_URL", url, "ASSAY_OPENLINEAGE_API_KEY", "k"))
                        .orElseThrow())) {
            assertThat(endpoint.send(EVENT).fate()).isEqualTo(fate);
            assertThat(requests).containsExactly("/api/v1/lineage Bearer k");
        } finally {
            server.stop(0);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"lineage.example.com", "ftp://example.com", "http://a b", "https://me:secret@example.com"})
    void aWrongUrlIsRefusedWithoutBeingRepeated(String url) {
        assertThatThrownBy(() -> OpenLineageSettings.from(Map.of("ASSAY_OPENLINEAGE_URL", url)))
                .hasMessageContaining("ASSAY_OPENLINEAGE_URL must be like")
                .hasMessageNotContaining("secret");
    }
}
