package dev.assay.registry.planning;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.core.Finding;
import dev.assay.engine.EngineSettings;
import dev.assay.registry.state.Graph;
import dev.assay.sealing.Keyring;
import dev.assay.storage.LocalFiles;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A plan checks again all that a change can reach, and opens no DuckDB for the rest. */
class RepeatedPlansTest {
    private static final String CONTRACT = """
            apiVersion: v3.1.0
            kind: DataContract
            id: %1$s
            version: %2$s
            status: %3$s
            schema:
              - name: %1$s
                properties: [%4$s]
            """;
    private static final String N = "{name: n, logicalType: integer}";

    private final AtomicInteger sessions = new AtomicInteger();
    private TestRegistry project;

    @BeforeEach
    void aDraftDataset(@TempDir Path scratch) {
        project = new TestRegistry(new EngineSettings(scratch, "1GB", Duration.ofDays(1), Keyring.NONE, () -> {
            sessions.incrementAndGet();
            return LocalFiles.inPlace();
        }));
        assertThat(apply("contracts/t.yaml", CONTRACT.formatted("t", "1.0.0", "draft", N)))
                .isEmpty();
        sessions.set(0);
    }

    @Test
    void theSameModelsAgainTakeNoSession() {
        String[] files = IntStream.range(0, 30)
                .boxed()
                .flatMap(i -> Stream.of(
                        "gold/m" + i + ".sql", "SELECT n + 1 AS n FROM " + (i == 0 ? "silver.t" : "gold.m" + (i - 1))))
                .toArray(String[]::new);
        assertThat(apply(files)).isEmpty();
        assertThat(sessions.getAndSet(0))
                .as("one to bind all, and one to prove each")
                .isBetween(1, 31);
        Graph graph = project.registry.graph();

        Planner.Planned again = project.applyAs("ann", files);

        assertThat(sessions).hasValue(0);
        assertThat(project.registry.graph()).isSameAs(graph);
        assertThat(again.refresh().models()).as("what the run is to mend").hasSize(30);
    }

    @Test
    void aModelThatHasPassedIsCheckedAgainAfterAChangeAboveIt() {
        assertThat(apply(
                        "gold/a.sql",
                        "FROM silver.t",
                        "gold/b.sql",
                        "FROM gold.a",
                        "gold/c.sql",
                        "SELECT n FROM gold.b"))
                .isEmpty();

        assertThat(apply("gold/a.sql", "SELECT n AS m FROM silver.t"))
                .singleElement()
                .asString()
                .contains("gold/c.sql");
        assertThat(apply("contracts/t.yaml", CONTRACT.formatted("t", "1.0.0", "draft", N.replace("n,", "m,"))))
                .singleElement()
                .asString()
                .contains("gold/c.sql");
        assertThat(apply("gold/c.yaml", CONTRACT.formatted("c", "1.0.0", "active", N.replace("n,", "m,"))))
                .singleElement()
                .asString()
                .contains("no column m");
        assertThat(apply("gold/a.sql", "FROM gold.c"))
                .anyMatch(finding -> finding.message().contains("cycle"));
    }

    @Test
    void aWarningIsGivenEachTime() {
        String[] files = {
            "gold/a.sql",
            "SELECT n, 1 AS more FROM silver.t",
            "gold/a.yaml",
            CONTRACT.formatted("a", "1.0.0", "active", N)
        };
        for (int i = 0; i < 2; i++) {
            assertThat(apply(files)).singleElement().asString().contains("also gives more");
        }
    }

    @Test
    void aSharedSessionKeepsNothingOfOneModelForTheNext() {
        List<Finding> findings = apply(
                "gold/a.sql", "SELECT surrogate_key(n) AS k FROM silver.t",
                "gold/b.sql", "SELECT surrogate_key(n) AS k FROM silver.t",
                "gold/c.sql", "SELECT lacking FROM silver.t",
                "gold/d.sql", "SELECT n FROM silver.t");

        assertThat(findings).singleElement().asString().contains("gold/c.sql", "lacking");
    }

    private List<Finding> apply(String... files) {
        return project.applyAs("ann", files).plan().findings();
    }
}
