package dev.assay.e2e;

import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.icegreen.greenmail.util.GreenMail;
import com.icegreen.greenmail.util.ServerSetup;
import com.sun.net.httpserver.HttpServer;
import dev.assay.core.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;

/** Where the stack's notifications arrive: a web server and a mail server, on loopback. */
final class Inbox implements AutoCloseable {
    final GreenMail mail = new GreenMail(new ServerSetup(0, "127.0.0.1", ServerSetup.PROTOCOL_SMTP).dynamicPort());

    private final HttpServer web;
    private final List<Post> posts = new CopyOnWriteArrayList<>();

    private record Post(String path, JsonNode body) {}

    Inbox() {
        try {
            web = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        web.createContext("/", exchange -> {
            String body = new String(exchange.getRequestBody().readAllBytes(), StandardCharsets.UTF_8);
            posts.add(new Post(exchange.getRequestURI().getPath(), Json.read(body, JsonNode.class)));
            exchange.sendResponseHeaders(204, -1);
            exchange.close();
        });
        web.start();
        mail.start();
    }

    Map<String, String> settings() {
        return Map.of(
                "ASSAY_SMTP_HOST", "127.0.0.1",
                "ASSAY_SMTP_PORT", Integer.toString(mail.getSmtp().getPort()),
                "ASSAY_SMTP_TLS", "none",
                "ASSAY_SMTP_FROM", "assay@example.com");
    }

    String url(String name) {
        return "http://127.0.0.1:" + web.getAddress().getPort() + "/" + name;
    }

    /** The events of a type that a hook has received, a repeated delivery counted once. */
    List<JsonNode> received(String name, String type) {
        return posts.stream()
                .filter(post -> post.path().equals("/" + name)
                        && post.body().path("type").asText().equals(type))
                .map(Post::body)
                .distinct()
                .toList();
    }

    /** Waits for the first such event, and gives its JSON. */
    String first(String name, String type) {
        await(name + " to get " + type)
                .atMost(Duration.ofSeconds(90))
                .until(() -> !received(name, type).isEmpty());
        return received(name, type).get(0).toString();
    }

    @Override
    public void close() {
        web.stop(0);
        mail.stop();
    }
}
