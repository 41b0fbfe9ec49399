package dev.assay.maintenance;

import static dev.assay.storage.LocalFileIO.pathOf;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.assay.api.batches.BronzeBatch;
import dev.assay.api.checks.Acceptance;
import dev.assay.api.maintenance.Tidied;
import dev.assay.api.maintenance.Verification;
import dev.assay.contracts.model.Dataset;
import dev.assay.core.AssayException;
import dev.assay.core.Cancellation;
import dev.assay.core.ErrorCode;
import dev.assay.core.TableName;
import dev.assay.ingest.bronze.BronzeRestore;
import dev.assay.ingest.bronze.BronzeTables.Landed;
import dev.assay.sealing.Sealing;
import dev.assay.silver.Order;
import dev.assay.silver.TestLake;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DamageTest implements BronzeRestore.Archive {
    private static final TableName BRONZE = TableName.bronze("t");
    private static final String BRONZE_ROWS = "FROM bronze.t ORDER BY _batch_id, _row";
    private static final String ID = "name: id, logicalType: integer, primaryKey: true";

    private final List<BronzeBatch> batches = new ArrayList<>();
    private final Map<Long, Landed> originals = new HashMap<>();
    private TestLake lake;

    @BeforeEach
    void create(@TempDir Path folder) {
        lake = new TestLake(folder)
                .contract("1.0.0", List.of("maxRejectedPercent: 50"), ID, "name: v, logicalType: string");
    }

    @Override
    public List<BronzeBatch> batches() {
        return batches;
    }

    @Override
    public Optional<BronzeBatch> read(BronzeBatch batch, BiFunction<Dataset, Landed, BronzeBatch> reader) {
        return Optional.ofNullable(originals.get(batch.batchId()))
                .map(files -> reader.apply(lake.major.dataset(), files));
    }

    @Test
    void workOnALostFileFailsWithItsOwnCodeUntilBronzeIsRestored() throws IOException {
        load("id,v\n1,a\n2,b\n");
        load("id,v,extra\n2,c,x\n3\n4,d,y\n");
        List<String> before = lake.rows(BRONZE_ROWS);
        Files.delete(fileOf(1));

        assertDamaged(this::tidyBronze, "assay rebuild bronze.t");
        assertDamaged(() -> lake.silver().erase(lake.major, Order.plain("erase"), any -> {}), "assay rebuild bronze.t");

        assertThat(restore(false).files()).isOne();
        assertThat(lake.rows(BRONZE_ROWS)).isEqualTo(before);
        assertThat(restore(false).changesNothing()).isTrue();
        tidyBronze();
        assertWhole();
    }

    @Test
    void aCompactedFileThatIsCutShortGetsAllItsBatchesBack() throws IOException {
        load("id,v\n1,a\n");
        load("id,v\n2,b\n");
        tidyBronze();
        byte[] whole = Files.readAllBytes(fileOf(2));
        Files.writeString(fileOf(2), "PAR1");
        assertDamaged(this::tidyBronze, "assay rebuild bronze.t");
        Files.write(fileOf(2), whole);
        load("id,v\n3,c\n");
        List<String> before = lake.rows(BRONZE_ROWS);
        Files.writeString(fileOf(2), "PAR1");
        originals.remove(3L);

        restore(false);

        assertThat(lake.rows(BRONZE_ROWS)).isEqualTo(before);
    }

    @Test
    void aBatchThatHasLostOneOfItsFilesIsNotDoubled() throws IOException {
        load("id,v\n1,a\n", "id,v\n2,b\n");
        List<String> before = lake.rows(BRONZE_ROWS);
        Files.delete(fileOf(1));

        restore(false);

        assertThat(lake.rows(BRONZE_ROWS)).isEqualTo(before);
    }

    @Test
    void aFileIsRestoredInTheEncodingThatItWasFirstReadIn() throws IOException {
        lake.contract("1.0.1", List.of("encoding: windows-1252", "quote: '\"'"), ID, "name: v, logicalType: string");
        Landed landed = lake.landed(List.of("id,v\n1,\"Müller\n2,b\"\n".getBytes(StandardCharsets.ISO_8859_1)));
        originals.put(landed.batchId(), landed);
        batches.add(lake.append(landed));
        lake.contract("1.0.2", List.of(), ID, "name: v, logicalType: string");
        Files.delete(fileOf(1));

        restore(false);

        assertThat(lake.rows("SELECT v FROM bronze.t")).containsExactly("Müller\n2,b");
    }

    @Test
    void personalCellsAreSealedAgain() throws IOException {
        lake.lenient(
                "name: id, logicalType: string, primaryKey: true, customProperties: {subject: customer}",
                "name: v, logicalType: string, customProperties: {pii: true}");
        load("id,v\nann,secret\n");
        List<String> before = lake.rows(BRONZE_ROWS);
        Files.delete(fileOf(1));

        restore(false);

        assertThat(lake.rows(BRONZE_ROWS)).isEqualTo(before);
        assertThat(lake.engine
                        .vault(new Cancellation())
                        .rowsUnder(lake.lake.get(BRONZE).files(), List.of(1L, 2L, 3L)))
                .containsEntry(1L, 1L);
        assertWhole();
    }

    @Test
    void aBatchWithNoOriginalIsGivenUpOnlyIfAPersonSaysSo() throws IOException {
        load("id,v\n1,a\n");
        load("id,v\n2,b\n");
        Files.delete(fileOf(1));
        originals.remove(1L);

        assertDamaged(() -> restore(false), "--accept lostBatches");
        assertThat(restore(true).rows()).isOne();

        Files.delete(fileOf(2));
        assertThat(restore(false).rows()).isZero();
        assertThat(lake.rows("SELECT v FROM bronze.t")).containsExactly("b");
    }

    @Test
    void aLostFileOfTheQuarantineStopsNeitherSilversUpkeepNorARebuild() throws IOException {
        load("id,v\n1,a\nx,b\n");
        load("id,v\n2,a\ny,b\n");
        load("id,v\nblocked,a\n");
        for (String file : lake.lake.get(lake.major.quarantine()).files().data()) {
            Files.delete(pathOf(file));
        }

        assertDamaged(
                () -> lake.silver().tidy(lake.major, Cleanup.before(Instant.EPOCH), Order.plain("tidy")),
                "assay rebuild quarantine.t_v1");
        assertThat(lake.lake.get(lake.major.silver()).files().data()).hasSize(1);

        lake.silver().rebuild(lake.major, Order.plain("mend"));
        assertThat(lake.rows("SELECT id FROM quarantine.t_v1")).containsExactlyInAnyOrder("x", "y");
        assertWhole();
    }

    private void load(String... files) {
        Landed landed = lake.landed(
                List.of(files).stream().map(text -> text.getBytes(UTF_8)).toList());
        BronzeBatch batch = lake.append(landed);
        batches.add(batch);
        originals.put(batch.batchId(), landed);
        lake.promote(batch);
    }

    private Path fileOf(long batchId) {
        return pathOf(lake.lake.get(BRONZE).filesOf(List.of(batchId)).data().get(0));
    }

    private void tidyBronze() {
        lake.bronze().tidy(BRONZE, 0, Cleanup.before(Instant.EPOCH), new Cancellation());
    }

    private Tidied restore(boolean acceptsLoss) {
        return new BronzeRestore(lake.lake, lake.engine, lake.settings.scratch(), lake.keys, new Cancellation())
                .run(
                        Sealing.of(List.of(lake.major.dataset())),
                        this,
                        acceptsLoss ? new Acceptance(List.of(BronzeRestore.LOST_BATCHES), "no backup") : null);
    }

    private void assertWhole() {
        assertThat(lake.silver().verify(lake.major, Order.plain("verify"))).noneMatch(Verification::failed);
    }

    private static void assertDamaged(ThrowingCallable work, String wayOut) {
        assertThatThrownBy(work)
                .hasMessageContaining(wayOut)
                .isInstanceOfSatisfying(
                        AssayException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.TABLE_DAMAGED));
    }
}
