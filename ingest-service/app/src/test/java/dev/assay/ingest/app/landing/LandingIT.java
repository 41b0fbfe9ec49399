package dev.assay.ingest.app.landing;

import static dev.assay.kit.Refusals.assertRefused;
import static dev.assay.kit.Threads.atOnce;
import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.api.batches.Batch;
import dev.assay.api.batches.Feed;
import dev.assay.api.batches.LoadRequest;
import dev.assay.api.batches.Upload;
import dev.assay.api.registry.Rename;
import dev.assay.api.runs.PromoteRequest;
import dev.assay.core.ErrorCode;
import dev.assay.core.Service;
import dev.assay.core.TableName;
import dev.assay.kit.database.TestDatabase;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class LandingIT {
    @RegisterExtension
    static final TestDatabase DATABASE = new TestDatabase(Service.INGEST);

    private TestLanding ingest;

    @BeforeEach
    void open(@TempDir Path folder) {
        ingest = new TestLanding(DATABASE.jdbi(), folder);
    }

    @AfterEach
    void close() {
        ingest.close();
    }

    @Test
    void eachDatasetNumbersItsBatchesAsTheyAreAcknowledgedAndNotAsTheyWereUploaded() {
        Upload early = ingest.upload("a.csv", "early");
        Upload late = ingest.upload("a.csv", "late");

        assertThat(ingest.land("orders", late)).isOne();
        assertThat(load("shelves", "other")).isOne();
        assertThat(ingest.land("orders", early)).isEqualTo(2);
        assertThat(ingest.stored())
                .isEqualTo(Map.of(
                        "shop/1/orders/a.csv",
                        "late",
                        "shop/2/orders/a.csv",
                        "early",
                        "shop/1/shelves/a.csv",
                        "other"));
    }

    @Test
    void clientsAtOnceGetOneBatchForEachFileAndLeaveNoGap() {
        List<Long> ids = atOnce(12, client -> load("orders", "file " + client % 3));

        assertThat(ingest.batchIds("orders")).containsExactly(1L, 2L, 3L);
        for (int client = 0; client < ids.size(); client++) {
            assertThat(ingest.contents("orders", ids.get(client))).containsExactly("file " + client % 3);
        }
        assertThat(ingest.stored()).hasSize(3);
    }

    @Test
    void theSameFileIsTheSameBatchDeliveredAnewButUnderAnotherNameItIsANewOne() {
        load("orders", "monday");
        Instant landed = ingest.clock.instant();
        load("orders", "tuesday");
        ingest.clock.advance(Duration.ofHours(1));

        assertThat(load("orders", "monday")).isOne();
        assertThat(ingest.ledger.get("orders", 1).landedAt()).isEqualTo(landed);
        assertThat(ingest.ledger.get("orders", 1).deliveredAt()).isEqualTo(ingest.clock.instant());
        assertThat(ingest.land("orders", ingest.upload("b.csv", "monday"))).isEqualTo(3);
    }

    @Test
    void aRenamedDatasetKeepsItsBatchesAndKeysAndARunFindsThemByTheOldName() {
        load("orders", "monday");
        long key = ingest.keys.ofDataset("orders").id();
        RenamedLedgers ledgers = new RenamedLedgers(DATABASE.jdbi());
        Rename rename = new Rename(7, TableName.bronze("orders"), TableName.bronze("sales"), List.of(1));
        ingest.registry.declare("sales", "loadMode: append", "name: id, logicalType: string");

        ledgers.move(rename);
        assertThat(load("sales", "monday")).isOne();
        assertThat(load("sales", "tuesday")).isEqualTo(2);
        assertThat(load("orders", "of a later dataset")).isEqualTo(2);
        ledgers.move(rename);

        assertThat(ingest.contents("sales", 1)).containsExactly("monday");
        assertThat(ingest.batchIds("orders")).containsExactly(2L);
        assertThat(ingest.keys.ofDataset("sales").id()).isEqualTo(key);
        assertThat(ledgers.follow(new PromoteRequest("orders", 1)).dataset()).isEqualTo("sales");
        assertThat(ledgers.follow(new PromoteRequest("orders", 2)).dataset()).isEqualTo("orders");
    }

    @Test
    void aKeyLoadsOnceUnderAnyNameAndRefusesOtherContent() {
        assertThat(keyed("a.csv", "first")).isOne();
        assertThat(keyed("b.csv", "first")).isOne();
        assertRefused(ErrorCode.KEY_REUSED, () -> keyed("a.csv", "second"))
                .hasMessageContaining("batch 1 of orders, which has other content");

        assertThat(ingest.batchIds("orders")).containsExactly(1L);
        assertThat(ingest.contents("orders", 1)).containsExactly("first");
    }

    @Test
    void againMakesANewBatchWhichTheKeyThenMeans() {
        keyed("a.csv", "first");
        LoadRequest again = new LoadRequest(
                "orders", null, List.of(ingest.upload("a.csv", "second").uploadId()), true);

        assertThat(ingest.landing.land(again, "key", Feed.AGAIN)).isEqualTo(2);
        assertThat(keyed("a.csv", "second")).isEqualTo(2);
    }

    @Test
    void aSnapshotThatComesBackAfterAnotherIsNews() {
        assertThat(Stream.of("A", "A", "B", "A", "A").map(rows -> load("shelves", rows)))
                .containsExactly(1L, 1L, 2L, 3L, 3L);
    }

    @Test
    void aSnapshotThatWasReplacedDoesNotOvertakeALaterOne() {
        load("shelves", "monday");
        load("shelves", "tuesday");
        assertThat(replace("shelves", 1, "monday, mended")).isEqualTo(3);

        assertThat(load("shelves", "tuesday")).as("still the latest").isEqualTo(2);
        assertThat(load("shelves", "monday, mended"))
                .as("not the latest, so news")
                .isEqualTo(4);
    }

    @Test
    void aRepeatForAnotherMajorMakesTheBatchThatMajorsToo() {
        assertThat(majorsAfterSendingTo(1)).containsExactly(1);
        assertThat(majorsAfterSendingTo(2)).containsExactly(1, 2);
        assertThat(majorsAfterSendingTo(null)).as("every major").isEmpty();
        assertThat(majorsAfterSendingTo(1)).isEmpty();
    }

    @Test
    void aBatchWithAnUnknownUploadTakesNeitherANumberNorItsOtherUploads() {
        Upload file = ingest.upload("a.csv", "rows");

        assertRefused(ErrorCode.NOT_FOUND, () -> ingest.land("orders", file, new Upload("gone", "b.csv", 0, "")));

        assertThat(ingest.land("orders", file)).isOne();
        assertRefused(ErrorCode.NOT_FOUND, () -> ingest.land("shelves", file))
                .hasMessageContaining("a batch has taken it");
    }

    @Test
    void filesKeepTheirNamesInTheLedgerAndStayApartInTheirBatchsFolder() {
        List<String> names = List.of("a.csv", "A.csv", "../b ü.csv", "a.csv.sealed");

        ingest.land(
                "orders",
                names.stream()
                        .map(name -> ingest.upload(name, "of " + names.indexOf(name)))
                        .toArray(Upload[]::new));

        assertThat(ingest.ledger.get("orders", 1).files())
                .map(Batch.Original::name)
                .isEqualTo(names);
        assertThat(ingest.contents("orders", 1)).containsExactly("of 0", "of 1", "of 2", "of 3");
        assertThat(ingest.stored().keySet())
                .hasSize(4)
                .allMatch(path -> path.matches("shop/1/orders/[^/]+") && !path.endsWith(".sealed"));
    }

    @Test
    void aReplacementTakesTheOldBatchsPlaceOnceAndMakesNothingFresh() {
        load("orders", "wrong");
        Instant delivered = ingest.clock.instant();
        ingest.clock.advance(Duration.ofDays(1));
        assertThat(load("orders", "right"))
                .as("sent without saying what it replaces")
                .isEqualTo(2);

        assertThat(replace("orders", 1, "right")).isEqualTo(3);
        assertThat(replace("orders", 1, "right")).isEqualTo(3);

        Batch replacement = ingest.ledger.get("orders", 3);
        assertThat(replacement.place()).isOne();
        assertThat(replacement.deliveredAt()).isEqualTo(delivered);
        assertThat(replacement.substitution().resends()).containsExactly(2L);
    }

    @Test
    void aReplacementOfAReplacementKeepsThePlaceAndAnEarlierOneMayComeBack() {
        load("orders", "first");
        replace("orders", 1, "second");

        assertThat(replace("orders", 2, "third")).isEqualTo(3);
        assertThat(replace("orders", 1, "second")).isEqualTo(4);
        assertThat(ingest.ledger.list("orders", Long.MAX_VALUE, 10))
                .map(Batch::place)
                .containsOnly(1L);
    }

    @Test
    void theNumbersOfAPurgedDatasetAreNotUsedAgain() {
        load("orders", "rows");

        ingest.ledger.forget("orders");

        assertRefused(ErrorCode.NOT_FOUND, () -> ingest.ledger.get("orders", 1));
        assertThat(load("orders", "rows")).isEqualTo(2);
    }

    private long load(String dataset, String content) {
        return ingest.land(dataset, ingest.upload("a.csv", content));
    }

    private long keyed(String name, String content) {
        return ingest.landing.land(TestLanding.request("orders", ingest.upload(name, content)), "key", Feed.UPLOAD);
    }

    private long replace(String dataset, long old, String content) {
        return ingest.landing.replace(
                TestLanding.request(dataset, ingest.upload("a.csv", content)),
                ingest.ledger.get(dataset, old),
                null,
                Feed.UPLOAD,
                "tester");
    }

    private List<Integer> majorsAfterSendingTo(Integer major) {
        LoadRequest request = new LoadRequest(
                "orders", major, List.of(ingest.upload("a.csv", "rows").uploadId()), false);
        assertThat(ingest.landing.land(request, null, Feed.UPLOAD)).isOne();
        return ingest.ledger.get("orders", 1).majors();
    }
}
