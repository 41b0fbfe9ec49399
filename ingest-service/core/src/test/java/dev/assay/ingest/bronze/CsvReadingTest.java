package dev.assay.ingest.bronze;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.assay.api.batches.BronzeBatch;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class CsvReadingTest {
    private static final String[] COLUMNS = {"name: sku, logicalType: string", "name: unit_qty, logicalType: string"};
    private static final String BRONZE = "SELECT _row, sku, unit_qty, _raw FROM bronze.t ORDER BY _row";

    @TempDir
    Path folder;

    private TestBronze lake;

    @BeforeEach
    void makeLake() {
        lake = new TestBronze(folder).lenient(COLUMNS);
    }

    private BronzeBatch append(byte[] file) {
        return lake.append(lake.landed(List.of(file)));
    }

    private static byte[] gzip(String text) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (GZIPOutputStream out = new GZIPOutputStream(bytes)) {
            out.write(text.getBytes(UTF_8));
        }
        return bytes.toByteArray();
    }

    static Stream<byte[]> twins() throws IOException {
        String clean = "sku,unit_qty\nÄ,1\nB,\n";
        return Stream.concat(
                Stream.of(
                                clean,
                                "\ufeff" + clean.strip(),
                                clean.replace("\n", "\r\n"),
                                clean.replace("\n", "\r"),
                                clean.replace(',', '\t'),
                                "sku, \"unit_qty\"\nÄ, \"1\"\nB, \n",
                                "sku, unit_qty\nÄ,\"1\"\nB,\n",
                                clean.replace("\n", ",\n"),
                                "sep=;\n" + clean.replace(',', ';'),
                                "Stock, by \"item\n\n" + clean.replace(',', '|') + "\n|\n",
                                " Unit Qty ,\"SKU\"\n1,Ä\n\n,\"B\"\n")
                        .map(text -> text.getBytes(UTF_8)),
                Stream.of(("\ufeff" + clean).getBytes(UTF_16LE), gzip(clean)));
    }

    @ParameterizedTest(name = "{index}")
    @MethodSource("twins")
    void aFileSavedAnotherWayGivesTheSameRows(byte[] file) {
        assertThat(append(file).columns()).containsExactlyInAnyOrder("sku", "unit_qty");
        assertThat(lake.rows(BRONZE)).containsExactly("1|Ä|1|NULL", "2|B|NULL|NULL");
    }

    @Test
    void theSettingsOverrideWhatIsDetected() {
        lake.contract("1.0.0", List.of("headerRow: 3", "delimiter: ':'"), COLUMNS);

        assertThat(lake.land("sku,unit_qty\n\nsku:unit_qty\nTotal:1,5\n")
                        .files()
                        .get(0)
                        .notes())
                .containsExactly(
                        "delimiter :",
                        "lines skipped above the header: 1",
                        "the last row says \"Total\", and is a row unless it equals the sums above it");
        assertThat(lake.rows(BRONZE)).containsExactly("1|Total|1,5|NULL");
        assertThatThrownBy(() -> lake.land("sku:unit_qty\n")).hasMessageContaining("`headerRow`");
    }

    @Test
    void aMalformedLineIsOneRowWithItsRawText() {
        lake.land("sku,unit_qty\nA,1\nC,3,x\n\"open,4\nD\n5\" pipe, \"x\"\n\"a\"b,6\nE,\"\"\n\"last");
        assertThat(lake.rows(BRONZE))
                .containsExactly(
                        "1|A|1|NULL",
                        "2|NULL|NULL|C,3,x",
                        "3|NULL|NULL|\"open,4",
                        "4|NULL|NULL|D",
                        "5|5\" pipe| \"x\"|NULL",
                        "6|\"a\"b|6|NULL",
                        "7|E||NULL",
                        "8|NULL|NULL|\"last");
    }

    @Test
    void rowsAreNumberedOnThroughABatchsFilesAndEveryColumnIsKept() {
        BronzeBatch batch = lake.land("sku,Colour,_row,\nA,red,7,z\n", "COLOUR,sku\nblue,B\n");
        assertThat(batch.commonColumns()).containsExactly("sku", "Colour");
        assertThat(lake.rows("FROM bronze.t ORDER BY _row"))
                .containsExactly(
                        "A|red|7|z|1|1|2026-08-20 10:00:00+00|file1.csv|NULL",
                        "B|blue|NULL|NULL|1|2|2026-08-20 10:00:00+00|file2.csv|NULL");
    }

    @Test
    void aLineInsideTheQuotesOfAMalformedRecordIsNoRow() {
        lake.land("sku,unit_qty\nA,\"one,\nB,2\nthree\",extra\nC,3\n");
        assertThat(lake.rows(BRONZE)).containsExactly("1|NULL|NULL|A,\"one,\nB,2\nthree\",extra", "2|C|3|NULL");
    }

    @Test
    void rowsOfATableAreNeverTakenForTitles() {
        assertThat(lake.land("sku,x\nA,1\nsku,x,unit_qty\nB,2,3\n").rows()).isEqualTo(3);
        assertThat(lake.land("code,amount\nA,1\nsku,2\n").columns()).containsExactly("code", "amount");
    }

    @Test
    void aCodePageIsReadOnceTheContractNamesIt() {
        byte[] file = "sku,unit_qty\nA,1\n€Ä,2\n".getBytes(Charset.forName("windows-1252"));
        assertThatThrownBy(() -> append(file)).hasMessageContainingAll("line 3", "`encoding`");
        lake.contract("1.0.1", List.of("encoding: windows-1252"), COLUMNS);
        assertThat(append(file).files().get(0).notes()).containsExactly("encoding windows-1252");
        assertThat(lake.rows(BRONZE)).containsExactly("1|A|1|NULL", "2|€Ä|2|NULL");
    }

    @ParameterizedTest
    @CsvSource({"GBK, 谢", "windows-1252, Ã©", "Shift_JIS, ソ表", "UTF-16LE, ä"})
    void theDeclaredEncodingHoldsUnlessTheFileHasAMark(String encoding, String text) {
        lake.contract("1.0.1", List.of("encoding: " + encoding), COLUMNS);
        String file = "sku,unit_qty\n" + text + ",1\n";
        append(file.getBytes(Charset.forName(encoding)));
        append(("\ufeff" + file).getBytes(UTF_8));
        assertThat(lake.rows("SELECT sku FROM bronze.t")).containsExactly(text, text);
    }

    @Test
    void noCodePageIsGuessedAndTheRefusalNamesTheLine() {
        String rows = "sku,unit_qty\r\n" + "A,1\r\n".repeat(70_000);
        assertThatThrownBy(() -> append((rows + "Müller,2").getBytes(ISO_8859_1)))
                .hasMessageContainingAll("not valid UTF-8 in line 70002", "`encoding`");
        assertThatThrownBy(() -> append("{\"sku\": \"A\"}\n{\"sku\": \"ü\"}\n".getBytes(ISO_8859_1)))
                .hasMessageContainingAll("not valid UTF-8 in line 2", "`encoding`");
        lake.contract("1.0.1", List.of("encoding: windows-1252"), COLUMNS);
        assertThatThrownBy(() -> append((rows + "\u0081,2").getBytes(ISO_8859_1)))
                .hasMessageContaining("not valid windows-1252 in line 70002");
    }

    static Stream<Arguments> unreadable() throws IOException {
        byte[] zipped = gzip("sku,unit_qty\n" + "A,1\n".repeat(1000));
        return Stream.of(
                Arguments.of("is empty", new byte[0]),
                Arguments.of("\"Price\" and \"price\"", "sku,Price,price\n1,2,3\n".getBytes(UTF_8)),
                Arguments.of("zip archive", "PK\3\4rest".getBytes(UTF_8)),
                Arguments.of("PDF", "%PDF-1.7".getBytes(UTF_8)),
                Arguments.of("not text", new byte[] {7, 0, 0, 1, 2, 3, 9}),
                Arguments.of("such as UTF-16LE", "sku,unit_qty\n".getBytes(UTF_16LE)),
                Arguments.of("2001 columns", ("sku" + ",".repeat(2000)).getBytes(UTF_8)),
                Arguments.of("500 times", gzip("sku,unit_qty\n" + ("A," + "x".repeat(1 << 20) + "\n").repeat(65))),
                Arguments.of("web page", "<!DOCTYPE html>".getBytes(UTF_8)),
                Arguments.of("cut off", Arrays.copyOf(zipped, zipped.length - 9)),
                Arguments.of("longer than 16 MiB", ("sku,unit_qty\n" + "x".repeat(17 << 20)).getBytes(UTF_8)));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("unreadable")
    void anUnreadableFileIsRefusedWithItsCause(String cause, byte[] file) {
        assertThatThrownBy(() -> append(file))
                .hasMessageContainingAll("file1.csv", cause)
                .isInstanceOfSatisfying(
                        AssayException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.FILE_UNREADABLE));
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4, 5, 6})
    void randomCellsReadBackAcrossTheReadersBuffers(long seed) {
        Random random = new Random(seed);
        String delimiter = List.of(",", ";", "\t", "|").get(random.nextInt(4));
        String lineEnd = List.of("\n", "\r\n", "\r").get(random.nextInt(3));
        List<String> pieces = List.of("a", " ", "\"", ",", ";", "\t", "|", "\n", "\r", "\\", "#", "é", "😀", "\0", "0");
        StringBuilder file = new StringBuilder("sku" + delimiter + "unit_qty");
        List<String> expected = new ArrayList<>();
        // Enough to cross the reader's buffer many times, with one cell larger than it.
        for (int row = 1; row <= 40_000; row++) {
            StringBuilder cell = new StringBuilder(row == 777 ? "é\n\"".repeat(400_000) : "");
            random.ints(random.nextInt(12), 0, pieces.size()).forEach(i -> cell.append(pieces.get(i)));
            String text = cell.toString();
            boolean quoted = random.nextBoolean()
                    || text.startsWith("\"")
                    || text.contains(delimiter)
                    || text.contains("\n")
                    || text.contains("\r");
            file.append(lineEnd + row + delimiter + (quoted ? '"' + text.replace("\"", "\"\"") + '"' : text));
            expected.add(row + "|" + row + "|" + (text.isEmpty() && !quoted ? "NULL" : text) + "|NULL");
        }
        append(random.nextBoolean() ? file.toString().getBytes(UTF_8) : ("\ufeff" + file).getBytes(UTF_16LE));
        assertThat(lake.rows(BRONZE).equals(expected)).isTrue();
    }
}
