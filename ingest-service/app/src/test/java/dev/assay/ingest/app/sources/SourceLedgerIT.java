package dev.assay.ingest.app.sources;

import static dev.assay.kit.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.assay.api.batches.Batch;
import dev.assay.api.batches.Feed;
import dev.assay.api.batches.Upload;
import dev.assay.api.runs.PromoteRequest;
import dev.assay.api.sources.Place;
import dev.assay.api.sources.Source;
import dev.assay.core.ErrorCode;
import dev.assay.core.Service;
import dev.assay.ingest.app.landing.TestLanding;
import dev.assay.ingest.sources.postgres.RowHashes;
import dev.assay.kit.database.TestDatabase;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class SourceLedgerIT {
    private static final Source TILLS = source("tills");

    @RegisterExtension
    static final TestDatabase DATABASE = new TestDatabase(Service.INGEST);

    private TestLanding ingest;
    private SourceLedger sources;

    @BeforeEach
    void open(@TempDir Path folder) {
        ingest = new TestLanding(DATABASE.jdbi(), folder);
        sources = new SourceLedger(DATABASE.jdbi(), ingest.landing, ingest.clock);
    }

    @AfterEach
    void close() {
        ingest.close();
    }

    @Test
    void aBatchCommitsWithItsPositionAndWaitsForItsRun() {
        sources.advance(TILLS, next("10"), Optional.of(delivery("up to 10")));

        assertThat(sources.position(TILLS).json()).isEqualTo("10");
        assertThat(ingest.contents("orders", 1)).containsExactly("up to 10");
        assertThat(sources.unpromoted(TILLS)).containsExactly(new PromoteRequest("orders", 1));

        sources.settle(new PromoteRequest("orders", 1));
        assertThat(sources.unpromoted(TILLS)).isEmpty();
    }

    @Test
    void aConnectionThatIsLostJustBeforeTheCommitMovesNothingAndTheNextReadLandsOnce() {
        SourceLedger.Position next = next("10");
        DATABASE.jdbi().useHandle(handle -> handle.execute("""
                CREATE FUNCTION crash() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN PERFORM pg_terminate_backend(pg_backend_pid()); RETURN NEW; END';
                CREATE TRIGGER crash AFTER INSERT ON unpromoted FOR EACH ROW EXECUTE FUNCTION crash()
                """));
        try {
            assertThatThrownBy(() -> sources.advance(TILLS, next, Optional.of(delivery("up to 10"))))
                    .hasStackTraceContaining("terminating connection");
        } finally {
            DATABASE.jdbi().useHandle(handle -> handle.execute("DROP FUNCTION crash CASCADE"));
        }
        assertThat(sources.position(TILLS).json()).isNull();
        assertThat(ingest.batchIds("orders")).isEmpty();

        sources.advance(TILLS, next("12"), Optional.of(delivery("up to 12")));

        assertThat(ingest.batchIds("orders")).containsExactly(1L);
        assertThat(ingest.contents("orders", 1)).containsExactly("up to 12");
    }

    @Test
    void ofTwoReadsFromOnePositionOnlyTheFirstLands() {
        SourceLedger.Position slow = next("12");
        sources.advance(TILLS, next("10"), Optional.of(delivery("up to 10")));

        assertRefused(ErrorCode.COMMIT_CONFLICT, () -> sources.advance(TILLS, slow, Optional.of(delivery("up to 12"))));

        assertThat(sources.position(TILLS).json()).isEqualTo("10");
        assertThat(ingest.batchIds("orders")).containsExactly(1L);
    }

    @Test
    void aDroppedFileLandsOnceAndCountsAsReadOnlyIfItLanded() {
        SourceLedger.Delivery lost =
                new SourceLedger.Delivery(new Upload("gone", "a.csv", 0, ""), "key", false, Feed.UPLOAD);
        assertRefused(ErrorCode.NOT_FOUND, () -> sources.landFiles(TILLS, List.of("lost"), lost));

        sources.landFiles(TILLS, List.of("monday"), delivery("by one run"));
        sources.landFiles(TILLS, List.of("monday"), delivery("by another"));

        assertThat(sources.landedFiles(TILLS, List.of("monday", "lost"))).containsExactly("monday");
        assertThat(ingest.batchIds("orders")).containsExactly(1L);
    }

    @Test
    void aReadThatFindsNothingNewConfirmsOnlyTheSourcesOwnLastBatch() {
        sources.land(TILLS, delivery("first"));
        sources.land(TILLS, delivery("second"));
        sources.land(
                "orders",
                null,
                new SourceLedger.Delivery(ingest.upload("a.csv", "events"), "events", false, Feed.HTTP));
        Instant before = ingest.clock.instant();
        ingest.clock.advance(Duration.ofHours(1));

        sources.recordUnchanged(TILLS);

        assertThat(ingest.ledger.list("orders", Long.MAX_VALUE, 10))
                .map(Batch::deliveredAt)
                .containsExactly(before, ingest.clock.instant(), before);
    }

    @Test
    void aSourceThatIsForgottenStartsAgainAndTheOthersDoNot() {
        Source other = source("kiosks");
        for (Source source : List.of(TILLS, other)) {
            sources.advance(
                    source,
                    new SourceLedger.Position(sources.position(source).version(), "10", RowHashes.NONE),
                    Optional.empty());
        }
        sources.landFiles(TILLS, List.of("monday"), delivery("rows"));

        sources.forgetSource("tills");

        assertThat(sources.position(TILLS).json()).isNull();
        assertThat(sources.landedFiles(TILLS, List.of("monday"))).isEmpty();
        assertThat(sources.position(other).json()).isEqualTo("10");
    }

    private static Source source(String name) {
        return new Source(name, "orders", null, null, null, new Place.Folder("in", null, Duration.ZERO));
    }

    private SourceLedger.Position next(String json) {
        return new SourceLedger.Position(sources.position(TILLS).version(), json, RowHashes.NONE);
    }

    private SourceLedger.Delivery delivery(String content) {
        return new SourceLedger.Delivery(
                ingest.upload("a.csv", content),
                content,
                false,
                new Feed(Feed.Kind.FOLDER, TILLS.name(), null, List.of()));
    }
}
