package dev.assay.ingest.bronze;

import static dev.assay.ingest.bronze.Workbooks.number;
import static dev.assay.ingest.bronze.Workbooks.row;
import static dev.assay.ingest.bronze.Workbooks.text;
import static dev.assay.ingest.bronze.Workbooks.texts;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.assay.api.batches.BronzeBatch;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class XlsxReadingTest {
    private static final String[] COLUMNS = {"name: sku, logicalType: string", "name: v, logicalType: string"};
    private static final String HEADER = texts("SKU", "V");

    @TempDir
    Path folder;

    private TestBronze lake;

    @BeforeEach
    void makeLake() {
        lake = new TestBronze(folder).lenient(COLUMNS);
    }

    private BronzeBatch append(Workbooks workbook) {
        return lake.append(lake.landed(List.of(workbook.bytes())));
    }

    @Test
    void aBlankCellUnderATitleRowIsNull() {
        BronzeBatch batch = append(new Workbooks()
                .sheet(
                        "Stock",
                        texts("Stock by item"),
                        row(),
                        texts("", "sku", "v"),
                        "<row r='7'><c r='B7'><v>1</v></c><c r='C7' s='1'/></row>",
                        row(),
                        "<row hidden='1'><c r='C9'><v>2</v></c><c r='F9'><v>3</v></c></row>",
                        texts("", "Total")));

        assertThat(lake.rows("SELECT sku, v, _column_6 FROM bronze.t ORDER BY _row"))
                .containsExactly("1|NULL|NULL", "NULL|2|3", "Total|NULL|NULL");
        assertThat(batch.columns()).containsExactly("sku", "v", "_column_6");
        assertThat(String.join("; ", batch.files().get(0).notes()))
                .contains("sheet \"Stock\"", "above the header: 1", "\"Total\"", "hidden rows");
    }

    @Test
    void aCellIsWhatTheSheetShowsOrWasGiven() {
        Map<String, String> cells = new LinkedHashMap<>();
        cells.put(number("31001.0", 0), "31001");
        cells.put(number("19.989999999999998", Workbooks.MONEY), "19.99");
        cells.put(number("-74.93360137939453", 0), "-74.93360137939453");
        cells.put(number("12345678901234567", 0), "12345678901234567");
        cells.put(number("1.5E-7", 0), "0.00000015");
        cells.put("<c><f>0.1+0.2</f><v>0.30000000000000004</v></c>", "0.3");
        cells.put("<c t='str'><f>T(1)</f><v></v></c>", "NULL");
        cells.put(number(420, Workbooks.ZIP_CODE), "00420");
        cells.put(number(46254, Workbooks.DATE), "2026-08-20");
        cells.put(number(59, Workbooks.DATE), "1900-02-28");
        cells.put(number(60, Workbooks.DATE), "60");
        cells.put(number("46254.416666666664", Workbooks.TIMESTAMP), "2026-08-20 10:00:00");
        cells.put(number("46254.5", Workbooks.DATE), "2026-08-20 12:00:00");
        cells.put(number("0.37847222222222227", Workbooks.TIME), "09:05:00");
        cells.put(number("1.25", Workbooks.HOURS), "30:00:00");
        cells.put("<c t='d'><v>2026-08-21T00:00:00</v></c>", "2026-08-21T00:00:00");
        cells.put("<c t='b'><v>0</v></c>", "FALSE");
        cells.put("<c t='e'><v>#DIV/0!</v></c>", "#DIV/0!");
        cells.put("<c t='s'><v>1</v></c>", "two runs_x000D_");
        cells.put(text(" a\r\n<&\" "), " a\r\n<&\" ");

        append(new Workbooks()
                .shared(
                        "<si><t>no</t></si><si><r><t>two </t></r><r><t>runs_x005F_x000D_</t></r><rPh><t>hint</t></rPh></si>")
                .sheet(
                        "S",
                        HEADER,
                        cells.keySet().stream()
                                .map(cell -> row(text("a"), cell))
                                .collect(Collectors.joining())));
        append(new Workbooks().from1904().sheet("S", HEADER, row(text("b"), number(44792, Workbooks.DATE))));

        assertThat(lake.rows("SELECT v FROM bronze.t WHERE sku = 'a' ORDER BY _row"))
                .containsExactlyElementsOf(cells.values());
        assertThat(lake.rows("SELECT v FROM bronze.t WHERE sku = 'b'")).containsExactly("2026-08-20");
    }

    @Test
    void theSheetIsTheOneWithTheContractsColumnsOrTheOneThatItNames() {
        Workbooks workbook = new Workbooks()
                .sheet("Read me", texts("Made by", "finance"))
                .sheet("Old!", HEADER, texts("old"))
                .sheet("May", HEADER, texts("may"));
        assertThat(append(workbook).files().get(0).notes()).containsExactly("sheet \"May\", not \"Read me\", \"Old!\"");

        workbook.sheet("June", texts("sku", "v"), HEADER, texts("june"));
        assertThatThrownBy(() -> append(workbook)).hasMessageContainingAll("\"May\", \"June\"", "`sheet`");
        lake.contract("1.0.1", List.of("sheet: july"), COLUMNS);
        assertThatThrownBy(() -> append(workbook)).hasMessageContainingAll("no sheet \"july\"", "\"June\"");
        lake.contract("1.0.2", List.of("sheet: june", "headerRow: 2"), COLUMNS);
        append(workbook);

        assertThat(lake.rows("SELECT sku FROM bronze.t ORDER BY _batch_id")).containsExactly("may", "june");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            <row><c r='B2'><f>1+1</f><v/></c></row> | formula in B2 that was never calculated
            <row><c t='s'><v>9</v></c></row> | damaged
            <row><c r='B2'/><c r='A2'/></row> | damaged
            <row><c> | damaged
            """)
    void aBrokenSheetIsRefused(String rows, String cause) {
        assertThatThrownBy(() -> append(new Workbooks().sheet("S", HEADER, rows)))
                .hasMessageContaining(cause);
    }

    @Test
    void anEmptyACutOffAndAnInflatedWorkbookEachGetTheirAnswer() {
        byte[] whole = new Workbooks().sheet("S", HEADER).bytes();

        assertThat(lake.append(lake.landed(List.of(whole))).rows()).isZero();
        assertThatThrownBy(() -> lake.append(lake.landed(List.of(Arrays.copyOf(whole, whole.length - 30)))))
                .hasMessageContaining("cut off");
        assertThatThrownBy(() -> append(new Workbooks().sheet("S"))).hasMessageContaining("is empty");
        assertThatThrownBy(() -> append(new Workbooks().sheet("S", HEADER, " ".repeat(65 << 20))))
                .hasMessageContaining("500 times");
    }

    @Test
    void aZeroThatStandsInForAFormulasResultIsRefused() {
        String zero = row(text("a"), "<c r='B2'><f>B2*C2</f><v>0</v></c>");
        assertThatThrownBy(() -> append(new Workbooks().sheet("S", HEADER, zero).toBeCalculated()))
                .hasMessageContainingAll("B2", "never calculated");
        append(new Workbooks().sheet("S", HEADER, zero));
        append(new Workbooks()
                .sheet("S", HEADER, zero.replace(">0<", ">6<"), row(text("b"), number(0, 0)))
                .toBeCalculated());
        assertThat(lake.rows("SELECT v FROM bronze.t ORDER BY _batch_id, _row")).containsExactly("0", "6", "0");
    }

    @Test
    void theNoiseOfBinaryFractionsAndEscapesIsNoPartOfAValue() {
        append(new Workbooks()
                .sheet(
                        "S",
                        HEADER,
                        row(text("_x20AC_ _x005F_x20AC_"), number("0.30000000000000004", 0)),
                        row(text("_xD83D__xDE00_"), number("-74.93360137939453", 0)),
                        row(text("c"), "<c t='d'><v>01:34:00.00000000000154875</v></c>"),
                        row(text("d"), "<c t='d'><v>2026-03-04T23:59:59.9999999997</v></c>")));
        assertThat(lake.rows("SELECT sku, v FROM bronze.t ORDER BY _row"))
                .containsExactly("€ _x20AC_|0.3", "😀|-74.93360137939453", "c|01:34:00", "d|2026-03-05 00:00:00");
    }
}
