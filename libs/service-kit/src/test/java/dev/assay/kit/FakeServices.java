package dev.assay.kit;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.assay.api.Problem;
import dev.assay.client.ApiClient;
import dev.assay.core.ErrorCode;
import dev.assay.core.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Duration;
import java.util.Comparator;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;

/** Stands in for the other services, on loopback. A route that was given no answer is not found. */
public final class FakeServices implements AutoCloseable {
    private final Map<String, Object> answers = new ConcurrentHashMap<>();
    private final HttpServer server;

    public FakeServices() {
        // Otherwise each reply waits 40 ms for the client to acknowledge its headers.
        System.setProperty("sun.net.httpserver.nodelay", "true");
        try {
            server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        server.createContext("/", this::reply);
        server.start();
    }

    /**
     * @param route a path, with as much of the start of its query as matters; the longest match answers
     * @param answer sent as JSON, and with its own status if it is a {@link Problem}
     */
    public void answer(String route, Object answer) {
        answers.put(route, answer);
    }

    public ApiClient client() {
        URI url = URI.create("http://127.0.0.1:" + server.getAddress().getPort());
        return new ApiClient(service -> url, "token", Duration.ofMinutes(1), Map::of);
    }

    private void reply(HttpExchange exchange) throws IOException {
        String asked = exchange.getRequestURI().toString();
        Object answer = answers.entrySet().stream()
                .filter(known -> asked.matches(Pattern.quote(known.getKey()) + "([?&].*)?"))
                .max(Comparator.comparing(known -> known.getKey().length()))
                .map(Map.Entry::getValue)
                .orElseGet(() -> Problem.of(ErrorCode.NOT_FOUND, "The test gave no answer for " + asked));
        byte[] body = Json.write(answer).getBytes(UTF_8);
        try (exchange) {
            exchange.getResponseHeaders()
                    .set("Content-Type", answer instanceof Problem ? Problem.MEDIA_TYPE : "application/json");
            exchange.sendResponseHeaders(answer instanceof Problem problem ? problem.status() : 200, body.length);
            exchange.getResponseBody().write(body);
        }
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
