package dev.assay.registry.schedules;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.assay.api.runs.PullRequest;
import dev.assay.core.LockManager;
import dev.assay.core.Service;
import dev.assay.kit.database.TestDatabase;
import dev.assay.stack.CondaEnvironment;
import dev.assay.stack.PortBlock;
import dev.assay.workflows.api.Pull;
import io.temporal.client.WorkflowClient;
import io.temporal.client.schedules.ScheduleClient;
import io.temporal.client.schedules.ScheduleHandle;
import io.temporal.serviceclient.WorkflowServiceStubs;
import io.temporal.serviceclient.WorkflowServiceStubsOptions;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** On Temporal's own server, since the in-process one has no schedules. */
class SchedulesIT {
    @RegisterExtension
    static final TestDatabase DATABASE = new TestDatabase(Service.CONTRACT);

    private static Process server;
    private static WorkflowServiceStubs temporal;

    private final String id = "source-" + UUID.randomUUID();
    private final Schedules schedules = new Schedules(
            () -> List.of(new WantedSchedule(id, "0 0 29 2 *", Pull.class, new PullRequest("orders", null))),
            DATABASE.jdbi(),
            () -> WorkflowClient.newInstance(temporal),
            LockManager.ALONE);

    @BeforeAll
    static void startTemporal(@TempDir Path folder) throws IOException {
        Path root = Path.of(System.getProperty("assay.root"));
        Optional<CondaEnvironment> conda = CondaEnvironment.install(
                root.resolve("environment.yml"), root.resolve("e2e/target/programs"), System.getenv(), line -> {});
        assumeTrue(conda.isPresent() || System.getenv("CI") != null, "Temporal's server comes from conda-forge");
        int port = PortBlock.findFree().first();
        ProcessBuilder command = new ProcessBuilder(
                        conda.orElseThrow().program("temporal").toString(),
                        "server",
                        "start-dev",
                        "--headless",
                        "--ip=127.0.0.1",
                        "--port=" + port,
                        "--dynamic-config-value=frontend.enableServerVersionCheck=false")
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("log").toFile());
        command.environment().put("TEMPORAL_VERSION_CHECK_DISABLED", "true");
        server = command.start();
        temporal = WorkflowServiceStubs.newConnectedServiceStubs(
                WorkflowServiceStubsOptions.newBuilder()
                        .setTarget("127.0.0.1:" + port)
                        .build(),
                Duration.ofMinutes(1));
    }

    @AfterAll
    static void stopTemporal() {
        if (server != null) {
            server.destroyForcibly().onExit().join();
            temporal.shutdownNow();
        }
    }

    @BeforeEach
    void makeSchedule() {
        assertThat(schedules.bringUpToDate()).isEmpty();
    }

    @Test
    void aPauseAndItsEndOutlastTheLossOfTheSchedule() {
        schedules.setPaused(id, true);
        assertThat(isPausedOnceLost()).isTrue();

        schedules.setPaused(id, false);
        assertThat(isPausedOnceLost()).isFalse();
    }

    @Test
    void aTemporalThatHasGoneBackInTimeIsPausedAgain() {
        schedules.setPaused(id, true);
        inTemporal().unpause("Resumed through Assay");

        assertThat(isPausedOnceChecked()).isTrue();
    }

    @Test
    void aPauseThatIsSetInTemporalItselfIsKept() {
        inTemporal().pause("while the database moves");

        assertThat(isPausedOnceChecked()).isTrue();
        assertThat(isPausedOnceLost()).isTrue();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void whatAnEarlierReleaseLeftOnlyInTemporalIsTakenOver(boolean paused) {
        schedules.setPaused(id, paused);
        leaveItToTemporal();

        assertThat(isPausedOnceChecked()).isEqualTo(paused);
        assertThat(isPausedOnceLost()).isEqualTo(paused);
    }

    @Test
    void aSourceWhosePauseWasLostWithTemporalStaysStopped() {
        leaveItToTemporal();

        assertThat(isPausedOnceLost()).isTrue();
    }

    private static void leaveItToTemporal() {
        DATABASE.jdbi().useHandle(handle -> handle.execute("UPDATE schedules SET paused = NULL"));
    }

    private boolean isPausedOnceLost() {
        inTemporal().delete();
        assertThat(schedules.standing(id)).isEmpty();
        return isPausedOnceChecked();
    }

    private boolean isPausedOnceChecked() {
        schedules.check();
        return schedules.standing(id).orElseThrow().paused();
    }

    private ScheduleHandle inTemporal() {
        return ScheduleClient.newInstance(temporal).getHandle(id);
    }
}
