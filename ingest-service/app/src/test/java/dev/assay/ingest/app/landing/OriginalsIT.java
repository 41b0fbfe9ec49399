package dev.assay.ingest.app.landing;

import static dev.assay.kit.Refusals.assertRefused;
import static dev.assay.kit.Threads.atOnce;
import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.api.batches.Batch;
import dev.assay.core.ErrorCode;
import dev.assay.core.Folders;
import dev.assay.core.Service;
import dev.assay.kit.database.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OriginalsIT {
    private static final String ROWS = "id\nada lovelace\n";
    private static final String PATH = "shop/1/guests/a.csv";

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
    void personalDataIsKeptOnlySealedHoweverItWasUploaded(boolean sealedAsItCame) {
        ingest.land("guests", ingest.upload("a.csv", sealedAsItCame, ROWS));
        ingest.land("guests", ingest.upload("a.csv", sealedAsItCame, ROWS));

        assertThat(ingest.stored()).containsOnlyKeys(PATH + ".sealed");
        assertThat(ingest.stored().values()).noneMatch(bytes -> bytes.contains("lovelace"));
        assertThat(DATABASE.column("SELECT owner FROM keys")).containsExactly("file " + PATH);
        assertThat(ingest.contents("guests", 1)).containsExactly(ROWS);
    }

    @Test
    void replicasThatSealAStoredFileAtOnceLeaveOneCopyThatOpens() {
        ingest.land("orders", ingest.upload("a.csv", ROWS));
        Batch.Original original = ingest.ledger.get("orders", 1).files().get(0);

        atOnce(4, replica -> {
            ingest.originals.seal(original);
            return replica;
        });

        assertThat(ingest.stored()).containsOnlyKeys("shop/1/orders/a.csv.sealed");
        assertThat(ingest.contents("orders", 1)).containsExactly(ROWS);
    }

    @Test
    void aSealedCopyThatACrashCutShortIsMadeAgain() throws IOException {
        ingest.land("orders", ingest.upload("a.csv", ROWS));
        Files.writeString(ingest.locate("shop/1/orders/a.csv.sealed"), "a part");

        ingest.originals.seal(ingest.ledger.get("orders", 1).files().get(0));

        assertThat(ingest.stored()).hasSize(1);
        assertThat(ingest.contents("orders", 1)).containsExactly(ROWS);
    }

    @Test
    void oneThatIsDestroyedCannotBeReadEvenFromABackupOfTheLake() throws IOException {
        ingest.land("guests", ingest.upload("a.csv", true, ROWS));
        ingest.land("guests", ingest.upload("a.csv", true, "id\nbo\n"));
        Path sealed = ingest.locate(PATH + ".sealed");
        byte[] backup = Files.readAllBytes(sealed);

        assertThat(ingest.originals.destroy(ingest.ledger.get("guests", 1))).isOne();
        assertThat(sealed).doesNotExist();

        Folders.create(sealed.getParent());
        Files.write(sealed, backup);
        assertRefused(ErrorCode.NOT_FOUND, () -> ingest.contents("guests", 1)).hasMessageContaining("--replaces");
        assertThat(ingest.contents("guests", 2)).containsExactly("id\nbo\n");
    }
}
