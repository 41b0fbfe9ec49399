package dev.assay.models;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.api.batches.ModelOutcome;
import dev.assay.api.batches.ModelOutcome.Status;
import dev.assay.api.checks.Check;
import dev.assay.core.TableName;
import dev.assay.silver.TestLake;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A model is built from inputs that agree, although batches keep coming. */
class ConsistencyTest {
    private static final String COUNT = "SELECT count(*) AS n FROM silver.t_v1";

    @TempDir
    Path folder;

    private TestLake lake;

    @BeforeEach
    void buildOneModelAndLoadAgain() {
        lake = new TestLake(folder).lenient("name: n, logicalType: integer");
        lake.load("n\n1\n");
        lake.build("gold.a", COUNT);
        lake.build("gold.above", "FROM gold.a");
        lake.load("n\n2\n");
    }

    @Test
    void aTableIsReadAsTheOtherInputsSawIt() {
        String both = "SELECT n, (SELECT count(*) FROM silver.t_v1) FROM gold.above";
        lake.build("gold.both", both);
        assertThat(lake.rows("FROM gold.both")).containsExactly("1|1");
        lake.build("gold.a", COUNT);
        lake.build("gold.above", "FROM gold.a");
        lake.build("gold.both", both);
        assertThat(lake.rows("FROM gold.both")).containsExactly("2|2");
    }

    @Test
    void inputsFromDifferentVersionsAreNotJoined() {
        String both = "SELECT a.n, b.n AS m FROM gold.a, gold.b";
        lake.build("gold.b", COUNT);
        ModelOutcome outcome = lake.build("gold.both", both);
        assertThat(outcome.status()).isEqualTo(Status.DEFERRED);
        assertThat(outcome.reason()).contains("different versions of silver.t_v1");
        lake.build("gold.a", COUNT);
        assertThat(lake.build("gold.both", both).status()).isEqualTo(Status.BUILT);
    }

    @Test
    void aBurstOfBatchesCostsOneBuild() {
        lake.load("n\n3\n");
        lake.load("n\n4\n");
        assertThat(IntStream.range(0, 3)
                        .parallel()
                        .mapToObj(run -> lake.build("gold.a", COUNT).status()))
                .containsExactlyInAnyOrder(Status.BUILT, Status.CURRENT, Status.CURRENT);
        assertThat(lake.lake.get(TableName.parse("gold.a")).number()).contains(2L);
    }

    @Test
    void aScheduledModelHoldsBackWhatIsReadBesideIt() {
        String both = "SELECT n, (SELECT count(*) FROM silver.t_v1) FROM gold.nightly";
        buildOnSchedule("gold.nightly");
        lake.load("n\n3\n");

        lake.build("gold.both", both);
        assertThat(lake.rows("FROM gold.both")).containsExactly("2|2");

        buildOnSchedule("gold.nightly");
        lake.build("gold.both", both);
        assertThat(lake.rows("FROM gold.both")).containsExactly("3|3");
    }

    @Test
    void aModelBesideAScheduledOneIsReadAsItWasAtThatTurn() {
        lake.build("gold.a", COUNT);
        buildOnSchedule("gold.nightly");
        lake.load("n\n3\n");
        lake.build("gold.a", COUNT);

        ModelOutcome outcome = lake.build("gold.both", "SELECT a.n, nightly.n AS m FROM gold.a, gold.nightly");

        assertThat(lake.rows("FROM gold.both")).containsExactly("2|2");
        assertThat(outcome.checks()).isEmpty();
    }

    @Test
    void aModelThatIsBehindAScheduledOneIsWaitedFor() {
        buildOnSchedule("gold.nightly");

        assertThat(lake.build("gold.both", "SELECT a.n, nightly.n AS m FROM gold.a, gold.nightly")
                        .status())
                .isEqualTo(Status.DEFERRED);
    }

    @Test
    void twoSchedulesThatNeverMeetStopNothingAndAreWarnedOf() {
        buildOnSchedule("gold.nightly");
        lake.load("n\n3\n");
        buildOnSchedule("gold.hourly");

        ModelOutcome outcome =
                lake.build("gold.both", "SELECT nightly.n, hourly.n AS m FROM gold.nightly, gold.hourly");

        assertThat(lake.rows("FROM gold.both")).containsExactly("2|3");
        assertThat(outcome.checks()).singleElement().satisfies(check -> {
            assertThat(check.severity()).isEqualTo(Check.Severity.WARNING);
            assertThat(check.summary()).contains("unevenInputs", "different versions of silver.t_v1");
        });
    }

    private void buildOnSchedule(String table) {
        assertThat(lake.build(lake.model(table, COUNT, "schedule: '@daily'", "n: long"))
                        .status())
                .isEqualTo(Status.BUILT);
    }
}
