package dev.assay.workflows.runs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.api.Problem;
import dev.assay.api.runs.Run;
import dev.assay.core.ErrorCode;
import dev.assay.core.Service;
import dev.assay.kit.TestClock;
import dev.assay.kit.config.TestConfig;
import dev.assay.kit.database.TestDatabase;
import io.temporal.activity.ActivityInterface;
import io.temporal.activity.ActivityOptions;
import io.temporal.client.WorkflowOptions;
import io.temporal.failure.ApplicationFailure;
import io.temporal.testing.TestEnvironmentOptions;
import io.temporal.testing.TestWorkflowEnvironment;
import io.temporal.worker.Worker;
import io.temporal.workflow.Workflow;
import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HistoriesIT {
    @RegisterExtension
    static final TestDatabase DATABASE = new TestDatabase(Service.WORKFLOWS);

    private final TestWorkflowEnvironment temporal = TestWorkflowEnvironment.newInstance(
            TestEnvironmentOptions.newBuilder().setUseTimeskipping(false).build());
    private final Histories histories = new Histories(temporal::getWorkflowClient);
    private final RunStore runs = new RunStore(
            DATABASE.jdbi(),
            new TestClock(),
            TestConfig.of(Map.of("ASSAY_TEMPORAL_UI_URL", "http://temporal.invalid")),
            histories);

    @WorkflowInterface
    public interface Stalling {
        @WorkflowMethod
        void run(boolean inChild);
    }

    @ActivityInterface
    public interface Step {
        void attempt();
    }

    public static final class Stalled implements Stalling {
        @Override
        public void run(boolean inChild) {
            if (inChild) {
                Workflow.newChildWorkflowStub(Stalling.class).run(false);
            }
            Workflow.newActivityStub(
                            Step.class,
                            ActivityOptions.newBuilder()
                                    .setStartToCloseTimeout(Duration.ofMinutes(1))
                                    .build())
                    .attempt();
        }
    }

    @AfterEach
    void stop() {
        temporal.close();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aRunShowsTheOutageThatItOrItsChildWaitsFor(boolean inChild) throws InterruptedException {
        CountDownLatch attempts = new CountDownLatch(2);
        Worker worker = temporal.newWorker("queue");
        worker.registerWorkflowImplementationTypes(Stalled.class);
        worker.registerActivitiesImplementations((Step) () -> {
            attempts.countDown();
            throw ApplicationFailure.newFailure("S3 is away.", "STORAGE_UNREACHABLE");
        });
        temporal.start();
        temporal.getWorkflowClient()
                .newUntypedWorkflowStub(
                        "Stalling",
                        WorkflowOptions.newBuilder()
                                .setWorkflowId("run")
                                .setTaskQueue("queue")
                                .build())
                .start(inChild);
        assertThat(attempts.await(1, TimeUnit.MINUTES)).isTrue();

        Run run = histories.shown(onRecord());

        assertThat(run.waitingFor()).contains(Problem.of(ErrorCode.STORAGE_UNREACHABLE, "S3 is away."));
        assertThat(run.workflowUrl()).isEqualTo("http://temporal.invalid/namespaces/default/workflows/run");
    }

    @Test
    void aRunThatTemporalHasForgottenHasNoLink() {
        assertThat(histories.shown(onRecord()).workflowUrl()).isNull();
    }

    private Run onRecord() {
        runs.recordStart(new Journal.Start("run", Run.Kind.MAINTAIN, "{}", null, null));
        return runs.get("run");
    }
}
