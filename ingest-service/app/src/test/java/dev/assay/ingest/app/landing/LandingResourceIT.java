package dev.assay.ingest.app.landing;

import static dev.assay.kit.Refusals.assertRefused;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.api.Problem;
import dev.assay.api.access.AccessRole;
import dev.assay.api.batches.Feed;
import dev.assay.api.batches.Upload;
import dev.assay.api.runs.Backlog;
import dev.assay.client.ApiClient;
import dev.assay.core.ErrorCode;
import dev.assay.core.Service;
import dev.assay.kit.access.TestAccess;
import dev.assay.kit.database.TestDatabase;
import java.io.ByteArrayInputStream;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class LandingResourceIT {
    @RegisterExtension
    static final TestDatabase DATABASE = new TestDatabase(Service.INGEST);

    private TestLanding ingest;
    private LandingResource routes;

    @BeforeEach
    void open(@TempDir Path folder) {
        ingest = new TestLanding(DATABASE.jdbi(), folder);
        ApiClient services = ingest.services.client();
        routes = new LandingResource(
                ingest.uploads,
                ingest.landing,
                ingest.ledger,
                services,
                TestAccess.as(() -> AccessRole.ENGINEER),
                new Admission(services, ingest.config));
        ingest.services.answer("/v1/backlog", Backlog.NONE);
        ingest.services.answer("/v1/runs/promote", Problem.of(ErrorCode.UNREACHABLE, "Temporal is out of reach."));
    }

    @AfterEach
    void close() {
        ingest.close();
    }

    @Test
    void anUploadForADatasetWithPersonalDataIsNeverStoredInTheClear() {
        upload("guests", "ada lovelace");

        assertThat(ingest.stored().values()).singleElement().asString().doesNotContain("lovelace");
    }

    @Test
    void aFileThatSaysItIsTooLargeIsRefusedUnread() {
        ByteArrayInputStream body = new ByteArrayInputStream(new byte[10]);

        assertRefused(
                ErrorCode.TOO_LARGE, () -> routes.upload("a.csv", null, null, TestLanding.LARGEST_UPLOAD + 1L, body));

        assertThat(body.available()).isEqualTo(10);
    }

    @Test
    void aBatchWhoseRunCouldNotStartIsKeptForTheSameLoadAgain() {
        for (int attempt = 0; attempt < 2; attempt++) {
            assertRefused(ErrorCode.UNREACHABLE, () -> load("rows"))
                    .hasMessageContainingAll("Temporal is out of reach", "kept as batch 1");
        }

        assertThat(ingest.contents("orders", 1)).containsExactly("rows");
    }

    @Test
    void filesThatAreRefusedForTheirKeyAreNotLeftLyingAbout() {
        ingest.landing.land(TestLanding.request("orders", upload("orders", "first")), "key", Feed.UPLOAD);

        assertRefused(ErrorCode.KEY_REUSED, () -> load("second"));

        assertThat(ingest.stored().values()).containsExactly("first");
    }

    @Test
    void aBatchThatIsTurnedAwayKeepsItsUploadsForTheNextTry() {
        ingest.services.answer("/v1/backlog", new Backlog(20, 20));
        Upload file = upload("orders", "rows");

        assertRefused(ErrorCode.BUSY, () -> routes.load(TestLanding.request("orders", file), null));

        assertThat(ingest.batchIds("orders")).isEmpty();
        assertThat(ingest.land("orders", file)).isOne();
    }

    private Upload upload(String dataset, String content) {
        return routes.upload("a.csv", dataset, "text/csv", 0, new ByteArrayInputStream(content.getBytes(UTF_8)));
    }

    private void load(String content) {
        routes.load(TestLanding.request("orders", upload("orders", content)), "key");
    }
}
