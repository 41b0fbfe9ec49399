package dev.assay.e2e;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.core.Folders;
import dev.assay.stack.CondaEnvironment;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** docker-compose.yml as Compose itself reads it, with the secrets that deploy/new-env makes. */
record ComposeFile(JsonNode model, Map<String, String> secrets) {
    static final Path FILE = Stack.ROOT.resolve("docker-compose.yml");

    static ComposeFile read(Path folder, String... profiles) throws IOException {
        Map<String, String> secrets = newSecrets(folder, profiles);
        return new ComposeFile(config(folder).exits(0).json(), secrets);
    }

    static Map<String, String> newSecrets(Path folder, String... profiles) throws IOException {
        newEnv(folder, profiles).exits(0);
        return Files.readAllLines(folder.resolve(".env")).stream()
                .map(line -> line.split("=", 2))
                .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1]));
    }

    static Result newEnv(Path folder, String... profiles) {
        return Result.of(
                Stream.concat(Stream.of(Stack.ROOT.resolve("deploy/new-env").toString()), Stream.of(profiles))
                        .toList(),
                Map.of(),
                folder);
    }

    /** With the folder's .env, and never the checkout's. */
    static Result config(Path folder) throws IOException {
        Path defaults = Folders.create(folder.resolve("deploy/compose"));
        for (Path file : Folders.children(Stack.ROOT.resolve("deploy/compose"))) {
            Files.copy(file, defaults.resolve(file.getFileName()), StandardCopyOption.REPLACE_EXISTING);
        }
        Optional<CondaEnvironment> compose = CondaEnvironment.install(
                Stack.ROOT.resolve("e2e/compose.yml"), Stack.PROGRAMS, System.getenv(), line -> {});
        Needs.that(compose.isPresent(), "Compose comes from conda-forge, and there is no micromamba, mamba or conda");
        return Result.of(
                List.of(
                        compose.orElseThrow().program("docker-compose").toString(),
                        "--file=" + FILE,
                        "--project-directory=" + folder,
                        "config",
                        "--format=json"),
                Map.of(),
                folder);
    }

    JsonNode service(String name) {
        return model.path("services").path(name);
    }

    Map<String, String> environment(String service) {
        Map<String, String> variables = new TreeMap<>();
        service(service).path("environment").properties().stream()
                .filter(variable -> !variable.getValue().isNull())
                .forEach(variable ->
                        variables.put(variable.getKey(), variable.getValue().asText()));
        return variables;
    }

    static List<String> texts(JsonNode array) {
        return array.valueStream().map(JsonNode::asText).toList();
    }

    /** The demo's steps, on a stack that is reached through its front door. */
    static void assertTheDemoRuns(Path folder, String url, String token) {
        Path shop = Stack.ROOT.resolve("examples/shop");
        Function<List<String>, Result> assay = words -> Result.of(
                        Stream.concat(
                                        Stream.of(Release.unpacked()
                                                .resolve("assay")
                                                .toString()),
                                        words.stream())
                                .toList(),
                        Map.of("ASSAY_URL", url, "ASSAY_TOKEN", token),
                        folder)
                .exits(0);
        assay.apply(List.of("apply", shop.toString())).says("orders");
        assay.apply(List.of("load", "orders", shop.resolve("data/orders-1.csv").toString()))
                .says("5 rows read: 2 inserted, 1 superseded, 2 rejected");
        assay.apply(List.of("load", "orders", shop.resolve("data/orders-2.csv").toString()))
                .says("2 rows read: 1 inserted, 1 updated");
        assay.apply(List.of("query", "--format", "csv", "SELECT sum(revenue) AS total FROM gold.daily_revenue"))
                .says("total\n148.39\n");
    }
}
