package dev.assay.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.assay.api.Busy;
import dev.assay.api.Problem;
import dev.assay.core.ErrorCode;
import dev.assay.core.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;

/** Records requests on loopback, and gives the answers that it was told to, in order; after those, a 404. */
final class FakeService implements AutoCloseable {
    final List<Received> requests = new CopyOnWriteArrayList<>();
    final BlockingQueue<IOException> brokenRequests = new LinkedBlockingQueue<>();

    private final Queue<Answer> answers = new ConcurrentLinkedQueue<>();
    private final HttpServer server;

    /** @param line such as {@code GET /v1/runs?limit=1}, as it was sent */
    record Received(String line, Headers headers, String body) {}

    /** @param lost bytes that are announced and never sent */
    record Answer(int status, String type, String body, int lost) {
        static final Answer HANG_UP = new Answer(0, "", "", 0);

        static Answer json(String body) {
            return new Answer(200, "application/json", body, 0);
        }

        static Answer problem(ErrorCode code, String detail) {
            return new Answer(code.httpStatus(), Problem.MEDIA_TYPE, Json.write(Problem.of(code, detail)), 0);
        }
    }

    FakeService() {
        try {
            server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        server.createContext("/", this::serve);
        server.start();
    }

    URI url() {
        return URI.create("http://127.0.0.1:" + server.getAddress().getPort() + "/");
    }

    ApiClient answering(Answer... next) {
        answers.addAll(List.of(next));
        return new ApiClient(service -> url(), "secret", Duration.ofSeconds(30), () -> Map.of("traceparent", "trace"));
    }

    List<String> lines() {
        return requests.stream().map(Received::line).toList();
    }

    @Override
    public void close() {
        server.stop(0);
    }

    private void serve(HttpExchange exchange) throws IOException {
        String body;
        try {
            body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
        } catch (IOException e) {
            brokenRequests.add(e);
            throw e;
        }
        requests.add(new Received(
                exchange.getRequestMethod() + " " + exchange.getRequestURI(), exchange.getRequestHeaders(), body));
        Answer answer = Objects.requireNonNullElse(answers.poll(), Answer.problem(ErrorCode.NOT_FOUND, "No answer."));
        if (answer.equals(Answer.HANG_UP)) {
            throw new IOException("The server closes the connection of a handler that fails.");
        }
        byte[] bytes = answer.body().getBytes(UTF_8);
        exchange.getResponseHeaders().set("Content-Type", answer.type());
        exchange.getResponseHeaders().set(Busy.RETRY_AFTER, "7");
        exchange.getResponseHeaders().set("Connection", "close");
        exchange.sendResponseHeaders(answer.status(), bytes.length + answer.lost());
        exchange.getResponseBody().write(bytes);
        exchange.getResponseBody().flush();
        exchange.getResponseBody().close();
    }
}
