package dev.assay.silver;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.api.batches.BronzeBatch;
import dev.assay.api.batches.Feed;
import dev.assay.api.batches.Verdict;
import dev.assay.api.checks.Check;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import org.junit.jupiter.api.Test;

class UnusualBatchTest extends Mishaps {
    private final Random random = new Random(7);
    private int next;

    private String day(int rows, double unit, String status, String note) {
        return csv(
                "id,amount,status,note",
                1,
                rows,
                i -> String.format(
                        Locale.ROOT,
                        "K%d,%.2f,%s,%s",
                        ++next,
                        unit * (20 + random.nextInt(4000) / 100.0),
                        i % 4 == 0 ? "open" : status,
                        note.isEmpty() ? "" : note + next));
    }

    private String day(double unit) {
        return day(100, unit, "paid", "n");
    }

    private void steady(int days, String... settings) {
        declare("1.0.0", settings);
        for (int day = 0; day < days; day++) {
            quietlyPublished(day(1));
        }
    }

    private void declare(String version, String... settings) {
        lake.contract(
                version,
                List.of(settings),
                ID,
                AMOUNT,
                "name: status, logicalType: string",
                "name: note, logicalType: string");
    }

    private static String told(Verdict verdict) {
        assertThat(verdict.checks()).extracting(Check::severity).containsExactly(Check.Severity.WARNING);
        return verdict.checks().get(0).detail();
    }

    @Test
    void eventsThatShareABatchAreNoMoreMeasuredThanEachAlone() {
        steady(7);
        String cents = "{\"id\":\"E\",\"amount\":4000,\"status\":\"paid\",\"note\":\"n\"}\n".repeat(40);

        assertThat(stops(lake.promote(landed(Feed.HTTP, ".jsonl", cents)))).containsExactly("onAnomaly");
        Verdict shared = lake.promote(landed(Feed.HTTP_SHARED, ".jsonl", cents));
        assertThat(shared.accepted()).isTrue();
        assertThat(shared.checks()).isEmpty();
    }

    @Test
    void grossChangesBlockAndLesserOnesAreTold() {
        steady(10);
        Verdict cents = lake.load(day(100));
        assertThat(stops(cents)).containsExactly("onAnomaly");
        assertThat(cents.blockedBecause())
                .matches("amount is typically \\d{4}; usually about \\d\\d.*, so it is (9\\d|1[01]0) times larger");
        assertThat(lake.load(day(100, 1, "paid", "")).blockedBecause())
                .isEqualTo("note is filled in 0% of the rows; usually in 100%");
        assertThat(lake.load(day(0)).blockedBecause()).contains("amount is other than zero in 0%");
        assertThat(told(published(day(0, 1, "paid", "n").strip()))).isEqualTo("it has 0 rows; usually about 100");
        assertThat(told(published(day(10, 1, "paid", "n")))).isEqualTo("it has 10 rows; usually about 100");
        assertThat(told(published(day(5)))).contains("times larger");
        assertThat(told(published(day(100, 1, "void", "n"))))
                .isEqualTo("status is \"void\" in 75% of the rows; usually in 0%");
        quietlyPublished(day(1));
    }

    @Test
    void oneOddFileAmongSeveralBlocksTheBatch() {
        steady(7);

        assertThat(lake.load(day(1), day(1), day(100), day(1), day(1)).blockedBecause())
                .matches("in file3.csv, amount is typically \\d{4}; .* times larger");
        assertThat(lake.load(day(1), day(0.01), day(1)).blockedBecause()).contains("times smaller");
        assertThat(lake.load(day(1), day(1), day(100, 1, "paid", "")).blockedBecause())
                .isEqualTo("in file3.csv, note is filled in 0% of the rows; usually in 100%");
        quietlyPublished(day(50, 1, "paid", "n"), day(0, 1, "paid", "n").strip(), day(50, 1, "paid", "n"));
    }

    @Test
    void filesThatDifferEveryDayAreUsual() {
        declare("1.0.0");
        for (int day = 0; day < 8; day++) {
            quietlyPublished(day(1), day(1), day(100, 150, "paid", ""));
        }

        published(day(1), day(1), day(1));
        assertThat(lake.load(day(1), day(1), day(100, 15_000, "paid", "")).blockedBecause())
                .contains(".csv, amount");
    }

    @Test
    void theEighthBatchIsTheFirstThatIsJudged() {
        steady(6);
        BronzeBatch seventh = lake.land(day(100));
        assertThat(lake.promote(seventh).checks()).isEmpty();
        lake.silver().revert(lake.major, seventh.batchId(), Order.plain("revert"));
        quietlyPublished(day(1));
        assertThat(lake.load(day(100)).blocked()).isTrue();
    }

    @Test
    void blockedBatchesTeachNothingAndAnAcceptedOneTeachesItsLevel() {
        steady(7);
        lake.load(day(100));
        lake.load(day(100));
        BronzeBatch third = lake.land(day(100));
        assertThat(lake.promote(third).blocked()).isTrue();
        assertThat(accept(third, "onAnomaly").blockedBecause()).isNull();
        quietlyPublished(day(100));
        quietlyPublished(day(100));
        assertThat(lake.load(day(1)).blockedBecause()).contains("times smaller");
    }

    @Test
    void aLevelThatIsAcceptedLateIsNotStoppedAgain() {
        steady(7);
        BronzeBatch cents = lake.land(day(100));
        lake.promote(cents);
        quietlyPublished(day(1));
        accept(cents, "onAnomaly");
        assertThat(told(published(day(100)))).contains("times larger");
    }

    @Test
    void aNewMajorKeepsTheBaselineAndTheSettingDecides() {
        steady(7);
        declare("2.0.0");
        assertThat(lake.load(day(100)).blocked()).isTrue();
        declare("2.1.0", "onAnomaly: block");
        assertThat(lake.load(day(10, 1, "paid", "n")).blocked()).isTrue();
        declare("2.2.0", "onAnomaly: notify");
        assertThat(told(published(day(100)))).contains("times larger");
        declare("2.3.0", "onAnomaly: off");
        quietlyPublished(day(0.001));
    }

    @Test
    void aProfileHasNoValueOfAnyRow() {
        contract(
                ID, AMOUNT + ", customProperties: [{property: pii, value: true}]", "name: status, logicalType: string");
        published(csv("id,amount,status", 1, 30, i -> i + ",77,secret"));
        assertThat(lake.ledger.profiles("t", 1, true, 1)).singleElement().satisfies(profile -> {
            assertThat(profile.toString()).doesNotContain("secret");
            assertThat(profile.columns().get(1).numbers()).isNull();
        });
    }
}
