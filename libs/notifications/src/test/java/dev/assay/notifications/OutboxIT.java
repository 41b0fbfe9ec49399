package dev.assay.notifications;

import static dev.assay.notifications.Samples.event;
import static dev.assay.notifications.Samples.settings;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.assay.api.Page;
import dev.assay.api.notifications.Delivery;
import dev.assay.api.notifications.Delivery.Status;
import dev.assay.core.AssayException;
import dev.assay.core.Json;
import dev.assay.core.Service;
import dev.assay.notifications.Receiver.Answer;
import dev.assay.stack.TestPostgres;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import org.awaitility.Awaitility;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.JdbiException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OutboxIT {
    private static TestPostgres database;
    private static Jdbi jdbi;

    private final Receiver receiver = new Receiver();
    private final String hook = receiver.url("/hook/s3cret");
    private final ManualClock clock = new ManualClock();
    private final DeliveryLog log = new DeliveryLog(jdbi);
    private final DeliveryQueue queue = new DeliveryQueue(jdbi, 2, clock);
    private final List<Dispatcher> dispatchers = new ArrayList<>();

    @BeforeAll
    static void start(@TempDir Path folder) throws Exception {
        database = new TestPostgres(folder);
        database.migrate(Service.CONTRACT, "V2__outbox.sql");
        database.migrate(Service.CONTRACT, "V10__expired_deliveries.sql");
        jdbi = Jdbi.create(() -> database.connect(Service.CONTRACT));
    }

    @AfterAll
    static void stop() {
        database.close();
    }

    @AfterEach
    void clean() {
        receiver.close();
        dispatchers.forEach(Dispatcher::close);
        jdbi.useHandle(handle -> handle.execute("DELETE FROM notification_events"));
    }

    @Test
    void anOldEventGoesUnlessItCanStillBeDeliveredAndIsNotSentAgain() {
        List<Recipient> finance = List.of(new Recipient("finance", List.of(hook)));
        for (String status : List.of("delivered", "no_target", "failed", "pending")) {
            jdbi.useTransaction(handle -> Outbox.add(handle, event("old, " + status), finance));
            long id = newest().id();
            jdbi.useHandle(
                    handle -> handle.execute("UPDATE notification_deliveries SET status = ? WHERE id = ?", status, id));
        }
        log.expire(Instant.now().minus(Duration.ofDays(1)));
        assertThat(deliveries()).hasSize(4);

        log.expire(Instant.now().plus(Duration.ofDays(1)));
        jdbi.useTransaction(handle -> Outbox.add(handle, event("old, delivered"), finance));

        assertThat(deliveries()).map(Delivery::subject).containsExactly("old, pending", "old, failed");
    }

    @Test
    void anEventCommitsWithItsTransactionAndOnlyOnce() {
        jdbi.useTransaction(handle -> {
            Outbox.add(handle, event("rolled back"), List.of(new Recipient("finance", List.of(hook))));
            handle.rollback();
        });
        List<Recipient> recipients =
                List.of(new Recipient("finance", List.of(hook, hook)), new Recipient("ads", List.of()));
        jdbi.useTransaction(handle -> Outbox.add(handle, event("blocked"), recipients));
        jdbi.useTransaction(handle -> Outbox.add(handle, event("blocked"), recipients));

        assertThat(deliveries())
                .extracting(Delivery::subject, Delivery::recipient, Delivery::target, Delivery::status)
                .containsExactly(
                        tuple("blocked", "ads", null, Status.NO_TARGET),
                        tuple("blocked", "finance", receiver.url("/…"), Status.PENDING));
        assertThat(log.retry(newest().id())).isFalse();
        assertThat(Json.write(newest())).contains("\"status\":\"no_target\"", "Nobody could be told");
    }

    @Test
    void noTextBreaksTheCallersTransaction() {
        Event event = event("nul \0 '); -- :id ?");
        jdbi.useTransaction(handle -> Outbox.add(handle, event, List.of(new Recipient("a\0b", List.of(hook + "\0")))));

        assertThat(newest().subject()).isEqualTo(event.subject());
        assertThat(newest().recipient()).isEqualTo("a\uFFFDb");
    }

    @Test
    void aDatabaseErrorDoesNotQuoteTheTarget() {
        assertThatThrownBy(() -> jdbi.useTransaction(handle -> {
                    handle.execute("ALTER TABLE notification_deliveries RENAME TO elsewhere");
                    Outbox.add(handle, event("blocked"), List.of(new Recipient("finance", List.of(hook))));
                }))
                .isInstanceOf(JdbiException.class)
                .hasMessageContaining("finance")
                .hasMessageNotContaining("s3cret");
    }

    @Test
    void theLogIsPagedNewestFirst() {
        List.of("a", "b", "c").forEach(subject -> add(subject, hook));

        Page<Delivery> first = log.list(null, 2, null);
        Page<Delivery> second = log.list(null, 2, first.next());

        assertThat(first.items()).extracting(Delivery::subject).containsExactly("c", "b");
        assertThat(second.items()).extracting(Delivery::subject).containsExactly("a");
        assertThat(second.next()).isNull();
        assertThat(log.list("01JF3", 9, null).items()).hasSize(3);
        assertThat(log.list("01JF", 9, null).items()).isEmpty();
        assertThatThrownBy(() -> log.list(null, 2, "x")).isInstanceOf(AssayException.class);
        assertThatThrownBy(() -> log.list(null, 0, null)).isInstanceOf(AssayException.class);
    }

    @Test
    void attemptsRunOutAndARetryByHandStartsANewRoundUnderTheSameId() {
        receiver.answer(503, hook);
        add("blocked", hook);
        dispatch("ASSAY_NOTIFY_MAX_ATTEMPTS", "2");
        until(() -> newest().lastError() != null);
        advance(Duration.ofMinutes(1));
        until(() -> newest().status() == Status.FAILED);
        assertThat(newest().attempts()).isEqualTo(2);
        assertThat(newest().lastError()).isEqualTo("HTTP 503");

        receiver.answer(500, "");
        assertThat(log.retry(newest().id())).isTrue();
        advance(Duration.ZERO);
        until(() -> "HTTP 500".equals(newest().lastError()));
        receiver.answer(200, "");
        advance(Duration.ofMinutes(1));
        until(() -> newest().status() == Status.DELIVERED);

        assertThat(newest())
                .extracting(Delivery::attempts, Delivery::lastError, Delivery::deliveredAt)
                .containsExactly(4, null, clock.instant());
        assertThat(log.retry(newest().id())).isFalse();
        assertThat(receiver.requests)
                .extracting(request -> request.headers().getFirst("webhook-id"), Receiver.Request::body)
                .hasSize(4)
                .containsOnly(tuple(
                        receiver.requests.get(0).headers().getFirst("webhook-id"),
                        receiver.requests.get(0).body()));
    }

    @Test
    void aHostOffTheListGetsNothingUntilItIsAllowed() {
        add("blocked", hook);
        Dispatcher strict = dispatch("ASSAY_NOTIFY_ALLOWED_HOSTS", "");
        until(() -> newest().status() == Status.FAILED);
        strict.close();

        assertThat(newest().lastError()).contains("ASSAY_NOTIFY_ALLOWED_HOSTS");
        assertThat(newest().attempts()).isOne();
        assertThat(receiver.requests).isEmpty();

        log.retry(newest().id());
        dispatch();
        until(() -> newest().status() == Status.DELIVERED);
    }

    @Test
    void retryAfterHoldsBackAllThatWaitsForTheTarget() {
        receiver.answer(429, "", "Retry-After", "600");
        add("first", hook);
        add("second", hook);
        Dispatcher dispatcher = dispatch();
        until(() -> deliveries().get(1).lastError() != null);
        dispatcher.close();

        clock.advance(Duration.ofSeconds(599));
        assertThat(queue.claim()).isEmpty();
        clock.advance(Duration.ofSeconds(1));
        assertThat(queue.claim().orElseThrow().event().subject()).isEqualTo("first");
        assertThat(receiver.requests).hasSize(1);
    }

    @Test
    void aSlowTargetHoldsUpNoOtherAndItsAttemptOutlivesTheDispatcher() {
        receiver.follow(request -> {
            if (request.uri().getPath().equals("/slow")) {
                new CountDownLatch(1).await();
            }
            return Answer.of(200, "");
        });
        jdbi.useTransaction(handle -> IntStream.range(0, 40)
                .forEach(n -> Outbox.add(
                        handle, event("slow " + n), List.of(new Recipient("ads", List.of(receiver.url("/slow")))))));
        add("quick", hook);
        Dispatcher dispatcher = dispatch("ASSAY_NOTIFY_TIMEOUT", "PT1H");
        until(() -> newest().status() == Status.DELIVERED && receiver.requests.size() == 2);

        dispatcher.close();

        Attempt again = queue.claim().orElseThrow();
        assertThat(again.event().subject()).isEqualTo("slow 0");
        assertThat(again.number()).isEqualTo(2);
    }

    @Test
    void replicasSendEachDeliveryOnce() {
        List<String> targets =
                IntStream.range(0, 30).mapToObj(n -> receiver.url("/" + n)).toList();
        IntStream.range(0, 3).forEach(replica -> dispatch());
        jdbi.useTransaction(handle -> Outbox.add(handle, event("blocked"), List.of(new Recipient("finance", targets))));
        advance(Duration.ZERO);
        until(() -> deliveries().stream().allMatch(delivery -> delivery.status() == Status.DELIVERED));

        assertThat(receiver.requests)
                .extracting(request -> receiver.url(request.uri().getPath()))
                .containsExactlyInAnyOrderElementsOf(targets);
    }

    @Test
    void aRowThatAnotherReplicaIsClaimingIsSkipped() {
        add("first", hook);
        add("second", receiver.url("/other"));
        try (Handle other = jdbi.open().begin()) {
            other.execute("SELECT 1 FROM notification_deliveries ORDER BY id LIMIT 1 FOR UPDATE");
            assertThat(queue.claim().orElseThrow().event().subject()).isEqualTo("second");
            other.rollback();
        }
    }

    @Test
    void aDeadSendersDeliveryIsTakenOverWhenItsLeaseEnds() {
        add("blocked", hook);
        Attempt abandoned = queue.claim().orElseThrow();
        clock.advance(DeliveryQueue.LEASE.minusSeconds(1));
        queue.renew(List.of(abandoned));
        clock.advance(DeliveryQueue.LEASE.minusSeconds(1));
        queue.releaseExpired();
        assertThat(queue.claim()).isEmpty();

        dispatch();
        advance(Duration.ofSeconds(1));
        until(() -> newest().status() == Status.DELIVERED);

        assertThat(newest().attempts()).isEqualTo(2);
    }

    @Test
    void lostLeasesCountAsAttemptsAndTheirHoldersHaveNoSay() {
        add("blocked", hook);
        Attempt first = queue.claim().orElseThrow();
        clock.advance(DeliveryQueue.LEASE);
        queue.releaseExpired();
        assertThat(queue.claim()).isPresent();

        queue.giveUp(first, "late");
        assertThat(newest().status()).isEqualTo(Status.PENDING);

        clock.advance(DeliveryQueue.LEASE);
        queue.releaseExpired();
        assertThat(newest().status()).isEqualTo(Status.FAILED);
    }

    @Test
    void deliveryGoesOnAfterTheDatabaseWasAway() {
        add("blocked", hook);
        CountDownLatch refusals = new CountDownLatch(2);
        Jdbi flaky = Jdbi.create(() -> {
            if (refusals.getCount() > 0) {
                refusals.countDown();
                throw new SQLException("the database is starting up");
            }
            return database.connect(Service.CONTRACT);
        });
        dispatchers.add(new Dispatcher(flaky, settings(), clock));
        dispatchers.get(0).start();
        advance(Duration.ZERO);

        until(() -> newest().status() == Status.DELIVERED);
        assertThat(refusals.getCount()).isZero();
    }

    private void add(String subject, String target) {
        jdbi.useTransaction(
                handle -> Outbox.add(handle, event(subject), List.of(new Recipient("finance", List.of(target)))));
    }

    private Dispatcher dispatch(String... variables) {
        Dispatcher dispatcher = new Dispatcher(jdbi, settings(variables), clock);
        dispatchers.add(dispatcher);
        dispatcher.start();
        return dispatcher;
    }

    private void advance(Duration time) {
        clock.advance(time);
        dispatchers.forEach(Dispatcher::wake);
    }

    private List<Delivery> deliveries() {
        return log.list(null, 100, null).items();
    }

    private Delivery newest() {
        return deliveries().get(0);
    }

    /** The limit only keeps a broken test from hanging. */
    private static void until(Callable<Boolean> condition) {
        Awaitility.await().atMost(Duration.ofMinutes(1)).until(condition);
    }
}
