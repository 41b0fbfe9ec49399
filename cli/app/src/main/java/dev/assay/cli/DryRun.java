package dev.assay.cli;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.assay.api.batches.Upload;
import dev.assay.api.batches.UploadLimit;
import dev.assay.api.registry.DatasetEntry;
import dev.assay.api.registry.Plan;
import dev.assay.api.runs.Run;
import dev.assay.cli.shell.Shell;
import dev.assay.cli.shell.Terminal;
import dev.assay.core.Json;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Runs the everyday commands against a listener of its own, so that the JVM can list the classes that they need. */
final class DryRun {
    private static final String ROWS = """
            {"columns": [{"name": "n", "type": "INTEGER"}], "rows": [[1]]}""";

    private DryRun() {}

    /** Takes the installation. */
    public static void main(String[] arguments) throws IOException {
        run(Path.of(arguments[0])).forEach((command, status) -> System.out.println(command + ": " + status));
    }

    /** Returns each command's exit status. */
    static Map<List<String>, Integer> run(Path installation) throws IOException {
        HttpServer listener = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        listener.createContext("/", DryRun::answer);
        listener.start();
        Path shop = installation.resolve("examples/shop");
        Map<String, String> variables = Map.of(
                "ASSAY_URL",
                "http://localhost:" + listener.getAddress().getPort(),
                "ASSAY_TOKEN",
                "none",
                "ASSAY_HOME",
                shop.resolve("no-home").toString());
        String file = shop.resolve("data/orders-1.csv").toString();
        Map<List<String>, Integer> statuses = new LinkedHashMap<>();
        try {
            for (List<String> command : List.of(
                    List.of("--help"),
                    List.of("load", "orders", file),
                    List.of("load", "orders", file, "--json"),
                    List.of("query", "SELECT 1"),
                    List.of("plan", shop.toString()),
                    List.of("down"),
                    List.of(
                            "contract",
                            "lint",
                            shop.resolve("contracts/orders.yaml").toString()))) {
                Terminal silent = new Terminal(OutputStream.nullOutputStream(), System.err, false);
                Shell shell = new Shell(variables, installation, InputStream.nullInputStream(), silent);
                statuses.put(command, new Assay(shell).run(command.toArray(String[]::new)));
            }
        } finally {
            listener.stop(0);
        }
        return statuses;
    }

    private static void answer(HttpExchange exchange) throws IOException {
        exchange.getRequestBody().readAllBytes();
        String path = exchange.getRequestURI().getPath();
        String reply = switch (path.split("/")[2]) {
            case "queries" -> ROWS;
            case "datasets" -> Json.write(Samples.of(DatasetEntry.class));
            case "uploads" -> Json.write(Samples.of(path.endsWith("/limit") ? UploadLimit.class : Upload.class));
            case "project" -> Json.write(Samples.of(Plan.class));
            default -> Json.write(Samples.of(Run.class));
        };
        exchange.sendResponseHeaders(200, 0);
        try (OutputStream out = exchange.getResponseBody()) {
            out.write(reply.getBytes(StandardCharsets.UTF_8));
        }
    }
}
