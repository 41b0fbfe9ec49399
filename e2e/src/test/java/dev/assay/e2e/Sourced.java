package dev.assay.e2e;

import static dev.assay.e2e.SharedStack.inbox;
import static dev.assay.e2e.SharedStack.stack;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.core.Folders;
import java.io.IOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.stream.Stream;

/** A project of one dataset that a source feeds. Its owner's hook has the dataset's name. */
record Sourced(String dataset, Path project) {
    /** The shared stack has it as SOURCE_PASSWORD. */
    static final String PASSWORD = "hunter2 & <more>";

    /** @param loadMode of a dataset whose columns are {@code id} and {@code name} */
    static Sourced of(String dataset, String loadMode) {
        String header = "status: active\nsupport: [{channel: alerts, url: '" + inbox.url(dataset) + "'}]";
        String key = loadMode.equals("append") ? "required" : "primaryKey";
        stack.write(
                dataset + "/contracts/c.yaml",
                Stack.contract(
                                dataset,
                                "1.0.0",
                                header,
                                "name: id, logicalType: integer, " + key + ": true",
                                "name: name, logicalType: string")
                        + "    customProperties: [{property: loadMode, value: " + loadMode
                        + "}, {property: maxRemovedPercent, value: 100}]\n");
        return new Sourced(dataset, stack.folder.resolve(dataset));
    }

    static Connection asAdministrator(String database) throws IOException, SQLException {
        return DriverManager.getConnection(
                "jdbc:postgresql://" + postgresAddress() + "/" + database,
                "postgres",
                Files.readString(stack.home.resolve("secrets/postgres-password"))
                        .strip());
    }

    static String postgresAddress() {
        return URI.create(stack.url("postgres").replace("jdbc:", "")).getAuthority();
    }

    static void execute(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    /** @param entry the inside of a YAML flow mapping, without the dataset */
    Path declare(String entry) {
        return stack.write(dataset + "/assay.yaml", "sources: [{dataset: " + dataset + ", " + entry + "}]");
    }

    Result apply(String entry) {
        declare(entry);
        return stack.assay("apply", project).exits(0);
    }

    Result source(String command, String... options) {
        return stack.assay(Stream.concat(Stream.of("source", command, dataset), Stream.of(options))
                .toArray());
    }

    JsonNode status() {
        return stack.assay("source", "list", "--json")
                .exits(0)
                .json()
                .valueStream()
                .filter(source -> source.path("name").asText().equals(dataset))
                .findFirst()
                .orElseThrow();
    }

    List<String> silver() {
        return stack.rows("SELECT id, name FROM silver." + dataset + " ORDER BY id");
    }

    /** In the logs, in Temporal's database, and in what the API tells. */
    void assertNoPasswordShows() throws IOException {
        for (Path folder : List.of(stack.home.resolve("logs"), stack.home.resolve("temporal"))) {
            for (Path file : Folders.children(folder)) {
                // SQLite's journal comes and goes, and holds only pages that the database had.
                if (file.toString().endsWith("-journal")) {
                    continue;
                }

                assertThat(Files.readString(file, StandardCharsets.ISO_8859_1).contains("hunter2"))
                        .as("a password in %s", file)
                        .isFalse();
            }
        }
        assertThat(status()
                        + stack.assay("runs", "--dataset", dataset, "--json").out()
                        + stack.assay("contract", "history", "--json").out())
                .contains("${SOURCE_PASSWORD}")
                .doesNotContain("hunter2");
    }
}
