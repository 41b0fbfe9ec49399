package dev.assay.kit.temporal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.kit.outage.FullDisk;
import io.temporal.activity.ActivityExecutionContext;
import io.temporal.common.interceptors.ActivityExecutionContextBase;
import io.temporal.common.interceptors.ActivityInboundCallsInterceptor;
import io.temporal.common.interceptors.Header;
import io.temporal.failure.ApplicationFailure;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.sql.SQLException;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ActivityGuardTest {
    private final IOException noSpace = new IOException("No space left on device");

    private ActivityGuard guard = guardNeeding(0);

    private static ActivityGuard guardNeeding(long freeBytes) {
        return new ActivityGuard(
                "silver-service", new FullDisk(FullDisk.ofThisService().folders(), freeBytes));
    }

    @ParameterizedTest
    @CsvSource({
        "COMMIT_CONFLICT, true",
        "STORAGE_UNREACHABLE, true",
        "MODEL_FAILED, false",
        "FILE_UNREADABLE, false",
        "FORBIDDEN, false",
        "TABLE_DAMAGED, false"
    })
    void onlyAPassingFaultIsRetriedAndEachKeepsItsCodeAndWords(ErrorCode code, boolean retried) {
        ApplicationFailure failure = failureOf(new AssayException(code, "In so many words."));

        assertThat(failure.isNonRetryable()).isEqualTo(!retried);
        assertThat(failure.getType()).isEqualTo(code.name());
        assertThat(failure.getOriginalMessage()).isEqualTo("In so many words.");
    }

    @ParameterizedTest
    @CsvSource({"08006, UNREACHABLE", "57P01, UNREACHABLE", "53100, DISK_FULL", "23505, INTERNAL"})
    void aDatabaseThatIsAwayIsToldFromOneThatRefuses(String sqlState, String type) {
        ApplicationFailure failure =
                failureOf(new IllegalStateException(new IllegalStateException(new SQLException("no", sqlState))));

        assertThat(failure.getType()).isEqualTo(type);
        assertThat(failure.isNonRetryable()).isFalse();
    }

    @Test
    void aStepThatFillsTheDiskAloneIsRetriedButIsNoOutage() {
        ApplicationFailure failure = failureOf(new UncheckedIOException(noSpace));

        assertThat(failure.getType()).isEqualTo("INTERNAL");
        assertThat(failure.isNonRetryable()).isFalse();
        assertThat(failure.getOriginalMessage()).contains("silver-service failed", "No space left");
    }

    @Test
    void aDiskThatStaysFullIsAnOutageOfWhateverLackedSpaceAndOfNothingElse() {
        guard = guardNeeding(Long.MAX_VALUE);

        assertThat(failureOf(new UncheckedIOException(noSpace)).getOriginalMessage())
                .contains(System.getProperty("java.io.tmpdir"), "is full");
        assertThat(Stream.of(
                        new UncheckedIOException(noSpace),
                        new AssayException(ErrorCode.ENGINE_FAILED, "DuckDB failed", noSpace),
                        new AssayException(ErrorCode.SQL_OVER_LIMIT, "It spills too much", noSpace),
                        new IllegalStateException("a bug")))
                .map(thrown -> failureOf(thrown).getType())
                .containsExactly("DISK_FULL", "DISK_FULL", "SQL_OVER_LIMIT", "INTERNAL");
    }

    @Test
    void anOutageIsFoundInWhateverWrapsIt() {
        RuntimeException wrapped = new IllegalStateException(new AssayException(ErrorCode.STORAGE_UNREACHABLE, "away"));

        assertThat(failureOf(wrapped).getType()).isEqualTo("STORAGE_UNREACHABLE");
    }

    @Test
    void aCancellationDoesNotReachTheThreadsNextActivity() {
        Object first = run(() -> {
            ActivityGuard.cancellation().cancel();
            return ActivityGuard.cancellation().isCancelled();
        });

        assertThat(first).isEqualTo(true);
        assertThat(run(() -> ActivityGuard.cancellation().isCancelled())).isEqualTo(false);
    }

    private ApplicationFailure failureOf(RuntimeException thrown) {
        return assertThatExceptionOfType(ApplicationFailure.class)
                .isThrownBy(() -> run(() -> {
                    throw thrown;
                }))
                .actual();
    }

    private Object run(Supplier<Object> activity) {
        ActivityInboundCallsInterceptor guarded = guard.interceptActivity(new ActivityInboundCallsInterceptor() {
            @Override
            public void init(ActivityExecutionContext context) {}

            @Override
            public ActivityOutput execute(ActivityInput input) {
                return new ActivityOutput(activity.get());
            }
        });
        // Only heartbeats use the context, and nothing here depends on one.
        guarded.init(new ActivityExecutionContextBase(null));
        return guarded.execute(new ActivityInboundCallsInterceptor.ActivityInput(Header.empty(), new Object[0]))
                .getResult();
    }
}
