package dev.assay.lakehouse.gold;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.api.batches.ModelOutcome;
import dev.assay.api.batches.ModelOutcome.Status;
import dev.assay.core.TableName;
import dev.assay.lakehouse.TestLake;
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
}
