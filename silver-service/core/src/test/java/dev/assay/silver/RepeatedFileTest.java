package dev.assay.silver;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.api.batches.BronzeBatch;
import dev.assay.api.batches.Feed;
import dev.assay.api.batches.Substitution;
import dev.assay.api.batches.Verdict;
import dev.assay.api.checks.Check;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RepeatedFileTest extends Mishaps {
    private static String line(int i) {
        return "R" + i + "," + i;
    }

    @Test
    void theSameRowsUnderAnotherNameAreBlockedHoweverTheyAreSaved() {
        contract(REF, AMOUNT);
        published("ref,amount\nA,10\nB,20\n");
        quietlyPublished("ref,amount\nC,1\nA,10\nD,2\n");
        for (String again : List.of("ref,amount\nA,10\nB,20\n", "Amount;Ref\r\n20.00;B\r\n10;A\r\n")) {
            Verdict verdict = lake.load(again);
            assertThat(stops(verdict)).containsExactly("repeatedFile");
            assertThat(verdict.blockedBecause()).contains("the same rows as batch 1");
        }
        assertThat(sum()).isEqualTo("43.00");
    }

    @Test
    void aPersonCanAskForTheRepeat() {
        contract(REF, AMOUNT);
        String file = "ref,amount\nA,10\nB,\n";
        published(file);
        BronzeBatch repeat = lake.land(file);
        assertThat(lake.promote(repeat).blocked()).isTrue();
        assertThat(accept(repeat, "repeatedFile").blockedBecause()).isNull();
        assertThat(lake.promote(landed(Feed.AGAIN, ".csv", file)).checks()).isEmpty();
        assertThat(lake.promote(landed(Feed.HTTP, ".jsonl", "{\"ref\":\"A\",\"amount\":10}\n{\"ref\":\"B\"}\n"))
                        .checks())
                .isEmpty();
        assertThat(sum()).isEqualTo("40.00");
    }

    @ParameterizedTest
    @ValueSource(ints = {30, 9000})
    void aFileThatWasCorrectedInPlaceIsBlockedAndOffersToReplace(int rows) {
        contract(REF, AMOUNT);
        String corrected = csv("ref,amount", 1, rows, RepeatedFileTest::line);
        published(corrected.replace("R7,7\n", "R7,n/a\n"));
        assertThat(lake.load(corrected).blockedBecause()).contains("mostly the same rows as batch 1", "--replaces 1");
        assertThat(lake.rows("SELECT count(*) FROM silver.t_v1")).containsExactly(String.valueOf(rows - 1));
    }

    @Test
    void anExportThatHoldsSeveralEarlierFilesIsBlocked() {
        contract(REF, AMOUNT);
        for (int day = 0; day < 4; day++) {
            quietlyPublished(csv("ref,amount", 10 * day + 1, 10 * day + 10, RepeatedFileTest::line));
        }
        assertThat(lake.load(csv("ref,amount", 1, 100, RepeatedFileTest::line)).blockedBecause())
                .contains("40 rows would count twice");
    }

    @Test
    void theWayOutOfSeveralBatchesEnds() {
        contract(REF, AMOUNT);
        published(csv("ref,amount", 1, 2, RepeatedFileTest::line));
        published(csv("ref,amount", 3, 12, RepeatedFileTest::line));
        BronzeBatch week = new Substitutes(lake)
                .landInPlaceOf(2, Substitution.Kind.REPLACEMENT, csv("ref,amount", 1, 15, RepeatedFileTest::line));
        assertThat(lake.promote(week).blockedBecause()).contains("assay revert t 1");
        lake.silver().revert(lake.major, 1, Order.plain("revert"));
        assertThat(lake.silver().retry(lake.major, week, Order.plain("retry")).blockedBecause())
                .isNull();
        assertThat(sum()).isEqualTo("120.00");
    }

    @Test
    void aFileWhoseAmountsWereAllCorrectedIsBlockedUnlessThatIsHowItsFeedLooks() {
        contract(REF, AMOUNT);
        published(csv("ref,amount", 1, 40, i -> "R" + i + "," + 100 * i));
        BronzeBatch rewritten = lake.land(csv("ref,amount", 1, 40, RepeatedFileTest::line));
        assertThat(lake.promote(rewritten).blockedBecause()).contains("other amounts", "--replaces 1");
        accept(rewritten, "repeatedFile");
        quietlyPublished(csv("ref,amount", 1, 40, i -> "R" + i + "," + 2 * i));
    }

    @Test
    void aRepeatAmongOtherFilesIsFound() {
        contract(REF, AMOUNT);
        String monday = "ref,amount\nA,10\nB,20\n";
        assertThat(lake.load(monday, monday).blockedBecause()).contains("file2.csv", "another file of this batch");
        published(monday);
        assertThat(lake.load(csv("ref,amount", 1, 50, RepeatedFileTest::line), monday)
                        .blockedBecause())
                .contains("file2.csv", "batch 2");
    }

    @Test
    void anOverlapIsTold() {
        contract(REF, AMOUNT);
        published(csv("ref,amount", 1, 100, RepeatedFileTest::line));
        assertThat(published(csv("ref,amount", 81, 180, RepeatedFileTest::line)).checks())
                .extracting(Check::detail)
                .containsExactly("file1.csv shares 20 rows with batch 1. With no key, they count twice.");
    }

    @ParameterizedTest
    @ValueSource(ints = {4, 60, 400})
    void rowsThatRepeatByTheirNatureAreNoRepeatedFile(int different) {
        lake.contract("1.0.0", List.of("onAnomaly: off"), REF, AMOUNT);
        Random random = new Random(different);
        for (int day = 0; day < 12; day++) {
            quietlyPublished(csv("ref,amount", 1, 35 + random.nextInt(10), i -> line(random.nextInt(different))));
        }
    }

    @Test
    void withAKeyAnOldFileIsBlockedOnlyIfItTakesRowsBack() {
        contract(ID, AMOUNT);
        String monday = "id,amount\nA,10\nB,20\nC,30\n";
        published(monday);
        quietlyPublished(monday);
        published("id,amount\nA,15\nB,25\n");
        assertThat(lake.load(monday).blockedBecause()).contains("batch 1", "2 rows back to older values");
        assertThat(lake.load(monday.replace("C,30", "C,31")).blockedBecause()).contains("mostly", "--replaces 1");
        assertThat(sum()).isEqualTo("70.00");
        quietlyPublished("id,amount\nA,10\n");
    }

    @Test
    void anOldFileNeitherRevivesNorDeletes() {
        lake.contract("1.0.0", List.of("deleteWhen: amount < 0"), ID, AMOUNT);
        published("id,amount\nA,10\n");
        published("id,amount\nA,-1\n");
        assertThat(stops(lake.load("id,amount\nA,10\n"))).containsExactly("repeatedFile");
        published("id,amount\nA,12\n");
        assertThat(stops(lake.load("id,amount\nA,-1\n"))).containsExactly("repeatedFile");
    }

    @Test
    void wholeExportsWhoseFlagsGoBackAndForthAreNoRepeats() {
        contract(ID, "name: active, logicalType: boolean");
        Random random = new Random(1);
        boolean[] active = new boolean[25];
        for (int day = 0; day < 12; day++) {
            random.ints(4, 0, active.length).forEach(i -> active[i] = !active[i]);
            quietlyPublished(csv("id,active", 0, active.length - 1, i -> i + "," + active[i]));
        }
    }

    @Test
    void aSnapshotMayComeBack() {
        lake.contract("1.0.0", List.of("loadMode: snapshot"), ID, AMOUNT);
        for (String amount : List.of("10", "15", "10")) {
            quietlyPublished("id,amount\nA," + amount + "\n");
        }
        assertThat(sum()).isEqualTo("10.00");
    }
}
