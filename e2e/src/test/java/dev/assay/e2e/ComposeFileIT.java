package dev.assay.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.assay.cli.Assay;
import dev.assay.core.Json;
import dev.assay.core.Service;
import dev.assay.core.Zone;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What can be known of docker-compose.yml without running anything. */
class ComposeFileIT {
    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"s3", "spark"})
    void everyContainerIsPinnedUnprivilegedWatchedAndOnLoopback(String profile) throws IOException {
        ComposeFile compose = ComposeFile.read(folder, profile);

        assertThat(compose.model().path("services").fieldNames())
                .toIterable()
                .contains("postgres", "temporal", "jaeger", profile)
                .doesNotContain(profile.equals("s3") ? "spark" : "s3");
        assertThat(compose.model().path("services")).allSatisfy(service -> {
            assertThat(service.path("image").asText()).matches("([a-z]+/)?[a-z]+:\\d+(\\.\\d+)+");
            assertThat(service.path("user").asText()).isNotEmpty().doesNotMatch("(0|root)(:.*)?");
            assertThat(ComposeFile.texts(service.path("cap_drop"))).containsExactly("ALL");
            assertThat(service.at("/logging/options").fieldNames()).toIterable().contains("max-size", "max-file");
            assertThat(service.has("healthcheck")).isEqualTo(service.has("restart"));
            assertThat(service.path("ports"))
                    .allSatisfy(
                            port -> assertThat(port.path("host_ip").asText()).isEqualTo("127.0.0.1"));
        });
        assertThat(compose.environment("silver-service"))
                .containsKey(profile.equals("s3") ? "ASSAY_S3_ENDPOINT" : "ASSAY_SPARK_URL")
                .doesNotContainKey(profile.equals("s3") ? "ASSAY_SPARK_URL" : "ASSAY_S3_ENDPOINT");
    }

    @Test
    void theImagesHaveTheVersionsThatTheOtherTestsRun() throws IOException {
        ComposeFile compose = ComposeFile.read(folder);

        assertThat(Files.readString(Stack.ROOT.resolve("environment.yml")))
                .contains(
                        "postgresql=" + tag(compose, "postgres") + "\n",
                        "temporalio-cli=" + tag(compose, "temporal") + "\n");
        assertThat(tag(compose, "provision")).isEqualTo(Assay.class.getPackage().getImplementationVersion());
    }

    @Test
    void theImageTakesThisVersionsArchivesByName() throws IOException {
        assertThat(Files.readString(Stack.ROOT.resolve("deploy/Dockerfile")))
                .contains("ARG VERSION=" + Assay.class.getPackage().getImplementationVersion() + "\n")
                .doesNotContain("assay-*");
    }

    @Test
    void whateverSettingsEnvSaysReachesEveryService() throws IOException {
        ComposeFile defaults = ComposeFile.read(folder);
        Set<String> names = new TreeSet<>(
                List.of("ASSAY_S3_ENDPOINT", "ASSAY_SPARK_URL", "ASSAY_TLS_CERTIFICATE", "ASSAY_TEMPORAL_NAMESPACE"));
        for (Service service : Service.values()) {
            assertThat(defaults.environment(service.moduleName())).containsEntry("ASSAY_TLS_PROVIDED_BY", "network");
            defaults.service(service.moduleName())
                    .path("environment")
                    .fieldNames()
                    .forEachRemaining(names::add);
        }
        Files.write(
                folder.resolve("settings.env"),
                names.stream().map(name -> name + "=mine").toList());

        ComposeFile changed =
                new ComposeFile(ComposeFile.config(folder).exits(0).json(), defaults.secrets());

        for (Service service : Service.values()) {
            assertThat(changed.environment(service.moduleName()))
                    .containsOnlyKeys(names)
                    .allSatisfy((name, value) -> assertThat(value).as(name).isEqualTo("mine"));
        }
    }

    @Test
    void eachServiceGetsOnlyItsOwnSecrets() throws IOException {
        ComposeFile compose = ComposeFile.read(folder, "s3");

        for (Service service : Service.values()) {
            Map<String, String> given = compose.environment(service.moduleName());
            List<String> secrets = compose.secrets().keySet().stream()
                    .filter(name -> name.matches(".*(PASSWORD|SECRET|KEY|TOKEN)"))
                    .filter(name -> given.toString().contains(compose.secrets().get(name)))
                    .toList();
            assertThat(secrets)
                    .as("of %s", service)
                    .contains("ASSAY_" + service + "_DB_PASSWORD")
                    .allMatch(name -> name.contains("_" + service + "_")
                            || (service == Service.CONTRACT && name.matches("ASSAY_(TOKEN|NOTIFY_SECRET)")));
        }
        JsonNode identities =
                Json.read(compose.model().at("/configs/s3-identities/content").asText(), JsonNode.class);
        assertThat(identities.path("identities")).hasSize(4).allSatisfy(identity -> {
            Map<String, String> given =
                    compose.environment(identity.path("name").asText());
            assertThat(identity.at("/credentials/0/accessKey").asText()).isEqualTo(given.get("ASSAY_S3_ACCESS_KEY"));
            assertThat(identity.at("/credentials/0/secretKey").asText()).isEqualTo(given.get("ASSAY_S3_SECRET_KEY"));
            Service service = Service.valueOf(
                    identity.path("name").asText().replace("-service", "").toUpperCase(Locale.ROOT));
            assertThat(ComposeFile.texts(identity.path("actions")))
                    .containsExactlyInAnyOrderElementsOf(Stream.of(
                                    rights("Read", Zone.readBy(service)),
                                    rights("List", Zone.readBy(service)),
                                    rights("Write", Zone.writtenBy(service)))
                            .flatMap(List::stream)
                            .toList());
        });
    }

    @Test
    void thereAreNoDefaultSecretsAndNewOnesNeverReplaceOldOnes() throws IOException {
        assertThat(ComposeFile.config(folder).exits(1).err()).contains("required variable");

        ComposeFile.newEnv(folder).exits(0);
        String first = Files.readString(folder.resolve(".env"));
        ComposeFile.newEnv(folder).exits(2).says("master key");
        assertThat(folder.resolve(".env")).hasContent(first);
    }

    private static List<String> rights(String action, Set<Zone> zones) {
        return zones.stream()
                .map(zone -> action + ":assay-dev-us-east-1-" + zone.label())
                .toList();
    }

    private static String tag(ComposeFile compose, String service) {
        return compose.service(service).path("image").asText().replaceFirst(".*:", "");
    }
}
