package dev.assay.e2e;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.assay.core.Service;
import dev.assay.stack.PortBlock;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.containers.ComposeContainer;
import org.testcontainers.containers.wait.strategy.Wait;

/** The demo on docker-compose.yml itself. It alone may skip in CI, which need not have a Docker engine. */
class ContainersIT {
    @Test
    void theDemoRunsInContainers(@TempDir Path folder) throws IOException {
        assumeTrue(
                System.getenv("DOCKER_HOST") != null || Files.exists(Path.of("/var/run/docker.sock")),
                "There is no Docker engine");
        assumeTrue(DockerClientFactory.instance().isDockerAvailable(), "The Docker engine does not answer");
        // The image is made from the archive.
        Release.unpacked();
        Map<String, String> variables = new HashMap<>(ComposeFile.newSecrets(folder));
        int port = PortBlock.findFree().first();
        String url = "http://127.0.0.1:" + port;
        for (String name :
                List.of("ASSAY_PORT", "POSTGRES_PORT", "TEMPORAL_PORT", "TEMPORAL_UI_PORT", "JAEGER_UI_PORT")) {
            variables.put(name, Integer.toString(port++));
        }

        try (ComposeContainer containers = new ComposeContainer(ComposeFile.FILE.toFile())
                .withEnv(variables)
                .withPull(false)
                .withBuild(true)) {
            for (Service service : Service.values()) {
                containers.waitingFor(
                        service.moduleName() + "-1", Wait.forHealthcheck().withStartupTimeout(Duration.ofMinutes(5)));
            }
            containers.withStartupTimeout(Duration.ofMinutes(10)).start();
            ComposeFile.assertTheDemoRuns(folder, url, variables.get("ASSAY_TOKEN"));
        }
    }
}
