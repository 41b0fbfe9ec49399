package dev.assay.lakehouse.silver;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.api.batches.Rejection;
import dev.assay.api.batches.Verdict;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TotalRowTest extends Mishaps {
    @ParameterizedTest
    @ValueSource(strings = {"merge", "snapshot", "append"})
    void aLastRowOfTotalsIsRejectedOutsideTheBudgetAndStaysOut(String mode) {
        lake.contract("1.0.0", List.of("loadMode: " + mode), ID, AMOUNT);
        Verdict verdict = published("id,amount\nA,10\nB,20\nTotal,30\n");
        assertThat(verdict.rejections())
                .singleElement()
                .extracting(Rejection::reason)
                .asString()
                .contains("totals");
        assertThat(sum()).isEqualTo("30.00");
        lake.silver().replay(lake.major, Order.plain("replay"));
        assertThat(sum()).isEqualTo("30.00");
        lake.silver().rebuild(lake.major, Order.plain("rebuild"));
        assertThat(sum()).isEqualTo("30.00");
        assertThat(lake.rows("SELECT id, amount FROM quarantine.t_v1")).containsExactly("Total|30");
    }

    @Test
    void eachFileMayHaveOneWithAMeanBesideTheSum() {
        contract(REF, AMOUNT, "name: price, logicalType: number");
        published("ref;amount;price\nA;10,50;2\nB;20;4\nGrand Total:;30,50;3\n", "ref;amount;price\nC;1;1\nSumme;1;\n");
        assertThat(sum()).isEqualTo("31.50");
    }

    @Test
    void itsLabelNeedNotFitTheKeyAndASnapshotStillRemoves() {
        lake.contract(
                "1.0.0", List.of("loadMode: snapshot"), "name: id, logicalType: integer, primaryKey: true", AMOUNT);
        published("id,amount\n1,10\n2,20\n3,5\nTOTAL,35\n");
        assertThat(published("id,amount\n1,10\n2,20\nTOTAL,30\n").rows().removed())
                .isOne();
    }

    @Test
    void itIsFoundWhereItsLabelIsSealed() {
        contract(REF + ", customProperties: [{property: subject, value: customer}]", AMOUNT);
        published("ref,amount\nann,10\nbob,20\nTotal,30\n");
        assertThat(sum()).isEqualTo("30.00");
    }

    @Test
    void subtotalsGoWithATotalThatLeavesThemOut() {
        contract(REF, AMOUNT);
        published("ref,amount\nF,1\nG,2\nSubtotal,3\nH,4\nI,5\nSubtotal,9\nTotal,12\n");
        assertThat(sum()).isEqualTo("12.00");
        published("ref,amount\nShell,10\nTotal,70\nTotal,80\n");
        assertThat(sum()).isEqualTo("92.00");
    }

    @Test
    void aCustomerCalledTotalIsARow() {
        contract(REF, AMOUNT);
        assertThat(published("ref,amount\nA,10\nB,20\nTotal,25\n").rejections()).isEmpty();
        assertThat(published("ref,amount\nC,1\nTotal,3\nD,2\n").rejections()).isEmpty();
        assertThat(published("ref,amount\nE,1\nF,2\nG,3\n").rejections()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "-", "Total EUR", "Monthly total:", "TOTAL (2 rows)", "Totaal", "Итого", "合計"})
    void itsLabelMayBeVagueOrMissing(String label) {
        contract("name: id, logicalType: integer", REF, AMOUNT);

        published("id,ref,amount\n1,A,10\n2,B,20\n," + label + ",30\n");

        assertThat(sum()).isEqualTo("30.00");
    }

    @Test
    void aVagueRowIsARowUnlessItStandsOutAndSumsSeveral() {
        contract(REF, "name: note, logicalType: string", AMOUNT);

        for (String rows : List.of(
                "A,,5\n,,5",
                "B,,1\n,,2\n,,3",
                "C,,11\nD,,12\n,,24",
                "E,x,21\nF,y,22\nTotal Recall,z,43",
                "G,,31\nH,,32\nSumo,,63")) {
            assertThat(published("ref,note,amount\n" + rows + "\n").rejections())
                    .as(rows)
                    .isEmpty();
        }
    }
}
