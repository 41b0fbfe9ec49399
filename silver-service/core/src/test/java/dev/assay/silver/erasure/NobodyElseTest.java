package dev.assay.silver.erasure;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.api.batches.RowCounts;
import dev.assay.core.Cancellation;
import dev.assay.sealing.Mentions;
import dev.assay.silver.Order;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** An erasure changes no row that is not its person's. */
class NobodyElseTest extends People {

    @ParameterizedTest
    @ValueSource(strings = {"history: false", "history: true", "loadMode: snapshot"})
    void noOlderVersionOfAKeyThatChangedHandsComesBack(String setting) {
        contract(
                setting.contains("snapshot")
                        ? List.of(setting)
                        : List.of(setting, "deleteWhen: \"status = 'deleted'\""),
                ID,
                WHO,
                STATUS);
        lake.load("id,who,status\nT1,bob,open\nT2,bob,open\nT3,bob,open\n");
        lake.load("id,who,status\nT1,alice,closed\nT2,alice,deleted\nT3,bob,open\n");

        lake.erase("alice");

        assertSilver("id, who", "T3|bob");
    }

    @Test
    void aRowThatArrivesForSomeoneErasedTakesItsKeyWithItAndALateOlderOneStaysOut() {
        contract(List.of("sequenceBy: n"), ID, WHO, "name: n, logicalType: integer");
        lake.load("id,who,n\nT1,bob,1\nT2,alice,5\nT3,bob,1\n");
        lake.erase("alice");

        assertThat(lake.load("id,who,n\nT1,alice,2\nT2,bob,4\nT3,bob,1\nT4,alice,1\n")
                        .rows())
                .isEqualTo(new RowCounts(4, 0, 0, 0, 1, 1, 0, 2, 0, 1));
        assertSilver("id", "T3");
    }

    @Test
    void aRejectedRowOfTheirsNeverTookTheKey() {
        contract(List.of(), ID, WHO, EMAIL);
        lake.load("id,who,email\nT1,bob,bob@example.com\n");
        lake.load("id,who,email\nT1,alice,no address\n");

        lake.erase("alice");

        assertSilver("id, who", "T1|bob");
    }

    @ParameterizedTest
    @ValueSource(strings = {"delete", "redact"})
    void aPersonalKeyThatChangedHandsDoesNotGoBackEither(String onErase) {
        contract(List.of("onErase: " + onErase), EMAIL + ", primaryKey: true", WHO);
        lake.load("email,who\ndesk@example.com,bob\nbob@example.com,bob\n");
        lake.load("email,who\ndesk@example.com,alice\n");

        lake.erase("alice");
        assertSilver("list(email) FILTER (who = 'bob')", "[\"bob@example.com\"]");

        lake.erase("bob");
        assertThat(lake.rows("SELECT count(email) FROM bronze.t")).containsExactly("0");
    }

    @Test
    void anExportHasTheRowsThatAnErasureWouldTake() {
        contract(List.of(), ID, WHO, EMAIL);
        lake.load("id,who,email\nT1,al,al@example.com\nT2,,al@example.com\nT3,,guest@example.com\nT4,bob,\n");

        assertThat(lake.export("al"))
                .satisfiesExactly(
                        own -> assertThat(own).contains("T1", "al@example.com"),
                        asAGuest -> assertThat(asAGuest).contains("T2", "al@example.com"));
        lake.erase("al");
        assertSilver("id", "T3", "T4");
    }

    @Test
    void erasingSomeoneWhoNeverExistedChangesNothing() {
        contract(List.of(), ID, WHO, EMAIL);
        lake.load("id,who,email\n1,,guest@example.com\n2,bob,bob@example.com\n3,,too,many\n");
        List<String> bronze = lake.rows("FROM bronze.t ORDER BY _row");

        lake.erase("NOBODY");

        assertThat(lake.rows("FROM bronze.t ORDER BY _row")).isEqualTo(bronze);
        assertSilver("email", "bob@example.com", "guest@example.com");
    }

    @Test
    void aRowWithNoSubjectGoesOnlyIfItHoldsTheirIdOrAValueThatIsTheirsAlone() {
        contract(List.of(), ID, WHO, EMAIL, "name: name, logicalType: string, customProperties: {pii: true}");
        lake.load("""
                id,who,email,name
                1,ada,ada@example.com,Ada King
                2,ada,home@example.com,Ada King
                3,bob,home@example.com,Bob King
                4,,ADA@example.com,
                5,,not.ada@example.com,Ada King
                6,,home@example.com,
                7,ada,too,many,cells
                8,adam,too,many,cells
                9,,ada@example.com,too,many
                """);

        lake.erase("ada");

        assertSilver("id, email", "3|home@example.com", "5|not.ada@example.com", "6|home@example.com");
        assertThat(lake.rows("SELECT _raw FROM quarantine.t_v1")).containsExactly("8,adam,too,many,cells");
    }

    @Test
    void aShortNumberClaimsAMalformedLineOnlyFromTheIdsPlace() {
        contract(List.of(), ID, WHO.replace("string", "integer"), "name: n, logicalType: integer");
        lake.load("id,who,n\na,4,1\nb,4,1,extra\nc,5,4,extra\nd,,4,extra\ne,f,4,1\n");
        lake.load("{\"id\": \"g\", \"who\": 5, \"n\": 1}\n{\"who\": 4, \"n\": 1,,\n{\"who\": 45, \"n\": 4,,\n");

        lake.erase("4");

        assertThat(lake.rows("SELECT _raw FROM quarantine.t_v1 ORDER BY _batch_id, _row"))
                .containsExactly("c,5,4,extra", "d,,4,extra", "{\"who\": 45, \"n\": 4,,");
    }

    @Test
    void theOthersDatesReadAsBeforeThoughOnlyTheirsShowedHowTheyAreWritten() {
        contract(List.of(), ID, WHO, "name: born, logicalType: date, customProperties: {pii: true}");
        lake.load("id,who,born\n1,ada,28/02/1990\n2,bob,01/03/1985\n");

        lake.erase("ada");

        assertSilver("born", "1985-03-01");
    }

    @Test
    void aFilesTotalOfAPersonalNumberDoesNotBecomeARow() {
        contract(List.of(), STATUS, WHO, "name: salary, logicalType: integer, customProperties: {pii: true}");
        lake.load("status,who,salary\nstaff,ada,10\nstaff,bob,20\nstaff,cy,40\nTotal,,70\n");
        assertSilver("sum(salary)", "70");

        lake.erase("ada");

        assertSilver("sum(salary)", "60");
    }

    @Test
    void aRowThatOnlyRefersToThemLosesTheReferenceAndTheirOrdersLinesStay() throws Exception {
        contract(
                List.of(),
                WHO + ", primaryKey: true",
                "name: via, logicalType: string, relationships: [{to: t.who}], customProperties: {pii: true}");
        lake.load("who,via\nada,\nbob,ada\n");
        lake.dataset("orders");
        contract(List.of(), ID, WHO);
        lake.load("id,who\nO1,ada\n");
        lake.dataset("lines");
        contract(List.of(), "name: of, logicalType: string, relationships: [{to: orders.id}]");
        lake.load("of\nO1\n");

        lake.erase("ada");

        assertSilver("\"of\"", "O1");
        lake.dataset("t");
        assertSilver("who, via", "bob|NULL");
    }

    @Test
    void aMarkThatMovesToAnotherColumnWasOnTheWrongOne() {
        lake.contract(
                "1.0.0", List.of(), ID + ", customProperties: {subject: customer}", "name: who, logicalType: string");
        lake.load("id,who\n7,8\n8,7\n");
        lake.contract("1.1.0", List.of(), ID, WHO);
        lake.bronze().prepare(lake.sealing(), new Cancellation());
        lake.silver().conform(lake.major, Order.plain("apply"));

        lake.erase("7");

        assertSilver("id, who", "7|8");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            write to ada@example.com.   | true
            <Ada@Example.com>           | true
            not.ada@example.com         | false
            ada@example.com.au          | false
            3,7,x                       | true
            3,7.50,x                    | false
            2026-7-1                    | false
            call +46 (70) 123, please   | true
            """)
    void aValueIsMentionedOnlyAsAWhole(String text, boolean found) {
        Mentions mentions = new Mentions(List.of("ada@example.com", "7", "+46 (70) 123"));

        assertThat(mentions.areIn(text)).isEqualTo(found);
        assertThat(lake.rows("SELECT regexp_matches('" + text + "', '"
                        + mentions.patterns().get(0) + "')"))
                .containsExactly("" + found);
    }
}
