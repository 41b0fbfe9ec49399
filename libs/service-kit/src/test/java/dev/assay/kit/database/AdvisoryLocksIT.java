package dev.assay.kit.database;

import static dev.assay.kit.Refusals.assertRefused;
import static dev.assay.kit.Threads.begin;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.assay.core.Cancellation;
import dev.assay.core.ErrorCode;
import dev.assay.core.Service;
import dev.assay.kit.HeldWork;
import dev.assay.stack.DatabaseLogin;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;

@Timeout(120)
class AdvisoryLocksIT {
    @RegisterExtension
    static final TestDatabase DATABASE = new TestDatabase(Service.SILVER);

    private final AdvisoryLocks one = replicaOf(Service.SILVER);
    private final AdvisoryLocks other = replicaOf(Service.SILVER);

    @AfterEach
    void stop() {
        one.stop();
        other.stop();
    }

    @Test
    void aReplicaWaitsUntilTheOtherHasLetGo() {
        CompletableFuture<String> waiting;
        try (HeldWork unused = holding(one, "orders")) {
            waiting = begin(() -> other.withLock("orders", new Cancellation(), () -> "done"));
            awaitAWaiter();
            assertThat(waiting).isNotDone();
        }

        assertThat(waiting.join()).isEqualTo("done");
    }

    @Test
    void aLockHoldsOnlyItsOwnNameInItsOwnService() {
        AdvisoryLocks gold = replicaOf(Service.GOLD);
        try (HeldWork unused = holding(one, "orders")) {
            assertThat(isFree(other, "orders")).isFalse();
            assertThat(isFree(other, "customers")).isTrue();
            assertThat(isFree(gold, "orders")).isTrue();
        } finally {
            gold.stop();
        }
    }

    @Test
    void aThreadMayTakeItsLockAgainAndStillHasItAfterwards() {
        boolean freeAfterTheInnerOne = one.withLock("orders", new Cancellation(), () -> {
            assertThat(one.withLock("orders", new Cancellation(), () -> "inner"))
                    .isEqualTo("inner");
            return isFree(other, "orders");
        });

        assertThat(freeAfterTheInnerOne).isFalse();
        assertThat(isFree(other, "orders")).isTrue();
    }

    @Test
    void workThatFailsLetsGo() {
        assertThatThrownBy(() -> one.withLock("orders", new Cancellation(), () -> {
                    throw new IllegalStateException("broken");
                }))
                .hasMessage("broken");

        assertThat(isFree(other, "orders")).isTrue();
    }

    @Test
    void aWaitThatIsCancelledEndsWithoutTheWork() {
        Cancellation cancellation = new Cancellation();
        AtomicBoolean worked = new AtomicBoolean();
        try (HeldWork unused = holding(one, "orders")) {
            CompletableFuture<Boolean> waiting =
                    begin(() -> other.withLock("orders", cancellation, () -> worked.getAndSet(true)));
            awaitAWaiter();

            cancellation.cancel();

            assertThatThrownBy(waiting::join).hasMessageContaining("interrupted before it published");
        }
        assertThat(worked).isFalse();
    }

    @Test
    void aReplicaThatLosesItsConnectionLosesItsLockAndCanTakeItAgain() {
        try (HeldWork unused = holding(one, "orders")) {
            assertThat(DATABASE.column(
                            "SELECT pg_terminate_backend(pid, 60000) FROM pg_locks WHERE locktype = 'advisory'"))
                    .containsExactly("t");

            assertThat(isFree(other, "orders")).isTrue();
        }
        assertThat(isFree(one, "orders")).isTrue();
    }

    @Test
    void aDatabaseThatLetsNobodyInIsAPassingFault() {
        DatabaseLogin login = DATABASE.login(Service.SILVER);
        AdvisoryLocks shutOut = new AdvisoryLocks(login.jdbcUrl(), login.user(), "outdated");

        assertRefused(ErrorCode.UNREACHABLE, () -> shutOut.withLock("orders", new Cancellation(), () -> true));
    }

    private static AdvisoryLocks replicaOf(Service service) {
        DatabaseLogin login = DATABASE.login(service);
        return new AdvisoryLocks(login.jdbcUrl(), login.user(), login.password());
    }

    private static HeldWork holding(AdvisoryLocks locks, String name) {
        return new HeldWork(work -> locks.withLock(name, new Cancellation(), work));
    }

    private static boolean isFree(AdvisoryLocks locks, String name) {
        AtomicBoolean ran = new AtomicBoolean();
        locks.ifFree(name, () -> ran.set(true));
        return ran.get();
    }

    private static void awaitAWaiter() {
        await().atMost(Duration.ofMinutes(1))
                .until(() -> !DATABASE.column("SELECT pid FROM pg_locks WHERE locktype = 'advisory' AND NOT granted")
                        .isEmpty());
    }
}
