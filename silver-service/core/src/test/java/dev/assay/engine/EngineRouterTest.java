package dev.assay.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.assay.silver.TestLake;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EngineRouterTest {
    @TempDir
    Path folder;

    @Test
    void aMissingModuleMattersOnlyToWhatAsksForSparkAndSaysHowToGetIt() {
        TestLake lake = new TestLake(folder).lenient("name: n, logicalType: integer");
        lake.on(EngineRouter.fromEnvironment(Map.of("ASSAY_SPARK_JARS", folder.toString()), lake.settings));
        assertThat(lake.load("n\n1\n").rows().inserted()).isOne();

        lake.contract("1.1.0", List.of("engine: spark"), "name: n, logicalType: integer");
        assertThatThrownBy(() -> lake.load("n\n2\n"))
                .hasMessageContainingAll("optional module", folder.toString(), "mvn -pl engines/spark");
    }

    @Test
    void anInstallationThatCannotHaveItsEngineDoesNotStart() {
        EngineSettings settings = new EngineSettings(folder, "1GB");
        assertThatThrownBy(() -> EngineRouter.fromEnvironment(Map.of("ASSAY_ENGINE", "spark"), settings))
                .hasMessageContaining("ASSAY_SPARK_JARS is not set");
        assertThatThrownBy(() -> EngineRouter.fromEnvironment(Map.of("ASSAY_ENGINE", "flink"), settings))
                .hasMessageContaining("duckdb or spark");
    }
}
