package dev.assay.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.cli.Assay;
import dev.assay.cli.shell.Shell;
import dev.assay.cli.shell.Terminal;
import dev.assay.core.Folders;
import dev.assay.core.Service;
import dev.assay.stack.DatabaseLogin;
import dev.assay.stack.LocalStack;
import dev.assay.stack.PortBlock;
import dev.assay.stack.StackSettings;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A real stack in a home of its own, used through the command line. */
final class Stack implements AutoCloseable {
    static final Path ROOT = Path.of(System.getProperty("assay.root"));
    static final Path PROGRAMS = ROOT.resolve("e2e/target/programs");

    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    final Path folder;
    final Path home;
    private final Path installation;
    private final Map<String, String> environment = new HashMap<>();

    /** Its folder stays after the tests, for its logs. */
    Stack(String name, Map<String, String> settings) {
        this(name, ROOT, settings);
    }

    Stack(String name, Path installation, Map<String, String> settings) {
        this.installation = installation;
        this.folder = ROOT.resolve("e2e/target").resolve(name + " stack");
        this.home = folder.resolve(settings.getOrDefault("ASSAY_HOME", "home"));
        environment.put("ASSAY_HOME", home.toString());
        environment.put("ASSAY_PORT", Integer.toString(PortBlock.findFree().first()));
        environment.put("ASSAY_PROGRAMS", PROGRAMS.toString());
        environment.putAll(settings);
        // A build that was interrupted may have left it running.
        assay("down");
        Folders.deleteTree(folder);
        Folders.create(folder);
    }

    /** In this JVM, which saves each command the start of one. */
    Result assay(Object... arguments) {
        return assayWith(Map.of(), "", arguments);
    }

    Result assayWith(Map<String, String> variables, String input, Object... arguments) {
        return assayWith(variables, new ByteArrayInputStream(input.getBytes(StandardCharsets.UTF_8)), arguments);
    }

    Result assayWith(Map<String, String> variables, InputStream input, Object... arguments) {
        return run(variables, input, new ByteArrayOutputStream(), arguments);
    }

    /** @param err gets standard error while the command runs */
    Result assayNoting(ByteArrayOutputStream err, Object... arguments) {
        return run(Map.of(), InputStream.nullInputStream(), err, arguments);
    }

    private Result run(
            Map<String, String> variables, InputStream input, ByteArrayOutputStream err, Object... arguments) {
        Map<String, String> merged = new HashMap<>(environment);
        merged.putAll(variables);
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        int status = new Assay(new Shell(merged, installation, input, new Terminal(out, err, false)))
                .run(Stream.of(arguments).map(Object::toString).toArray(String[]::new));
        return new Result(status, out.toString(StandardCharsets.UTF_8), err.toString(StandardCharsets.UTF_8));
    }

    /** Through the launcher, from another directory. */
    Result launch(String... arguments) {
        List<String> command =
                new ArrayList<>(List.of(installation.resolve("assay").toString()));
        command.addAll(List.of(arguments));
        return Result.of(command, environment, folder);
    }

    Result shell(String script, Path directory) {
        return Result.of(List.of("sh", "-ec", script), environment, directory);
    }

    /** The rows of a query, as CSV without the header. */
    List<String> rows(String sql) {
        return assay("query", "--format", "csv", "--exact", sql).rows();
    }

    /** Loads text as a file with a name of its own. */
    Result load(String dataset, String csv, String... options) {
        Path file = write("data/" + dataset + "-" + Integer.toHexString(csv.hashCode()) + ".csv", csv);
        return assay(Stream.concat(Stream.of("load", dataset, file), Stream.of(options))
                .toArray());
    }

    Path write(String name, String content) {
        try {
            Path file = folder.resolve(name);
            Files.createDirectories(file.getParent());
            return Files.writeString(file, content);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A project of one dataset, with columns written as the inside of YAML flow mappings. Returns its folder. */
    Path project(String dataset, String... columns) {
        write(dataset + "/contracts/" + dataset + ".yaml", contract(dataset, "1.0.0", "status: active", columns));
        return folder.resolve(dataset);
    }

    static String contract(String dataset, String version, String header, String... columns) {
        return """
                apiVersion: v3.1.0
                kind: DataContract
                id: test.%s
                version: %s
                %s
                schema:
                  - name: %s
                    properties:
                      - {%s}
                """.formatted(dataset, version, header.strip(), dataset, String.join("}\n      - {", columns));
    }

    LocalStack local() {
        return new LocalStack(StackSettings.fromEnvironment(environment, installation));
    }

    JsonNode service(String name) {
        for (JsonNode service : assay("status", "--json").json().path("services")) {
            if (service.path("name").asText().equals(name)) {
                return service;
            }
        }
        throw new AssertionError("status does not list " + name);
    }

    String url(String service) {
        return service(service).path("url").asText();
    }

    /** The names of all its processes. */
    List<String> replicasOf(String service) {
        return assay("status", "--json").json().path("services").findValuesAsText("name").stream()
                .filter(name -> name.matches(service + "(-[0-9])?"))
                .toList();
    }

    void kill(String service) {
        replicasOf(service).forEach(this::killReplica);
    }

    void killReplica(String service) {
        ProcessHandle process =
                ProcessHandle.of(service(service).path("pid").asLong()).orElseThrow();
        assertThat(process.destroyForcibly()).isTrue();
        // Until it is gone, `up` would take it for running.
        await().until(() -> service(service).path("pid").asLong() != process.pid());
    }

    DatabaseLogin login(Service service) {
        return new LocalStack(StackSettings.fromEnvironment(environment, installation)).login(service);
    }

    String token() {
        try {
            return Files.readString(home.resolve("secrets/token")).strip();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A new one. */
    String token(String role, Object... options) {
        return assay(Stream.concat(Stream.of("token", "create", "--json", "--role", role), Stream.of(options))
                        .toArray())
                .exits(0)
                .json()
                .path("token")
                .asText();
    }

    HttpRequest.Builder request(String url) {
        return HttpRequest.newBuilder(URI.create(url)).header("Authorization", "Bearer " + token());
    }

    static HttpResponse<String> send(HttpRequest.Builder request) {
        return HTTP.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString())
                .join();
    }

    @Override
    public void close() {
        assay("down").exits(0);
    }
}
