package dev.assay.workflows.definitions;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.assay.api.batches.Batch;
import dev.assay.api.runs.PromoteRequest;
import dev.assay.api.runs.Run;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.core.Service;
import dev.assay.workflows.api.IngestActivities;
import dev.assay.workflows.api.Promote;
import io.temporal.client.WorkflowFailedException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class RetriesTest {
    private static final int LONG_OUTAGE = 35;

    public record FailingIngest(RuntimeException failure, AtomicInteger attempts) implements IngestActivities {
        @Override
        public Batch appendToBronze(PromoteRequest batch) {
            throw attempts.incrementAndGet() > LONG_OUTAGE
                    ? new AssayException(ErrorCode.FILE_UNREADABLE, "at last")
                    : failure;
        }

        @Override
        public PromoteRequest landAgainIfReadOtherwise(PromoteRequest batch, List<Integer> majors) {
            throw failure;
        }

        @Override
        public void createBronze(String dataset) {
            throw failure;
        }

        @Override
        public void purgeBronze(String dataset) {
            throw failure;
        }
    }

    static Stream<Arguments> failures() {
        return Stream.of(
                Arguments.of(new AssayException(ErrorCode.FILE_UNREADABLE, "the cause"), 1, ErrorCode.FILE_UNREADABLE),
                Arguments.of(new AssayException(ErrorCode.AUDIT_FAILED, "the cause"), 1, ErrorCode.AUDIT_FAILED),
                Arguments.of(new AssayException(ErrorCode.STORAGE_REFUSED, "the cause"), 1, ErrorCode.STORAGE_REFUSED),
                Arguments.of(new AssayException(ErrorCode.ENGINE_FAILED, "the cause"), 10, ErrorCode.ENGINE_FAILED),
                Arguments.of(new IllegalStateException("the cause"), 10, ErrorCode.INTERNAL));
    }

    @ParameterizedTest
    @MethodSource("failures")
    void onlyAPassingFaultIsRetriedWithBackoffAndNotForEver(RuntimeException failure, int attempts, ErrorCode code) {
        FailingIngest ingest = new FailingIngest(failure, new AtomicInteger());
        try (TimeSkipping time = new TimeSkipping(Map.of(Service.INGEST, ingest))) {
            assertThatThrownBy(() -> time.workflow(Promote.class).run(new PromoteRequest("orders", 1)))
                    .isInstanceOf(WorkflowFailedException.class);
            assertThat(ingest.attempts()).hasValue(attempts);
            assertThat(time.recorded.status()).isEqualTo(Run.Status.FAILED);
            assertThat(time.recorded.error().code()).isEqualTo(code.name());
            assertThat(time.recorded.error().detail()).contains("the cause");
            if (attempts > 1) {
                assertThat(Duration.between(TimeSkipping.START, time.now())).isGreaterThan(Duration.ofMinutes(2));
            }
        }
    }

    static Stream<RuntimeException> outages() {
        return Stream.of(
                new AssayException(ErrorCode.UNREACHABLE, "contract-service is down"),
                new AssayException(ErrorCode.STORAGE_UNREACHABLE, "S3 is away"),
                new AssayException(ErrorCode.CLUSTER_UNREACHABLE, "Spark is away"),
                new AssayException(ErrorCode.DISK_FULL, "the disk is full"),
                new IllegalStateException(new SQLException("refused", "08001")));
    }

    @ParameterizedTest
    @MethodSource("outages")
    void aStepWaitsOutAnOutage(RuntimeException outage) {
        FailingIngest ingest = new FailingIngest(outage, new AtomicInteger());
        try (TimeSkipping time = new TimeSkipping(Map.of(Service.INGEST, ingest))) {
            assertThatThrownBy(() -> time.workflow(Promote.class).run(new PromoteRequest("orders", 1)))
                    .isInstanceOf(WorkflowFailedException.class);

            assertThat(ingest.attempts()).hasValue(LONG_OUTAGE + 1);
            assertThat(time.recorded.error().detail()).isEqualTo("at last");
        }
    }
}
