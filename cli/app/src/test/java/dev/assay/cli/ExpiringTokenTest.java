package dev.assay.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpServer;
import dev.assay.api.Problem;
import dev.assay.cli.shell.Shell;
import dev.assay.cli.shell.Terminal;
import dev.assay.core.ErrorCode;
import dev.assay.core.Json;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Against a front door that starts a run, and from then on refuses the token. */
class ExpiringTokenTest {
    /** Has what each reply before that needs. */
    private static final String REPLY = """
            {"name": "orders", "majors": [{"major": 1, "version": "1.0.0", "state": "live"}], "bytes": 1000, "upload_id": "u", "run_id": "01JF3"}
            """;

    private final ByteArrayOutputStream out = new ByteArrayOutputStream();
    private final ByteArrayOutputStream err = new ByteArrayOutputStream();
    private HttpServer door;

    @TempDir
    Path home;

    @BeforeEach
    void open() throws IOException {
        door = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        door.createContext("/", exchange -> {
            exchange.getRequestBody().readAllBytes();
            boolean expired = exchange.getRequestURI().getPath().contains("01JF3");
            exchange.getResponseHeaders().add("Content-Type", expired ? Problem.MEDIA_TYPE : "application/json");
            byte[] body = (expired
                            ? Json.write(Problem.of(ErrorCode.UNAUTHENTICATED, "The token has expired."))
                            : REPLY)
                    .getBytes(UTF_8);
            exchange.sendResponseHeaders(expired ? 401 : 200, body.length);
            exchange.getResponseBody().write(body);
            exchange.close();
        });
        door.start();
    }

    @AfterEach
    void close() {
        door.stop(0);
    }

    @ParameterizedTest
    @ValueSource(strings = {"load orders -", "maintain", "source run shop"})
    void theUserIsLeftTheRunsId(String command) {
        Shell shell = new Shell(
                Map.of(
                        "ASSAY_URL",
                        "http://127.0.0.1:" + door.getAddress().getPort(),
                        "ASSAY_TOKEN",
                        "token",
                        "ASSAY_HOME",
                        home.toString()),
                home,
                new ByteArrayInputStream("id\n1\n".getBytes(UTF_8)),
                new Terminal(out, err, false));

        int status = new Assay(shell).run((command + " --json").split(" "));

        assertThat(err.toString(UTF_8)).contains("does not accept this token", "`assay runs 01JF3 --wait`");
        JsonNode printed = Json.read(out.toString(UTF_8), JsonNode.class);
        assertThat(printed.path("run_id").asText()).isEqualTo("01JF3");
        assertThat(printed.at("/error/code").asText()).isEqualTo("UNAUTHENTICATED");
        assertThat(status).isEqualTo(4);
    }
}
