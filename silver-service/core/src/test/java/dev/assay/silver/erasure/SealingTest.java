package dev.assay.silver.erasure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.assay.api.batches.RowCounts;
import dev.assay.core.Cancellation;
import dev.assay.core.TableName;
import dev.assay.ingest.bronze.BronzeTables;
import dev.assay.maintenance.Cleanup;
import dev.assay.sealing.FileCipher;
import dev.assay.sealing.SealKey;
import dev.assay.sealing.Sealing;
import dev.assay.silver.LakeTraces;
import dev.assay.silver.Order;
import dev.assay.silver.TestLake;
import dev.assay.tables.TableHistory;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SealingTest {
    private static final String ID = "name: id, logicalType: integer, primaryKey: true";
    private static final String WHO = "name: who, logicalType: string, customProperties: {subject: customer}";
    private static final String EMAIL =
            "name: email, logicalType: string, required: true, logicalTypeOptions: {format: email}, customProperties: {pii: true}";
    private static final String ROWS =
            "id,who,email,extra\n1,Ada,ada@example.com,Ada again\n2,Bo,bo@example.com,\n3,Ada,Ada is no address,\n4,,guest@example.com,\n5,Ada,too,many,cells\n";
    private static final String SILVER = "SELECT id, who, email FROM silver.t_v1 ORDER BY id";

    @TempDir
    Path folder;

    private TestLake lake(String... settings) {
        return new TestLake(folder)
                .contract(
                        "1.0.0",
                        Stream.concat(Stream.of("maxRejectedPercent: 100", "history: true"), Stream.of(settings))
                                .toList(),
                        ID,
                        WHO,
                        EMAIL);
    }

    private Set<String> layersWith(String text) throws Exception {
        return LakeTraces.layersWith(folder, text);
    }

    @Test
    void adaAndBoShareAFileAndAdaIsErased() throws Exception {
        TestLake lake = lake();
        assertThat(lake.load(ROWS).rejections()).allMatch(rejection -> rejection.example() == null);
        lake.build("gold.m", "FROM silver.t_v1");
        assertThat(lake.rows("SELECT email, _raw FROM quarantine.t_v1 ORDER BY _row"))
                .containsExactly("Ada is no address|NULL", "NULL|5,Ada,too,many,cells");
        assertThat(layersWith("ada@example")).containsExactly("gold", "silver");
        assertThat(layersWith("Ada is no")).isEmpty();
        assertThat(layersWith("Ada again")).isEmpty();
        assertThat(layersWith("too,many")).isEmpty();

        assertThat(lake.erase("Ada").removed())
                .extracting(table -> table.table() + " " + table.rows())
                .containsExactly("silver.t_v1 1", "silver.t_history_v1 1", "quarantine.t_v1 2");
        assertThat(layersWith("ada@example")).containsExactly("gold");
        assertThat(lake.rows(SILVER)).containsExactly("2|Bo|bo@example.com", "4|NULL|guest@example.com");
        assertThat(lake.rows(
                        "SELECT count(*), list(who) FILTER (who IS NOT NULL), count(_raw), count(extra) FROM bronze.t"))
                .containsExactly("5|[\"Bo\"]|0|0");
        assertThat(new TableHistory(lake.lake.get(lake.major.silver())).versions())
                .hasSize(1);

        assertThat(lake.load("id,who,email\n6, Ada ,ada@example.com\n7,Bo,bo@example.com\n")
                        .rows())
                .isEqualTo(new RowCounts(2, 1, 0, 0, 0, 0, 0, 1, 0, 0));
        lake.silver().rebuild(lake.major, Order.plain("rebuild"));
        assertThat(lake.rows(SILVER))
                .containsExactly("2|Bo|bo@example.com", "4|NULL|guest@example.com", "7|Bo|bo@example.com");
    }

    @Test
    void compactionKeepsCellsSealedAndOutOfBoundsAndAnErasureReachesWhatItWrote() throws Exception {
        TestLake lake = lake();
        lake.load(ROWS);
        lake.load(ROWS.replace("bo@", "bob@"));
        List<String> bronze = lake.rows("FROM bronze.t ORDER BY _batch_id, _row");
        TableName table = TableName.bronze("t");
        assertThat(lake.bronze()
                        .tidy(table, 0, Cleanup.before(Instant.EPOCH), new Cancellation())
                        .compacted()
                        .into())
                .isOne();
        assertThat(lake.silver().tidy(lake.major, Cleanup.before(Instant.EPOCH), Order.plain("maintain")))
                .allMatch(tidied -> tidied.compacted().into() == 1);
        assertThat(lake.rows("FROM bronze.t ORDER BY _batch_id, _row")).isEqualTo(bronze);
        assertThat(layersWith("ada@example")).containsExactly("silver");
        assertThat(layersWith("Ada is no")).isEmpty();

        lake.erase("Ada");
        assertThat(layersWith("ada@example")).isEmpty();
        assertThat(lake.rows(SILVER)).containsExactly("2|Bo|bob@example.com", "4|NULL|guest@example.com");
    }

    @Test
    void redactingKeepsTheRowsAndAKeyStaysAKey() {
        TestLake lake = lake("onErase: redact");
        lake.load(ROWS.replace("Ada is no address", "ada@example.org"));
        lake.erase("Ada");
        lake.load("id,who,email\n6,Ada,ada@example.com\n");
        assertThat(lake.rows(SILVER))
                .containsExactly(
                        "1|NULL|NULL", "2|Bo|bo@example.com", "3|NULL|NULL", "4|NULL|guest@example.com", "6|NULL|NULL");

        lake.dataset("people")
                .contract(
                        "1.0.0",
                        List.of("onErase: redact"),
                        WHO + ", primaryKey: true",
                        "name: n, logicalType: integer");
        lake.load("who,n\nCy,1\nCy,2\nDi,3\n");
        lake.erase("Cy");
        assertThat(lake.load("who,n\nCy,4\n").rows().erased()).isOne();
        assertThat(lake.rows("SELECT left(who, 7), n FROM silver.people_v1 ORDER BY n"))
                .containsExactly("erased-|2", "Di|3");
    }

    @Test
    void aSnapshotWhoseMalformedLineWentWithAnErasureStillRemovesNothing() {
        TestLake lake = lake("loadMode: snapshot");
        lake.load("id,who,email\n1,Bo,bo@example.com\n2,Cy,cy@example.com\n");
        lake.load("id,who,email\n1,Bo,bo@example.com\n2,Ada,\"broken\n");
        lake.erase("Ada");
        assertThat(lake.rows(SILVER)).hasSize(2);
    }

    @Test
    void markingAColumnLaterSealsWhatIsStored() throws Exception {
        TestLake lake = new TestLake(folder)
                .contract(
                        "1.0.0",
                        List.of("maxRejectedPercent: 50"),
                        ID,
                        "name: who, logicalType: string",
                        "name: email, logicalType: string");
        BronzeTables.Landed first = lake.landed(List.of(ROWS.getBytes(StandardCharsets.UTF_8)));
        lake.promote(lake.append(first));
        assertThat(lake.load("id,who,email\nx,Ada,ada@example.com\n").blocked()).isTrue();
        assertThat(layersWith("ada@example")).contains("bronze", "quarantine", "silver");

        lake.contract("1.1.0", List.of(), ID, WHO, "name: email, logicalType: string, customProperties: {pii: true}");
        lake.bronze().prepare(Sealing.of(List.of(lake.major.dataset())), new Cancellation());
        lake.silver().conform(lake.major, Order.plain("apply"));
        assertThat(layersWith("ada@example")).containsExactly("silver");
        assertThat(lake.rows("SELECT email FROM quarantine.t_v1 WHERE _batch_id = 2"))
                .containsExactly("ada@example.com");
        assertThatThrownBy(() -> lake.append(first)).hasMessageContaining("already");

        lake.erase("Ada");
        lake.contract(
                "1.2.0",
                List.of(),
                ID + ", customProperties: {pii: true}",
                WHO,
                "name: email, logicalType: string, customProperties: {pii: true}");
        lake.bronze().prepare(Sealing.of(List.of(lake.major.dataset())), new Cancellation());
        assertThat(lake.rows("SELECT id, who FROM bronze.t WHERE id IS NOT NULL ORDER BY id"))
                .containsExactly("2|Bo", "4|NULL");
        assertThat(layersWith("ada@example")).isEmpty();
    }

    @Test
    void aHashJoinsAcrossTablesAndTheOtherMasksHideTheValue() {
        TestLake lake = new TestLake(folder)
                .lenient(
                        "name: who, logicalType: integer, primaryKey: true, customProperties: {subject: customer, mask: hash}",
                        "name: email, logicalType: string, customProperties: {mask: partial}",
                        "name: born, logicalType: date, customProperties: {mask: redact}");
        lake.load("who,email,born\n007,ada@example.com,1990-01-01\n8,+46 70 123 4567,\n");
        lake.dataset("u")
                .lenient("name: buyer, logicalType: string, customProperties: {subject: customer, mask: hash}")
                .load("buyer\n7\n");
        assertThat(
                        lake.rows(
                                "SELECT length(who), email, born, buyer IS NOT NULL FROM silver.t_v1 t LEFT JOIN silver.u_v1 ON who = buyer ORDER BY t._row"))
                .containsExactly("32|a***@example.com|***|true", "32|***4567|NULL|false");
        lake.erase("7");
        assertThat(lake.rows("SELECT email FROM silver.t_v1")).containsExactly("***4567");
    }

    @Test
    void aMaskReachesIntoNestedFields() {
        TestLake lake = new TestLake(folder).lenient(WHO, """
   name: home, logicalType: object, properties: [{name: city, logicalType: string}, {name: zip, logicalType: integer, customProperties: {mask: redact}}, \
   {name: phones, logicalType: array, items: {logicalType: string, customProperties: {mask: partial}}}, \
   {name: by_day, logicalType: map, map: {key: {logicalType: string}, value: {logicalType: integer, customProperties: {mask: redact}}}}]""");
        lake.load(
                "{\"who\": \"Ada\", \"home\": {\"city\": \"Lund\", \"zip\": 22100, \"phones\": [\"070123456\"], \"by_day\": {\"mon\": 1}}}\n{\"who\": \"Bo\"}\n");
        assertThat(lake.rows("SELECT home FROM silver.t_v1 ORDER BY who"))
                .containsExactly(
                        "{\"city\":\"Lund\",\"zip\":\"***\",\"phones\":[\"***456\"],\"by_day\":{\"mon\":\"***\"}}",
                        "NULL");
    }

    @Test
    void neitherAFailingModelNorAFileWithoutAHeaderShowsAValue() {
        TestLake lake = lake();
        lake.load(ROWS);
        assertThat(lake.build("gold.m", "SELECT email::INTEGER FROM silver.t_v1")
                        .reason())
                .contains("Conversion Error")
                .doesNotContain("@");
        assertThatThrownBy(() -> lake.load("1,Ada,ada@example.com\n2,Bo,bo@example.com\n"))
                .hasMessageContaining("header")
                .hasMessageNotContaining("Ada");
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 16_384, 50_000, 8 << 20, 20_000_000})
    void aSealedFileOpensWholeOrNotAtAll(int size) throws IOException {
        byte[] bytes = new byte[size];
        new Random(size).nextBytes(bytes);
        SealKey key = new SealKey(1, SealKey.random(SealKey.BYTES));
        Path sealed = folder.resolve("sealed");
        Path opened = folder.resolve("opened");
        FileCipher.seal(Files.write(folder.resolve("plain"), bytes), sealed, key);
        FileCipher.open(sealed, opened, key);
        assertThat(opened).hasBinaryContent(bytes);
        Files.write(sealed, Arrays.copyOf(Files.readAllBytes(sealed), size / 16_384 * 16_400));
        assertThatThrownBy(() -> FileCipher.open(sealed, opened, key)).hasMessageContaining("damaged");
    }

    @Test
    void aBatchOfManyFilesIsSealedWholeWhereverAColumnFirstComes() throws Exception {
        TestLake lake = lake();
        lake.keys.erase("customer", "Gone");
        String[] files = IntStream.rangeClosed(1, 20)
                .mapToObj(id -> "id,who,email%s\n%s,%s,p%s@example.com%s\n"
                        .formatted(
                                id < 19 ? "" : ",late", id, id == 3 ? "Gone" : "Ada", id, id < 19 ? "" : ",a secret"))
                .toArray(String[]::new);
        assertThat(lake.load(files).rows().erased()).isOne();
        lake.load("id,who,email\n21,Bo,bo@example.com\n");

        assertThat(lake.rows("SELECT count(*), count(DISTINCT email), count(late), max(late) FROM bronze.t"))
                .containsExactly("21|20|2|a secret");
        assertThat(layersWith("a secret")).isEmpty();
        assertThat(layersWith("p1@example.com")).containsExactly("silver");
        assertThat(lake.engine
                        .vault(new Cancellation())
                        .batchesWithErasedCells(
                                lake.lake.get(TableName.bronze("t")).files()))
                .containsExactly(1L);
    }
}
