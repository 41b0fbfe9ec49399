package dev.assay.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import dev.assay.api.registry.DatasetEntry;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A run waits for ever for a service that is out of reach, so nothing else may pass for that. */
class ApiClientTest {

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            200 | text/html                | <html>                | 0 | BAD_REPLY   | Unexpected character ('<'
            200 | application/json         | {"majors": "one"}     | 0 | BAD_REPLY   | GET /v1/datasets/orders
            200 | application/json         | {"majors": [{"major": | 0 | BAD_REPLY   | end-of-input
            409 | application/problem+json | no                    | 0 | BAD_REPLY   | Unrecognized token 'no'
            404 | text/html                | <html>                | 0 | BAD_REPLY   | HTTP 404
            503 | text/html                | <html>                | 0 | UNREACHABLE | HTTP 503
            200 | application/json         | {"majors": [{"major": | 9 | UNREACHABLE | out of reach
            """)
    void anUnreadableAnswerIsToldFromALostOne(
            int status, String type, String body, int lost, ErrorCode code, String cause) throws IOException {
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            exchange.getResponseHeaders().set("Content-Type", type);
            exchange.sendResponseHeaders(status, body.length() + lost);
            exchange.getResponseBody().write(body.getBytes(UTF_8));
            exchange.getResponseBody().flush();
            exchange.getResponseBody().close();
        });
        server.start();
        try {
            URI url = URI.create("http://127.0.0.1:" + server.getAddress().getPort());
            ApiClient client = new ApiClient(service -> url, "token", Duration.ofSeconds(30), Map::of);

            assertThatThrownBy(() -> client.get("/v1/datasets/orders", DatasetEntry.class))
                    .isInstanceOfSatisfying(
                            AssayException.class, e -> assertThat(e.code()).isEqualTo(code))
                    .hasMessageContaining(cause);
        } finally {
            server.stop(0);
        }
    }
}
