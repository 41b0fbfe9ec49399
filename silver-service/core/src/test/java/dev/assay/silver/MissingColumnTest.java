package dev.assay.silver;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.api.batches.BronzeBatch;
import dev.assay.api.batches.Feed;
import dev.assay.api.batches.Verdict;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MissingColumnTest extends Mishaps {
    private static final String EMAIL = "name: email, logicalType: string";
    private static final Feed DATABASE = new Feed(Feed.Kind.POSTGRES, "shop", null, List.of());

    @ParameterizedTest
    @ValueSource(strings = {"merge", "snapshot", "append"})
    void aRenamedColumnIsBlockedUntilTheContractNamesIt(String mode) {
        lake.contract("1.0.0", List.of("loadMode: " + mode), ID, EMAIL);
        published("id,email\n1,a@x.org\n");
        BronzeBatch renamed = lake.land(
                "id,email_address\n2,b@x.org\n1,a@x.org\n".replace(mode.equals("append") ? "1,a" : "-", "3,a"));
        Verdict verdict = lake.promote(renamed);
        assertThat(stops(verdict)).containsExactly("onMissingColumn");
        assertThat(verdict.blockedBecause()).contains("column email,", "email_address", "sourceName");
        assertThat(lake.rows("SELECT id, email FROM silver.t_v1")).containsExactly("1|a@x.org");

        lake.contract(
                "1.1.0",
                List.of("loadMode: " + mode),
                ID,
                EMAIL + ", customProperties: [{property: sourceName, value: email_address}]");
        assertThat(lake.silver()
                        .retry(lake.major, renamed, Order.plain("retry"))
                        .blockedBecause())
                .isNull();
        assertThat(lake.rows("SELECT count(*) - count(email) FROM silver.t_v1")).containsExactly("0");
    }

    @Test
    void aMisspeltColumnIsBlockedInTheFirstBatch() {
        contract(REF, AMOUNT);
        assertThat(lake.load("ref,amout\nA,10\n").blockedBecause()).contains("If amout is amount");
    }

    @Test
    void aFileMayLackAColumnUnlessThatTakesValuesAway() {
        contract(ID, AMOUNT, EMAIL);
        published("id,amount,email\n1,10,a@x.org\n2,20,\n");
        quietlyPublished("id,amount\n2,21\n3,30\n");
        BronzeBatch blanking = lake.land("id,amount\n1,11\n");
        assertThat(lake.promote(blanking).blockedBecause()).contains("email (1)");
        assertThat(accept(blanking, "onMissingColumn").blockedBecause()).isNull();
        assertThat(lake.rows("SELECT count(email), sum(amount) FROM silver.t_v1"))
                .containsExactly("0|62.00");
    }

    @Test
    void aDefaultDoesNotOverwriteStoredValuesEither() {
        contract(ID, AMOUNT + ", customProperties: [{property: default, value: 0}]", EMAIL);
        published("id,amount,email\n1,10,a@x.org\n");
        assertThat(stops(lake.load("id,email\n1,b@x.org\n"))).containsExactly("onMissingColumn");
    }

    @Test
    void aShapeThatWasAcceptedIsNotStoppedAgainEvenByANewMajor() {
        contract(REF, AMOUNT, EMAIL);
        BronzeBatch first = lake.land("ref,amount,colour\nA,1,red\n");
        assertThat(stops(lake.promote(first))).containsExactly("onMissingColumn");
        accept(first, "onMissingColumn");
        quietlyPublished("ref,amount,colour,size\nB,2,red,9\n");
        lake.contract("2.0.0", List.of(), REF + ", required: true", AMOUNT, EMAIL);
        quietlyPublished("ref,amount,colour\nC,3,red\n");
    }

    @Test
    void aJsonRecordMayOmitAFieldButADatabaseMayNotLoseAColumn() {
        contract(ID, AMOUNT, EMAIL);
        published("id,amount,email\n1,10,a@x.org\n2,20,b@x.org\n");
        assertThat(lake.promote(landed(Feed.UPLOAD, ".jsonl", "{\"id\":\"1\",\"amount\":11,\"tag\":1}\n"))
                        .checks())
                .isEmpty();
        assertThat(lake.promote(landed(DATABASE, ".jsonl", "{\"id\":\"2\",\"amount\":20,\"contact\":\"b@x.org\"}\n"))
                        .blockedBecause())
                .contains("email", "contact", "sourceName");
        assertThat(stops(lake.promote(
                        landed(Feed.HTTP, ".jsonl", "{\"id\":\"2\",\"amount\":20,\"emial\":\"b@x.org\"}\n"))))
                .containsExactly("onMissingColumn");
        assertThat(lake.promote(landed(DATABASE, ".jsonl", "{\"id\":\"2\",\"amount\":20,\"email\":null}\n"))
                        .checks())
                .isEmpty();
    }

    @Test
    void aFieldThatEveryJsonRecordHasRenamedIsBlocked() {
        contract(ID, AMOUNT);
        String records = "{\"id\":\"1\",\"amount\":100}\n{\"id\":\"2\",\"amount\":200}\n";
        lake.promote(landed(Feed.UPLOAD, ".jsonl", records));
        assertThat(lake.promote(landed(Feed.UPLOAD, ".jsonl", records.replace("amount", "total")))
                        .blockedBecause())
                .contains("If total is amount");
        assertThat(sum()).isEqualTo("300.00");
    }

    @Test
    void theSettingLetsItThrough() {
        lake.contract("1.0.0", List.of("onMissingColumn: null"), ID, EMAIL);
        published("id,email\n1,a@x.org\n");
        quietlyPublished("id,email_address\n1,a@x.org\n");
        assertThat(lake.rows("SELECT email FROM silver.t_v1")).containsExactly("NULL");
    }
}
