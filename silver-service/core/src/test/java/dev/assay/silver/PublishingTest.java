package dev.assay.silver;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.assay.api.batches.BronzeBatch;
import dev.assay.api.batches.RowCounts;
import dev.assay.api.batches.Verdict;
import dev.assay.core.Cancellation;
import dev.assay.engine.Engine;
import dev.assay.ingest.bronze.BronzeTables;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Whatever happens around a commit, the tables end as an undisturbed run leaves them. */
class PublishingTest {
    private static final String FIRST = "id,n\n1,1\n2,2\n";
    private static final String SECOND = "id,n\n2,20\n3,30\n4,x\n";
    private static final RowCounts SECOND_COUNTS = new RowCounts(3, 1, 1, 0, 0, 0, 1, 0, 0, 0);

    @TempDir
    Path folder;

    private TestLake lake;

    @BeforeEach
    void loadTheFirstBatch() {
        lake = new TestLake(folder)
                .lenient("name: id, logicalType: integer, primaryKey: true", "name: n, logicalType: integer");
        lake.load(FIRST);
    }

    private void assertUndisturbed() {
        assertThat(lake.catalog.faultsFired()).isOne();
        assertThat(lake.rows("SELECT count(*) FROM bronze.t WHERE _batch_id = 2"))
                .containsExactly("3");
        assertThat(lake.rows("FROM silver.t_v1 WHERE id < 9 ORDER BY id"))
                .containsExactly("1|1|1|1", "2|20|2|1", "3|30|2|2");
        assertThat(lake.rows("SELECT id, _batch_id FROM quarantine.t_v1")).containsExactly("4|2");
        assertThat(lake.ledger.find("t", 1, 2).orElseThrow().rows()).isEqualTo(SECOND_COUNTS);
    }

    private BronzeTables.Landed second() {
        return lake.landed(List.of(SECOND.getBytes(StandardCharsets.UTF_8)));
    }

    private static Consumer<Runnable> crash(boolean afterCommit) {
        return commit -> {
            if (afterCommit) {
                commit.run();
            }
            throw new IllegalStateException("crash");
        };
    }

    @ParameterizedTest
    @CsvSource({
        "bronze.t,false",
        "bronze.t,true",
        "silver.t_v1,false",
        "silver.t_v1,true",
        "quarantine.t_v1,false",
        "quarantine.t_v1,true"
    })
    void aRetryAfterACrashFinishesTheWorkOnce(String table, boolean afterCommit) {
        BronzeTables.Landed batch = second();
        lake.catalog.atNextCommit(table, crash(afterCommit));
        assertThatThrownBy(() -> lake.promote(lake.append(batch))).hasMessage("crash");
        lake.promote(lake.append(batch));
        assertUndisturbed();
    }

    @ParameterizedTest
    @CsvSource({"bronze.t", "silver.t_v1", "quarantine.t_v1"})
    void anAttemptThatIsOvertakenByItsTwinChangesNothingMoreAndLeavesNoFiles(String table) throws IOException {
        BronzeTables.Landed batch = second();
        lake.catalog.atNextCommit(table, commit -> {
            lake.promote(lake.append(batch));
            commit.run();
        });
        assertThat(lake.promote(lake.append(batch)).rows()).isEqualTo(SECOND_COUNTS);
        assertUndisturbed();
        try (Stream<Path> files = Files.walk(folder)) {
            // Two each in bronze and silver, one of deletes, one in quarantine.
            assertThat(files.filter(file -> file.toString().endsWith(".parquet")))
                    .hasSize(6);
        }
    }

    @Test
    void aCommitThatIsReportedAsAConflictWithItselfKeepsItsFiles() {
        BronzeBatch batch = lake.append(second());
        lake.catalog.atNextCommit("silver.t_v1", commit -> {
            commit.run();
            throw new CommitFailedException("sent twice");
        });
        lake.promote(batch);
        assertUndisturbed();
    }

    @Test
    void theNextBatchFinishesWhatACrashLeftHalfDone() {
        BronzeBatch batch = lake.append(second());
        lake.catalog.atNextCommit("silver.t_v1", crash(true));
        assertThatThrownBy(() -> lake.promote(batch)).hasMessage("crash");
        lake.load("id,n\n9,9\n");
        assertUndisturbed();
    }

    @Test
    void aBatchThatLosesTheRaceToALaterOneIsMergedAgainBeneathIt() {
        BronzeBatch earlier = lake.land("id,n\n1,5\n7,5\n");
        BronzeBatch later = lake.land("id,n\n1,1\n");
        lake.catalog.atNextCommit("silver.t_v1", commit -> {
            lake.promote(later);
            commit.run();
        });
        Verdict verdict = lake.promote(earlier);
        assertThat(lake.catalog.faultsFired()).isOne();
        assertThat(verdict.rows()).isEqualTo(new RowCounts(2, 1, 0, 0, 0, 1, 0, 0, 0, 0));
        assertThat(lake.rows("FROM silver.t_v1 ORDER BY id")).containsExactly("1|1|3|1", "2|2|1|2", "7|5|2|2");
    }

    @Test
    void aFailedAuditPublishesNothing() {
        Engine findingRepeats = (Engine) Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {Engine.class},
                (proxy, method, arguments) -> method.getName().equals("countRepeatedKeys")
                        ? (Object) 1L
                        : method.invoke(lake.engine, arguments));
        BronzeBatch batch = lake.append(second());
        assertThatThrownBy(() -> new SilverTables(lake.lake, findingRepeats, lake.ledger, Relatives.NONE)
                        .promote(lake.major, batch, Order.plain("run")))
                .hasMessageContaining("1 repeated keys");
        assertThat(lake.rows("SELECT id, n FROM silver.t_v1 ORDER BY id")).containsExactly("1|1", "2|2");
        assertThat(lake.ledger.find("t", 1, 2)).isEmpty();
    }

    @Test
    void cancelledWorkPublishesNothing() {
        BronzeBatch batch = lake.append(second());
        Cancellation cancellation = new Cancellation();
        cancellation.cancel();
        assertThatThrownBy(() -> lake.silver().promote(lake.major, batch, new Order("run", null, cancellation)))
                .hasMessageContaining("interrupted");
        assertThat(lake.rows("SELECT count(*) FROM silver.t_v1")).containsExactly("2");
    }
}
