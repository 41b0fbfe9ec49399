package dev.assay.stack;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.Writer;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Properties;

/** Stands in for a service: says what it was given, then answers health checks, or dies if ASSAY_FAKE_DIES is its port. */
public final class FakeService {
    static final String REPORT = "report.properties";

    private FakeService() {}

    public static void main(String[] arguments) throws IOException {
        String port = System.getenv("ASSAY_HTTP_PORT");
        if (port.equals(System.getenv("ASSAY_FAKE_DIES"))) {
            throw new IllegalStateException("the migration failed");
        }
        Properties report = new Properties();
        report.putAll(System.getProperties());
        report.putAll(System.getenv());
        try (Writer file = Files.newBufferedWriter(Path.of(System.getProperty("java.io.tmpdir"), REPORT))) {
            report.store(file, null);
        }
        HttpServer server =
                HttpServer.create(new InetSocketAddress(System.getenv("ASSAY_HTTP_HOST"), Integer.parseInt(port)), 0);
        server.createContext("/q/health/ready", exchange -> {
            exchange.sendResponseHeaders(200, -1);
            exchange.close();
        });
        server.start();
    }
}
