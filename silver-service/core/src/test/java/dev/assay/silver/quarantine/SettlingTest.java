package dev.assay.silver.quarantine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.assay.api.batches.BronzeBatch;
import dev.assay.api.batches.RowCounts;
import dev.assay.api.batches.Verdict;
import dev.assay.api.runs.Settling;
import dev.assay.silver.LiveMajor;
import dev.assay.silver.Order;
import dev.assay.silver.Substitutes;
import dev.assay.silver.TestLake;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SettlingTest {
    private static final String ID = "name: id, logicalType: integer, primaryKey: true";
    private static final String REF = "name: ref, logicalType: string";
    private static final String ANY = "name: n, logicalType: integer";
    private static final String N = ANY + ", logicalTypeOptions: {maximum: 1000}";
    private static final List<String> LENIENT = List.of("maxRejectedPercent: 100");
    private static final String SHEET = "_batch_id,_row,ref,n\n";
    private static final String ROWS = "SELECT ref, n FROM silver.t_v1 ORDER BY ALL";
    private static final String REJECTS = "SELECT _batch_id, _row, n FROM quarantine.t_v1 ORDER BY ALL";

    @TempDir
    Path folder;

    private TestLake lake;
    private Substitutes person;

    @BeforeEach
    void makeLake() {
        lake = new TestLake(folder).lenient(REF, N);
        person = new Substitutes(lake);
    }

    private void conform(String version, String... columns) {
        lake.contract(version, LENIENT, columns).silver().conform(lake.major, Order.plain("apply"));
    }

    @Test
    void aRejectThatIsCorrectedOrDismissedNeverComesBack() {
        lake.load("ref,n,note\nA,1,\nB,1500,late\nC,2000,\nD,3000,\n");

        assertThat(person.fix(SHEET + "1,2,B,150\n1,4,D,3000\n")
                        .verdict()
                        .rows()
                        .inserted())
                .isOne();
        person.dismiss(1, 3L);

        assertThat(lake.rows("SELECT _batch_id, _row, ref FROM bronze.t WHERE _batch_id > 1 ORDER BY ALL"))
                .containsExactly("2|2|B", "3|3|NULL");
        assertThat(lake.rows(REJECTS)).containsExactly("1|4|3000");
        lake.silver().replay(lake.major, Order.plain("replay"));
        lake.silver().rebuild(lake.major, Order.plain("rebuild"));
        assertThat(lake.rows(REJECTS)).containsExactly("1|4|3000");
        assertThat(lake.rows(ROWS)).containsExactly("A|1", "B|150");
        conform("1.1.0", REF, ANY);
        assertThat(lake.rows(ROWS)).containsExactly("A|1", "B|150", "D|3000");
        conform("2.0.0", REF, ANY, "name: note, logicalType: string");
        assertThat(lake.rows("SELECT ref, n, note FROM silver.t_v2 ORDER BY ALL"))
                .containsExactly("A|1|NULL", "B|150|late", "D|3000|NULL");
        assertThat(lake.rows("FROM quarantine.t_v2")).isEmpty();
    }

    @Test
    void aCorrectionHasItsRejectsPlaceAmongBatchesAndAmongRows() {
        lake.lenient(ID, N).load("id,n\n1,x\n2,x\n2,20\n3,30\n3,x\n");
        lake.load("id,n\n1,10\n");

        person.fix("_batch_id,_row,n\n1,1,1\n1,2,2\n1,5,3\n");

        assertThat(lake.rows("SELECT id, n FROM silver.t_v1 ORDER BY id")).containsExactly("1|10", "2|20", "3|3");
    }

    @Test
    void aBadCorrectionWaitsInItsRejectsPlaceAndNoSheetCountsTwice() {
        lake.load("ref,n\nA,1500\nB,x\n");
        lake.load("ref,n\nC,y\n");
        String first = SHEET + "1,1,A,1400\n1,2,B,2\n2,1,C,3\n";

        assertThat(person.fix(first).verdicts()).hasSize(2).allMatch(Verdict::accepted);
        assertThat(lake.rows(REJECTS)).containsExactly("3|1|1400");
        assertThat(person.fix(first).counts()).isEqualTo(new Settling(0, 0, 3, 0, 0, List.of()));
        assertThat(person.fix(first.replace("1400", "140")).counts().rows()).isOne();

        conform("1.1.0", REF, ANY);
        assertThat(lake.rows(ROWS)).containsExactly("A|140", "B|2", "C|3");
    }

    @Test
    void ofTwoCorrectionsThatRaceTheLaterCounts() {
        lake.load("ref,n\nA,x\nB,x\n");
        BronzeBatch one = person.landFix(SHEET + "1,1,A,1\n");
        BronzeBatch two = person.landFix(SHEET + "1,1,A,2\n");
        BronzeBatch three = person.landFix(SHEET + "1,2,B,3\n");
        BronzeBatch four = person.landFix(SHEET + "1,2,B,4\n");

        Stream.of(one, two, four, three).forEach(lake::promote);

        assertThat(lake.rows(ROWS)).containsExactly("A|2", "B|4");
    }

    @Test
    void aMajorThatHadPublishedTheRowTakesTheCorrectionToo() {
        lake.load("ref,n\nA,1500\n");
        LiveMajor strict = lake.major;
        conform("2.0.0", REF, ANY);
        LiveMajor loose = lake.major;
        lake.major = strict;
        BronzeBatch corrections = person.landFix(SHEET + "1,1,A,150\n");

        lake.silver().promote(loose, corrections, Order.plain("fix"));

        assertThat(lake.rows("SELECT ref, n FROM silver.t_v2")).containsExactly("A|150");
    }

    @Test
    void revertingCorrectionsBringsTheRejectsBackAndRevertingTheirBaseTakesThemAlong() {
        lake.load("ref,n\nA,1\nB,x\n");
        person.fix(SHEET + "1,2,B,2\n");

        lake.silver().revert(lake.major, 2, Order.plain("revert"));
        assertThat(lake.rows(ROWS)).containsExactly("A|1");
        assertThat(lake.rows(REJECTS)).containsExactly("1|2|x");

        assertThat(person.fix(SHEET + "1,2,B,2\n").counts().rows()).isOne();
        lake.silver().revert(lake.major, 1, Order.plain("revert"));
        assertThat(lake.rows(ROWS)).isEmpty();
        assertThat(lake.rows(REJECTS)).isEmpty();
    }

    @Test
    void aBlockedBatchIsJudgedAgainWithWhatWasSettled() {
        BronzeBatch batch = lake.contract("1.0.0", List.of(), REF, N).land("ref,n\nA,1\nB,x\nC,y\n");
        assertThat(lake.promote(batch).blocked()).isTrue();

        assertThat(person.fix(SHEET + "1,2,B,2\n1,3,C,z\n").verdict().rows().held())
                .isOne();
        assertThat(lake.silver().retry(lake.major, batch, Order.plain("retry")).blocked())
                .isTrue();
        assertThat(lake.rows(ROWS)).isEmpty();
        assertThat(lake.rows(REJECTS)).containsExactly("2|3|z");
        person.dismiss(2);

        assertThat(lake.silver().retry(lake.major, batch, Order.plain("again")).rows())
                .isEqualTo(new RowCounts(3, 2, 0, 0, 0, 1, 0, 0, 0, 0));
        assertThat(lake.rows(ROWS)).containsExactly("A|1", "B|2");
        assertThat(lake.rows(REJECTS)).isEmpty();
    }

    @Test
    void correctionsThatWouldFailARuleAboutTheTableChangeNothing() {
        lake.lenient(REF + ", unique: true", N).load("ref,n\nA,1\nA,x\n");

        assertThat(person.fix(SHEET + "1,2,A,2\n").verdict().blockedBecause()).contains("ref.unique");
        assertThat(lake.rows(REJECTS)).containsExactly("1|2|x");
        person.fix(SHEET + "1,2,B,2\n");
        assertThat(lake.rows(ROWS)).containsExactly("A|1", "B|2");
    }

    @Test
    void aDismissalRemovesNoKeyOfASnapshotAndAMendedLineMakesItWhole() {
        lake.contract("1.0.0", List.of("loadMode: snapshot", "maxRejectedPercent: 100"), ID, N);
        lake.load("id,n\n1,1\n2,1\n3,1\n4,1\n");
        lake.load("id,n\n1,2\n2,x\n3,2,2\n");
        String rows = "SELECT id, n FROM silver.t_v1 ORDER BY id";

        person.dismiss(2, 2L);
        assertThatThrownBy(() -> person.fix("_batch_id,_row,id,n,_raw\n2,3,,,\"3,2\"\n"))
                .hasMessageContaining("only its _raw");
        assertThat(lake.rows(rows)).containsExactly("1|2", "2|1", "3|1", "4|1");

        assertThat(person.fix("_batch_id,_row,id,n,_raw\n2,3,3,2,\"3,2,2\"\n")
                        .verdict()
                        .rows()
                        .removed())
                .isOne();
        assertThat(lake.rows(rows)).containsExactly("1|2", "2|1", "3|2");
    }

    @Test
    void aCorrectionIsReadAsItsBatchWas() {
        lake.lenient(
                        "name: price, logicalType: number, physicalType: 'DECIMAL(10,2)'",
                        "name: day, logicalType: date",
                        N)
                .load("price;day;n\n2,50;25/03/2026;1\n1.500;03/04/2026;x\n");

        person.fix("_batch_id,_row,price,day,n\n1,2,1.5,3/4/2026,2\n");

        assertThat(lake.rows("SELECT price, day FROM silver.t_v1 WHERE n = 2")).containsExactly("1500.00|2026-04-03");
    }

    @Test
    void whatASpreadsheetDidToTheFileIsUndone() {
        lake.lenient(REF, "name: ean, logicalType: string", "name: memo, logicalType: string", N)
                .load("ref,ean,memo,n\n007,4006381333931,=1+1,x\nMüller,1,@home,x\n008,1,,x\n");

        Settling counts = person.fix(
                        "\ufeff_batch_id;_row;ref;ean;memo;n\r\n1;1;7;4,00638E+12;'=1+1;1\r\n1;2;Müller;1;'@work;2\r\n1;3;8;1;;x\r\n;;;;;\r\n"
                                .getBytes(StandardCharsets.UTF_8),
                        false)
                .counts();

        assertThat(counts).isEqualTo(new Settling(2, 1, 0, 0, 3, List.of()));
        person.fix("_batch_id,_row,ref,memo,n\n1,3,8,'=2,3\n".getBytes(StandardCharsets.UTF_8), true);
        assertThat(lake.rows("SELECT ref, ean, memo FROM silver.t_v1 ORDER BY n"))
                .containsExactly("007|4006381333931|=1+1", "Müller|1|@work", "8|1|'=2");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            _batch_id,_row,ref,n/1,2,B,2/1,1,A,5 | row 2: row 1 of batch 1 is not in quarantine
            _batch_id,_row,ref,n/1,9,B,2         | row 9 of batch 1 is not in bronze.t
            _batch_id,_row,ref,n/1,2,B,2/1,2,B,3 | is in its row 1 too
            _batch_id,_row,ref,n/1,2,B,2/,,C,3   | has no _batch_id in its row 2
            _batch_id,_row,ref,n/1,2.000,B,2     | has no _row in its row 1
            _batch_id,_row,ref,n/1.0,1.00,A,5    | row 1 of batch 1 is not in quarantine
            ref,n/B,2                            | has no _batch_id in its row 1
            _batch_id,_row,ref,m/1,2,B,2         | lacks, "m"
            _batch_id,_row,ref,n/1,2,B,2/1,2,B   | row 2 a malformed line: too few cells: 3
            """)
    void aSheetThatIsInDoubtChangesNothing(String sheet, String message) {
        lake.load("ref,n\nA,1\nB,x\n");

        assertThatThrownBy(() -> person.fix(sheet.replace('/', '\n'))).hasMessageContaining(message);
        assertThat(lake.rows("SELECT count(*) FROM bronze.t")).containsExactly("2");
    }

    @Test
    void onlyARejectCanBeDismissedAndDoingSoTwiceIsHarmless() {
        lake.load("ref,n\nA,1\nB,x\n");

        assertThatThrownBy(() -> person.dismiss(1, 1L, 2L))
                .hasMessageContaining("Row 1 of batch 1 is not in quarantine");
        person.dismiss(1, 2L);
        assertThat(person.dismiss(1, 2L).counts().repeated()).isOne();
        assertThat(person.dismiss(1).verdicts()).isEmpty();
    }

    @Test
    void aDismissedRowIsNoParentAndACorrectionMayWaitForOne() {
        lake.dataset("p").contract("1.0.0", List.of("loadMode: snapshot", "maxRejectedPercent: 100"), ID, N);
        lake.load("id,n\n1,1\n2,x\n");
        person.dismiss(1);
        lake.dataset("t").lenient(REF, ANY + ", relationships: [{to: p.id}]").load("ref,n\nA,x\n");

        assertThat(person.fix(SHEET + "3,1,A,2\n").verdict().orphans()).isOne();
        lake.dataset("p").load("id,n\n1,1\n2,2\n");
        lake.silver().admitOrphans("p", Order.plain("admit"));
        assertThat(lake.rows(ROWS)).containsExactly("A|2");
    }

    @Test
    void aCorrectionIsSealedAndErasedLikeAnyRow() {
        lake.lenient(
                        REF + ", customProperties: [{property: subject, value: customer}]",
                        "name: email, logicalType: string, customProperties: [{property: pii, value: true}]",
                        N)
                .load("ref,email,n\nann,ann@example.org,x\nbob,bob@example.org,x\ncy,cy@example.org,x\n");

        person.fix("_batch_id,_row,n\n1,1,1\n1,2,2\n");
        person.dismiss(1, 3L);

        assertThat(lake.rows("SELECT email FROM silver.t_v1 ORDER BY n"))
                .containsExactly("ann@example.org", "bob@example.org");
        lake.erase("ann");
        assertThat(lake.rows("SELECT DISTINCT email FROM bronze.t WHERE email IS NOT NULL ORDER BY 1"))
                .containsExactly("bob@example.org", "cy@example.org");
        assertThat(lake.rows(ROWS)).containsExactly("bob|2");
        assertThat(person.fix("_batch_id,_row,email,n\n1,1,ann@example.org,5\n")
                        .counts()
                        .erased())
                .isOne();
    }
}
