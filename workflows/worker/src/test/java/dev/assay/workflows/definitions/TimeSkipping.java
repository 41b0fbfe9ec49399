package dev.assay.workflows.definitions;

import dev.assay.api.registry.Rename;
import dev.assay.api.runs.Outcome;
import dev.assay.core.Service;
import dev.assay.kit.temporal.ActivityGuard;
import dev.assay.kit.temporal.Payloads;
import dev.assay.workflows.api.FreshnessMeter;
import dev.assay.workflows.runs.Journal;
import io.temporal.client.WorkflowClientOptions;
import io.temporal.client.WorkflowOptions;
import io.temporal.testing.TestEnvironmentOptions;
import io.temporal.testing.TestWorkflowEnvironment;
import io.temporal.worker.WorkerFactoryOptions;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/** The real workflows on Temporal's time-skipping server, with fakes in place of the other services. */
final class TimeSkipping implements Journal, AutoCloseable {
    static final Instant START = Instant.parse("2026-01-15T00:00:00Z");

    final TestWorkflowEnvironment temporal = TestWorkflowEnvironment.newInstance(TestEnvironmentOptions.newBuilder()
            .setInitialTime(START)
            .setWorkflowClientOptions(WorkflowClientOptions.newBuilder()
                    .setDataConverter(Payloads.CONVERTER)
                    .build())
            .setWorkerFactoryOptions(WorkerFactoryOptions.newBuilder()
                    .setWorkerInterceptors(new ActivityGuard("a-service"))
                    .build())
            .build());
    volatile Outcome recorded;

    TimeSkipping(Map<Service, Object> activities) {
        new Workflows(this, due -> new FreshnessMeter.Measured(due.at(), List.of(), List.of()))
                .register(temporal.newWorker(Service.WORKFLOWS.taskQueue()));
        activities.forEach(
                (service, fake) -> temporal.newWorker(service.taskQueue()).registerActivitiesImplementations(fake));
        temporal.start();
    }

    static TimeSkipping withOneFake(Object services) {
        return new TimeSkipping(Map.of(
                Service.CONTRACT,
                services,
                Service.INGEST,
                services,
                Service.SILVER,
                services,
                Service.GOLD,
                services));
    }

    <T> T workflow(Class<T> type) {
        return temporal.getWorkflowClient()
                .newWorkflowStub(
                        type,
                        WorkflowOptions.newBuilder()
                                .setTaskQueue(Service.WORKFLOWS.taskQueue())
                                .build());
    }

    Instant now() {
        return Instant.ofEpochMilli(temporal.currentTimeMillis());
    }

    @Override
    public void recordStart(Start start) {
        recorded = Outcome.NOT_BEGUN;
    }

    @Override
    public void recordProgress(String runId, Outcome outcome) {
        recorded = outcome;
    }

    @Override
    public void close() {
        temporal.close();
    }

    @Override
    public void forgetExamples(List<String> datasets) {}

    @Override
    public void renameRuns(Rename dataset) {}
}
