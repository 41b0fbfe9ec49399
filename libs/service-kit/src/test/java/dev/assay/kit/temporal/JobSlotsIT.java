package dev.assay.kit.temporal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.assay.core.Cancellation;
import dev.assay.core.Service;
import dev.assay.kit.HeldWork;
import dev.assay.kit.background.JobSlots;
import dev.assay.kit.database.AdvisoryLocks;
import dev.assay.kit.database.TestDatabase;
import dev.assay.stack.DatabaseLogin;
import io.temporal.activity.ActivityInterface;
import io.temporal.activity.ActivityOptions;
import io.temporal.client.WorkflowClient;
import io.temporal.client.WorkflowOptions;
import io.temporal.testing.TestEnvironmentOptions;
import io.temporal.testing.TestWorkflowEnvironment;
import io.temporal.worker.Worker;
import io.temporal.worker.WorkerFactoryOptions;
import io.temporal.worker.WorkerOptions;
import io.temporal.workflow.Workflow;
import io.temporal.workflow.WorkflowInterface;
import io.temporal.workflow.WorkflowMethod;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;

@Timeout(120)
class JobSlotsIT {
    private static final List<String> BUSY = List.of("a", "b", "c");

    @RegisterExtension
    static final TestDatabase DATABASE = new TestDatabase(Service.SILVER);

    @ActivityInterface
    public interface Writing {
        String write(String table);
    }

    @WorkflowInterface
    public interface Load {
        @WorkflowMethod
        String run(String table);
    }

    public static final class OneStep implements Load {
        @Override
        public String run(String table) {
            return Workflow.newActivityStub(
                            Writing.class,
                            ActivityOptions.newBuilder()
                                    .setStartToCloseTimeout(Duration.ofMinutes(5))
                                    .build())
                    .write(table);
        }
    }

    private static final class Writer implements Writing {
        private final AdvisoryLocks locks = replica();
        private final AtomicInteger begun = new AtomicInteger();
        private final AtomicInteger working = new AtomicInteger();
        private final AtomicInteger mostAtOnce = new AtomicInteger();

        @Override
        public String write(String table) {
            begun.incrementAndGet();
            return locks.withLock(table, new Cancellation(), () -> {
                mostAtOnce.accumulateAndGet(working.incrementAndGet(), Math::max);
                DATABASE.column("SELECT pg_sleep(0.02)");
                working.decrementAndGet();
                return table;
            });
        }
    }

    private static AdvisoryLocks replica() {
        DatabaseLogin login = DATABASE.login(Service.SILVER);
        return new AdvisoryLocks(login.jdbcUrl(), login.user(), login.password());
    }

    private static CompletableFuture<String> load(TestWorkflowEnvironment temporal, String table) {
        Load load = temporal.getWorkflowClient()
                .newWorkflowStub(
                        Load.class,
                        WorkflowOptions.newBuilder().setTaskQueue("queue").build());
        return WorkflowClient.execute(load::run, table);
    }

    /** Of each table's two loads, one waits in PostgreSQL and one in the process. */
    @Test
    void loadsThatWaitForTheirTablesLeaveTheOnlySlotToAnotherAndThenTakeTurnsInIt() {
        JobSlots slots = new JobSlots(1);
        Writer writer = new Writer();
        AdvisoryLocks other = replica();
        try (TestWorkflowEnvironment temporal = TestWorkflowEnvironment.newInstance(TestEnvironmentOptions.newBuilder()
                .setUseTimeskipping(false)
                .setWorkerFactoryOptions(WorkerFactoryOptions.newBuilder()
                        .setWorkerInterceptors(new SlotGuard(slots))
                        .build())
                .build())) {
            Worker worker = temporal.newWorker(
                    "queue",
                    WorkerOptions.newBuilder()
                            .setWorkerTuner(TemporalConnection.tuner(slots))
                            .build());
            worker.registerWorkflowImplementationTypes(OneStep.class);
            worker.registerActivitiesImplementations(writer);
            temporal.start();

            List<CompletableFuture<String>> queued = new ArrayList<>();
            try (HeldWork unused = new HeldWork(work -> other.withLocks(BUSY, new Cancellation(), work))) {
                BUSY.forEach(table -> queued.addAll(List.of(load(temporal, table), load(temporal, table))));
                await().atMost(Duration.ofMinutes(1)).until(() -> writer.begun.get() == queued.size());

                assertThat(load(temporal, "free").join()).isEqualTo("free");
                assertThat(queued).noneMatch(CompletableFuture::isDone);
            }
            assertThat(queued).map(CompletableFuture::join).containsExactly("a", "a", "b", "b", "c", "c");
            assertThat(load(temporal, "later").join()).isEqualTo("later");
            assertThat(writer.mostAtOnce).hasValue(1);
        } finally {
            writer.locks.stop();
            other.stop();
        }
    }
}
