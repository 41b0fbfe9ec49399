package dev.assay.ingest.app.landing;

import static dev.assay.kit.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.assay.api.batches.Upload;
import dev.assay.core.ErrorCode;
import dev.assay.core.Folders;
import dev.assay.core.Service;
import dev.assay.core.Sha256;
import dev.assay.kit.database.TestDatabase;
import java.io.ByteArrayInputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class UploadsIT {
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

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anUploadIsKnownByItsOwnBytesWhetherItIsSealedOrNot(boolean personal) {
        Upload upload = ingest.upload("a.csv", personal, "id\nada\n");

        assertThat(upload.bytes()).isEqualTo(7);
        assertThat(upload.sha256()).isEqualTo(Sha256.of("id\nada\n"));
        assertThat(ingest.stored().values()).singleElement().matches(bytes -> bytes.contains("ada") != personal);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void oneThatBreaksOffLeavesNothing(boolean personal) {
        InputStream breaking = new SequenceInputStream(
                new ByteArrayInputStream(new byte[2 << 20]), new FilterInputStream(InputStream.nullInputStream()) {
                    @Override
                    public int read(byte[] buffer, int offset, int length) throws IOException {
                        assertThat(ingest.stored()).as("the part that has come").hasSize(1);
                        throw new IOException("connection reset");
                    }
                });

        assertRefused(ErrorCode.INTERRUPTED, () -> ingest.uploads.receive("a.csv", personal, breaking))
                .hasMessageContainingAll("a.csv", "connection reset");

        assertNothingIsLeft();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void oneByteOverTheLimitLeavesNothing(boolean personal) {
        String largest = "x".repeat(TestLanding.LARGEST_UPLOAD);

        assertRefused(ErrorCode.TOO_LARGE, () -> ingest.upload("a.csv", personal, largest + "x"))
                .hasMessageContaining("ASSAY_MAX_UPLOAD");

        assertNothingIsLeft();
        assertThat(ingest.upload("a.csv", personal, largest).bytes()).isEqualTo(largest.length());
    }

    @Test
    void oneThatNoBatchTakesGoesAfterADayWithItsKey() {
        Upload upload = ingest.upload("a.csv", true, "rows");

        sweepAfter(Duration.ofHours(23));
        assertThat(ingest.stored()).hasSize(1);
        sweepAfter(Duration.ofHours(2));

        assertNothingIsLeft();
        assertRefused(ErrorCode.NOT_FOUND, () -> ingest.land("guests", upload));
    }

    @Test
    void aFileThatIsNotOnRecordStaysForAsLongAsItsSenderMayPause() throws IOException {
        Folders.create(ingest.locate(".uploads"));
        Files.writeString(ingest.locate(".uploads/under-way"), "a part");

        sweepAfter(Duration.ofMinutes(20));
        assertThat(ingest.stored()).hasSize(1);
        sweepAfter(Duration.ofMinutes(20));

        assertNothingIsLeft();
    }

    @Test
    void anErasureDropsThemAllButThoseThatAreJustBeingLoaded() {
        ingest.upload("old.csv", "old");
        ingest.clock.advance(Duration.ofMinutes(15));
        Upload recent = ingest.upload("recent.csv", "recent");

        ingest.uploads.dropUnclaimed();

        assertThat(ingest.stored().values()).containsExactly("recent");
        assertThat(ingest.land("orders", recent)).isOne();
    }

    @Test
    void anIdThatIsNotOnRecordDeletesNoFile() {
        Upload taken = ingest.upload("a.csv", "rows");
        ingest.land("orders", taken);

        ingest.uploads.drop(taken);
        ingest.uploads.drop("../shop/1/orders/a.csv");

        assertThat(ingest.contents("orders", 1)).containsExactly("rows");
    }

    @Test
    void oneThatIsOnlyReadGoesWithItsClearCopyThoughTheReadingFails(@TempDir Path scratch) {
        Upload upload = ingest.upload("fixes.csv", true, "ada");

        assertThatThrownBy(() -> ingest.uploads.consume(upload.uploadId(), scratch, file -> {
                    throw new IllegalStateException("read " + TestLanding.read(file.path()));
                }))
                .hasMessage("read ada");

        assertNothingIsLeft();
        assertThat(scratch).isEmptyDirectory();
    }

    private void sweepAfter(Duration time) {
        ingest.clock.advance(time);
        ingest.uploads.sweep();
    }

    private void assertNothingIsLeft() {
        assertThat(ingest.stored()).isEmpty();
        assertThat(DATABASE.column("SELECT upload_id FROM uploads UNION ALL SELECT owner FROM keys"))
                .isEmpty();
    }
}
