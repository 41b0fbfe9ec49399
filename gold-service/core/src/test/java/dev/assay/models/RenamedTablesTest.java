package dev.assay.models;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.assay.api.batches.ModelOutcome;
import dev.assay.api.registry.Model;
import dev.assay.api.runs.BuildOrder;
import dev.assay.core.AssayException;
import dev.assay.core.Cancellation;
import dev.assay.core.ErrorCode;
import dev.assay.core.Layer;
import dev.assay.core.TableName;
import dev.assay.maintenance.Cleanup;
import dev.assay.silver.TestLake;
import dev.assay.storage.LocalFileIO;
import dev.assay.tables.Lake;
import dev.assay.tables.RenameLog;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A renamed table's files and other tables' stamps keep its old name. */
class RenamedTablesTest {
    private static final TableName A = TableName.parse("gold.a");
    private static final TableName B = TableName.parse("gold.b");
    private static final String COUNT = "SELECT count(*) AS n FROM silver.t_v1";

    private TestLake lake;

    @BeforeEach
    void build(@TempDir Path folder) {
        lake = new TestLake(folder).lenient("name: n, logicalType: integer");
        lake.load("n\n1\n");
        lake.build("gold.a", COUNT);
    }

    private void rename(long revision, TableName from, TableName to) {
        lake.lake.rename(List.of(new RenameLog.Entry(revision, from, to)));
    }

    private void tidy(TableName table) {
        new ModelTables(lake.lake, lake.engine)
                .tidy(table, Cleanup.before(Instant.now().plus(Duration.ofDays(1))), new Cancellation());
    }

    @Test
    void aLaterTableOfTheOldNameSharesNoFile() {
        rename(1, A, B);
        lake.load("n\n2\n");
        assertThat(lake.build("gold.b", COUNT).version()).isEqualTo(2);
        assertThat(lake.build("gold.a", "SELECT 'other' AS n").version()).isOne();

        rename(1, A, B);
        tidy(A);
        tidy(B);
        assertThat(lake.rows("FROM gold.a")).containsExactly("other");

        // The second purge finds no table, as after a crash.
        lake.lake.purge(A);
        lake.lake.purge(A);
        assertThat(lake.rows("FROM gold.b")).containsExactly("2");

        Path file = LocalFileIO.pathOf(lake.lake.get(B).files().data().get(0));
        lake.lake.purge(B);
        assertThat(file).doesNotExist();
    }

    @Test
    void aNameInUseIsNotTaken() {
        lake.build("gold.b", "SELECT 'mine' AS n");

        assertThatThrownBy(() -> rename(1, A, B)).hasMessageContaining("already has [gold.b]");
        assertThat(lake.lake.renames()).isEqualTo(RenameLog.EMPTY);
    }

    @Test
    void aWriterThatWasUnderWayDoesNotBeginTheOldTableAnew() {
        Lake checked = lake.lake.checkingReusedNames(table -> {
            throw new AssayException(ErrorCode.RENAMED, "It was renamed.");
        });
        Model model = lake.model("gold.a", COUNT + " WHERE n > 0", "", "n: long");

        ModelOutcome outcome = new ModelTables(checked, lake.engine)
                .build(
                        BuildOrder.of(A, null),
                        () -> {
                            rename(1, A, B);
                            return model;
                        },
                        new Cancellation());

        assertThat(outcome.status()).isEqualTo(ModelOutcome.Status.FAILED);
        assertThat(lake.lake.find(A)).isEmpty();
        assertThat(lake.rows("FROM gold.b")).containsExactly("1");
    }

    @Test
    void anErasureReachesWhatWasBuiltUnderTheOldNames() {
        lake.build("gold.above", "FROM gold.a");
        rename(1, A, B);
        rename(2, TableName.parse("silver.t_v1"), TableName.parse("silver.u_v1"));
        rename(3, TableName.parse("silver.u_v1"), TableName.parse("silver.v_v1"));
        BuiltFrom built = new BuiltFrom(lake.lake, List.of(Layer.GOLD));
        TableName above = TableName.parse("gold.above");

        assertThat(built.any(List.of("v"), List.of())).containsExactly(above, B);
        assertThat(built.any(List.of(), List.of(B))).containsExactly(above);
        assertThat(BuiltFrom.hasLostAnInput(lake.lake, lake.lake.get(above))).isFalse();
    }

    @Test
    void aTableIsStillReadAsAScheduledModelSawIt() {
        lake.build("gold.a", "SELECT 10 AS n");
        lake.build(lake.model("gold.nightly", "FROM gold.a", "schedule: '@every 1h'", "n: int"));
        rename(1, A, B);
        lake.build("gold.a", "SELECT 99 AS n");
        lake.build("gold.b", "SELECT 20 AS n");

        lake.build("gold.both", "SELECT nightly.n, b.n AS m, a.n AS other FROM gold.nightly, gold.b, gold.a");

        assertThat(lake.rows("FROM gold.both")).containsExactly("10|10|99");
    }
}
