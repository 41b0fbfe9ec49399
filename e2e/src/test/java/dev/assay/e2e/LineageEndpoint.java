package dev.assay.e2e;

import com.fasterxml.jackson.databind.JsonNode;
import com.sun.net.httpserver.HttpServer;
import dev.assay.core.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;

/** Where the stack's OpenLineage events arrive, on loopback. */
final class LineageEndpoint implements AutoCloseable {
    private final HttpServer web;
    private final List<JsonNode> events = new CopyOnWriteArrayList<>();
    private final AtomicInteger unanswered = new AtomicInteger();
    private volatile CompletableFuture<Boolean> awake = CompletableFuture.completedFuture(true);

    LineageEndpoint() {
        try {
            web = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        web.createContext("/api/v1/lineage", exchange -> {
            String body = new String(exchange.getRequestBody().readAllBytes(), StandardCharsets.UTF_8);
            if (awake.isDone()) {
                events.add(Json.read(body, JsonNode.class));
                exchange.sendResponseHeaders(201, -1);
            } else {
                unanswered.incrementAndGet();
                awake.join();
            }
            exchange.close();
        });
        web.start();
    }

    Map<String, String> settings() {
        return Map.of(
                "ASSAY_OPENLINEAGE_URL", "http://127.0.0.1:" + web.getAddress().getPort());
    }

    /** From now on a request gets no reply, and its event is lost. */
    void hang() {
        awake = new CompletableFuture<>();
    }

    void recover() {
        awake.complete(true);
    }

    int unanswered() {
        return unanswered.get();
    }

    /** In the order of their arrival, a repeated delivery counted once. */
    List<JsonNode> eventsOf(String runId) {
        return events.stream()
                .filter(event -> event.at("/run/facets/tags/tags")
                        .findValuesAsText("value")
                        .contains(runId))
                .distinct()
                .toList();
    }

    @Override
    public void close() {
        recover();
        web.stop(0);
    }
}
