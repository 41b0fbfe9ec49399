package dev.assay.ingest.app.sources;

import static dev.assay.kit.Refusals.assertRefused;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.assay.api.Problem;
import dev.assay.api.batches.Feed;
import dev.assay.api.batches.Verdict;
import dev.assay.api.registry.Rename;
import dev.assay.api.runs.Backlog;
import dev.assay.api.runs.PromoteRequest;
import dev.assay.api.runs.Run;
import dev.assay.api.sources.EventReceipt;
import dev.assay.core.ErrorCode;
import dev.assay.core.Service;
import dev.assay.core.TableName;
import dev.assay.ingest.app.landing.Joining;
import dev.assay.ingest.app.landing.TestLanding;
import dev.assay.kit.Threads;
import dev.assay.kit.database.AdvisoryLocks;
import dev.assay.kit.database.TestDatabase;
import dev.assay.stack.DatabaseLogin;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** Temporal is down throughout, so a batch gets as far as landing. */
@Timeout(120)
class EventIntakeIT {
    @RegisterExtension
    static final TestDatabase DATABASE = new TestDatabase(Service.INGEST);

    private final List<EventIntake> replicas = new ArrayList<>();
    private TestLanding ingest;
    private SourceLedger sources;
    private AdvisoryLocks locks;
    private EventRuns runs;

    @BeforeEach
    void open(@TempDir Path folder) {
        ingest = new TestLanding(DATABASE.jdbi(), folder);
        ingest.services.answer("/v1/backlog", Backlog.NONE);
        ingest.services.answer("/v1/runs/promote", Problem.of(ErrorCode.UNREACHABLE, "Temporal is out of reach."));
        ingest.registry.declare("stock", "loadMode: merge", "name: id, logicalType: string, primaryKey: true");
        DatabaseLogin login = DATABASE.login(Service.INGEST);
        locks = new AdvisoryLocks(login.jdbcUrl(), login.user(), login.password());
        sources = new SourceLedger(DATABASE.jdbi(), ingest.landing, ingest.clock);
        runs = new EventRuns(sources, ingest.open, ingest.ledger, ingest.services.client(), ingest.clock, locks);
        for (int i = 0; i < 2; i++) {
            replicas.add(new EventIntake(
                    DATABASE.jdbi(),
                    ingest.registry.client(),
                    ingest.uploads,
                    sources,
                    ingest.open,
                    ingest.admission,
                    new EventReceipts(runs, ingest.admission, ingest.services.client(), ingest.clock)));
        }
    }

    @AfterEach
    void close() {
        replicas.forEach(EventIntake::stop);
        locks.stop();
        ingest.close();
    }

    private static String event(String id) {
        return "{\"id\": \"" + id + "\"}";
    }

    private static EventRequest request(String dataset, String key, String... ids) {
        return new EventRequest(
                dataset,
                null,
                key,
                Stream.of(ids).map(id -> event(id).getBytes(UTF_8)).toList());
    }

    private EventReceipt post(int replica, EventRequest request) {
        return replicas.get(replica).take(request, Duration.ofMinutes(1)).join();
    }

    /** As a replica that dies as soon as it has acknowledged them. */
    private List<Joining.Result> store(String shape, EventRequest... requests) {
        String dataset = requests[0].dataset();
        return ingest.open.add(
                ingest.registry.client().dataset(dataset),
                Stream.of(requests)
                        .map(request -> request.joining(shape, dataset.equals("stock")))
                        .toList());
    }

    private List<String> landed(String dataset, long batchId) {
        return new String(ingest.contents(dataset, batchId).get(0).getBytes(ISO_8859_1), UTF_8)
                .substring(1)
                .lines()
                .toList();
    }

    @Test
    void whatADeadReplicaAcknowledgedIsLandedOnceAndInItsOrder() {
        assertThat(store("", request("orders", "a", "é", "2"), request("orders", null, "3")))
                .containsExactly(new Joining.Joined(1, 0, false), new Joining.Joined(1, 2, false));
        assertThat(store("", request("orders", null, "4"), request("orders", "a", "é", "2")))
                .containsExactly(new Joining.Joined(1, 3, false), new Joining.Joined(1, 0, true));
        runs.startOverdue();
        assertThat(ingest.batchIds("orders")).isEmpty();

        ingest.clock.advance(Duration.ofMinutes(1));
        assertRefused(ErrorCode.UNREACHABLE, runs::startOverdue);
        ingest.open.land(new PromoteRequest("orders", 1));

        assertThat(ingest.batchIds("orders")).containsExactly(1L);
        assertThat(landed("orders", 1)).containsExactly(event("é"), event("2"), event("3"), event("4"));
        assertThat(ingest.ledger.get("orders", 1).feed()).isEqualTo(Feed.HTTP_SHARED);
        assertThat(DATABASE.column("SELECT batch_id FROM unpromoted")).containsExactly("1");
        assertThat(DATABASE.column("SELECT batch_id FROM open_events")).isEmpty();
    }

    @Test
    void aLandingThatIsCutOffBeforeItsCommitLosesNothing() {
        store("", request("guests", "a", "1"), request("guests", "b", "2"));
        DATABASE.jdbi().useHandle(handle -> handle.execute("""
                CREATE FUNCTION crash() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN PERFORM pg_terminate_backend(pg_backend_pid()); RETURN OLD; END';
                CREATE TRIGGER crash AFTER DELETE ON open_batches FOR EACH ROW EXECUTE FUNCTION crash()
                """));
        try {
            assertThatThrownBy(() -> ingest.open.landAll("guests")).hasStackTraceContaining("terminating connection");
        } finally {
            DATABASE.jdbi().useHandle(handle -> handle.execute("DROP FUNCTION crash CASCADE"));
        }
        ingest.open.landAll("guests");

        assertThat(ingest.batchIds("guests")).containsExactly(1L);
        assertThat(landed("guests", 1)).containsExactly(event("1"), event("2"));
    }

    @Test
    void twoReplicasThatAreSentEachKeyAtOnceStoreItOnceAndNameOneBatch() {
        List<EventReceipt> receipts =
                Threads.atOnce(40, i -> post(i % 2, request("orders", "key-" + i / 2, Integer.toString(i / 2))));

        for (int i = 0; i < receipts.size(); i++) {
            assertThat(receipts.get(i).stored()).isOne();
            assertThat(landed("orders", receipts.get(i).batchId())).contains(event(Integer.toString(i / 2)));
        }
        assertThat(ingest.batchIds("orders").stream().flatMap(id -> landed("orders", id).stream()))
                .containsExactlyInAnyOrderElementsOf(IntStream.range(0, 20)
                        .mapToObj(id -> event(Integer.toString(id)))
                        .toList());
    }

    @Test
    void aKeyHoldsWhetherItsBatchIsOpenSharedOrItsOwn() {
        String[] many = Collections.nCopies(30, "x").toArray(String[]::new);
        store("", request("orders", "a", "1"), request("orders", "b", "2"));
        assertRefused(ErrorCode.KEY_REUSED, () -> post(0, request("orders", "b", "other")));
        assertRefused(ErrorCode.KEY_REUSED, () -> post(0, request("orders", "b", many)));
        ingest.open.landAll("orders");
        assertThat(post(0, request("orders", "b", "2")).batchId()).isOne();
        assertRefused(ErrorCode.KEY_REUSED, () -> post(0, request("orders", "b", "other")));

        assertThat(post(0, request("orders", "lone", "3")).batchId()).isEqualTo(2);
        assertThat(ingest.ledger.get("orders", 2).idempotencyKey()).isEqualTo("lone");
        assertThat(ingest.ledger.get("orders", 2).feed()).isEqualTo(Feed.HTTP);
        assertThat(post(1, request("orders", "lone", "3")).batchId()).isEqualTo(2);
        assertRefused(ErrorCode.KEY_REUSED, () -> post(1, request("orders", "lone", "other")));
        assertThat(ingest.batchIds("orders")).containsExactly(1L, 2L);
    }

    @Test
    void aRenameTakesAlongAnOpenBatchAndItsKeys() {
        store("", request("orders", "a", "1"), request("orders", "b", "2"));
        ingest.registry.declare("sales", "loadMode: append", "name: id, logicalType: string");
        ingest.renames.move(new Rename(9, TableName.bronze("orders"), TableName.bronze("sales"), List.of(1, 2)));

        assertThat(post(0, request("sales", "b", "2")).batchId()).isOne();
        assertThat(landed("sales", 1)).containsExactly(event("1"), event("2"));
    }

    @Test
    void anEventOfAKeyedDatasetJoinsNoBatchThatALaterOneHasOvertaken() {
        for (String dataset : List.of("stock", "orders")) {
            store("", request(dataset, null, "1"));
            assertThat(ingest.land(dataset, ingest.upload("a.csv", "id\n1\n"))).isEqualTo(2);
        }

        assertThat(post(0, request("stock", null, "1")).batchId()).isEqualTo(3);
        assertThat(post(0, request("orders", null, "1")).batchId()).isOne();
    }

    @Test
    void aLargeRequestAndAKeyedOneForOneOfTwoMajorsShareWithNobody() {
        store("", request("orders", null, "1"));
        List<byte[]> one = List.of(event("2").getBytes(UTF_8));

        assertThat(post(0, new EventRequest("orders", null, null, Collections.nCopies(30, one.get(0))))
                        .batchId())
                .isEqualTo(2);
        assertThat(post(0, new EventRequest("orders", 1, "k", one)).batchId()).isEqualTo(3);
        assertThat(post(0, new EventRequest("orders", 2, "k", one)).batchId()).isEqualTo(3);
        assertThat(ingest.ledger.get("orders", 3).majors()).containsExactly(1, 2);
        assertRefused(ErrorCode.BAD_REQUEST, () -> post(0, request("shelves", null, "1")));
    }

    @Test
    void personalEventsWaitAndLandSealedAndDoNotJoinThoseThatWaitInTheClear() {
        ingest.registry.declare("guests", "loadMode: append", "name: id, logicalType: string");
        store("", request("guests", null, "nobody"));
        ingest.registry.declare(
                "guests", "loadMode: append", "name: id, logicalType: string, customProperties: {subject: guest}");
        assertThat(store("", request("guests", null, "lovelace"))).containsExactly(new Joining.Joined(2, 0, false));
        assertThat(DATABASE.column("SELECT lines FROM open_events"))
                .hasSize(2)
                .noneMatch(row -> row.contains("lovelace"));

        ingest.open.landAll("guests");

        assertThat(ingest.stored().values()).hasSize(2).noneMatch(file -> file.contains("lovelace"));
        assertThat(landed("guests", 2)).containsExactly(event("lovelace"));
        assertThat(DATABASE.column("SELECT owner FROM keys")).containsExactly("file shop/2/guests/events.jsonl");
    }

    @Test
    void aRepeatNeedsNoRoomAndAnotherRunOnlyIfItsBatchHasNoVerdict() {
        store("", request("orders", "a", "1"), request("orders", "b", "2"));
        ingest.open.landAll("orders");
        ingest.services.answer("/v1/backlog", new Backlog(20, 20));
        ingest.services.answer("/v1/runs/promote", Map.of("run_id", "first", "status", "failed"));
        ingest.services.answer("/v1/verdicts/orders/1", List.of());

        EventReceipt unjudged = post(0, request("orders", "b", "2"));
        assertThat(unjudged.status()).isEqualTo(Run.Status.RUNNING);
        assertThat(unjudged.error().detail()).contains("ASSAY_MAX_DATASET_BACKLOG");

        ingest.services.answer(
                "/v1/verdicts/orders/1",
                Stream.of(1, 2)
                        .map(major -> Verdict.inherited("orders", major, 1, Instant.EPOCH, major + ".0.0"))
                        .toList());
        assertThat(post(0, request("orders", "b", "2")))
                .isEqualTo(new EventReceipt("orders", 1, "first", Run.Status.ALREADY_LOADED, 1, List.of(), null, null));
    }

    @Test
    void withAFullBacklogAnOpenBatchStillTakesEventsAndNoOtherIsOpened() {
        store("", request("orders", null, "1"));
        ingest.services.answer("/v1/backlog", new Backlog(19, 19));

        assertThat(store("", request("orders", null, "2"))).containsExactly(new Joining.Joined(1, 1, false));
        assertRefused(
                ErrorCode.BUSY,
                () -> post(0, new EventRequest("orders", null, "k", List.of("{\"di\": 3}".getBytes(UTF_8)))));
        assertThat(DATABASE.column("SELECT idempotency_key FROM event_keys")).isEmpty();
    }
}
