package dev.assay.tables;

import static dev.assay.storage.LocalFileIO.pathOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.assay.api.query.Release;
import dev.assay.core.AssayException;
import dev.assay.core.Cancellation;
import dev.assay.core.ErrorCode;
import dev.assay.core.TableName;
import dev.assay.engine.Select;
import dev.assay.silver.TestLake;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PendingReleaseTest {
    private static final TableName A = TableName.parse("gold.a");
    private static final TableName B = TableName.parse("gold.b");
    private static final String BOTH = "SELECT a.n, b.n FROM gold.a a, gold.b b";

    private TestLake test;
    private Lake lake;

    @BeforeEach
    void publishTheFirstVersions(@TempDir Path folder) {
        test = new TestLake(folder);
        lake = test.lake;
        set(lake, A, 1);
        set(lake, B, 1);
    }

    @Test
    void readersSeeNothingUntilAllIsThereAndTimeTravelNeverShowsHalf() {
        try (PendingRelease pending = stageBoth()) {
            set(pending.lake(), B, 3);
            assertThat(pending.lake().get(B).number()).contains(3L);
            assertThat(test.rows(BOTH)).containsExactly("1|1");

            Release release = pending.publish("run").orElseThrow();

            assertThat(release.tables()).containsExactly(A, B);
            assertThat(lake.releases(Long.MAX_VALUE, 5)).containsExactly(release);
            assertThat(List.of(A, B).stream()
                            .map(table -> new TableHistory(lake.get(table)))
                            .flatMap(history -> List.of(
                                    history.asOf(release.publishedAt().minusMillis(1)),
                                    history.asOf(release.publishedAt()))
                                    .stream())
                            .map(version -> version.number().orElseThrow()))
                    .containsExactly(1L, 2L, 1L, 3L);
            assertThat(test.iceberg(A).history().get(1).timestampMillis())
                    .isEqualTo(release.publishedAt().toEpochMilli());
        }
        assertThat(test.rows(BOTH)).containsExactly("2|3");
    }

    @Test
    void anotherCommitToOneTableStopsThemAllAndTheirFilesGo() {
        Path staged;
        try (PendingRelease pending = stageBoth()) {
            staged = fileOf(pending.lake(), A);
            set(lake, B, 7);
            assertThatThrownBy(() -> pending.publish("run"))
                    .isInstanceOfSatisfying(
                            AssayException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.COMMIT_CONFLICT));
        }
        assertThat(test.rows(BOTH)).containsExactly("1|7");
        assertThat(staged).doesNotExist();
    }

    @Test
    void aReleaseThatConflictsWithItsOwnSuccessKeepsItsFiles() {
        test.catalog.atNextRelease(commit -> {
            commit.run();
            throw new CommitFailedException("sent twice");
        });
        try (PendingRelease pending = stageBoth()) {
            assertThatThrownBy(() -> pending.publish("run")).isInstanceOf(AssayException.class);
        }
        assertThat(test.rows(BOTH)).containsExactly("2|2");
    }

    @Test
    void aDiscardedTableStaysBehind() {
        try (PendingRelease pending = stageBoth()) {
            Path staged = fileOf(pending.lake(), A);
            pending.discard(A);
            assertThat(staged).doesNotExist();
            assertThat(pending.publish("run").orElseThrow().tables()).containsExactly(B);
        }
        assertThat(test.rows(BOTH)).containsExactly("1|2");
    }

    @Test
    void readersKeepTheirFilesUntilThePublicationThatTakesThem() {
        List<Path> old = List.of(fileOf(lake, A), fileOf(lake, B));
        for (boolean publishes : List.of(false, true)) {
            try (PendingRelease pending = lake.beginRelease(List.of(A, B))) {
                try (TableTransaction transaction = pending.lake().begin(A)) {
                    stage(transaction, 2);
                    ExpireSnapshots past = ExpireSnapshots.everything(transaction);
                    transaction.publish(Map.of());
                    assertThat(past.finish().versions()).isOne();
                }
                pending.lake().purge(B);
                assertThat(test.rows(BOTH)).containsExactly("1|1");
                if (publishes) {
                    pending.publish("run");
                }
            }
        }
        assertThat(old).allSatisfy(file -> assertThat(file).doesNotExist());
        assertThat(lake.find(B)).isEmpty();
        assertThat(test.rows("FROM gold.a")).containsExactly("2");
    }

    @Test
    void aPinnedTableDoesNotMoveAndNothingStagedIsNoRelease() {
        try (PendingRelease pending = lake.beginRelease(List.of(A))) {
            set(lake, A, 5);
            assertThat(pending.lake().get(A).number()).contains(1L);
            assertThat(pending.publish("run")).isEmpty();
        }
    }

    private PendingRelease stageBoth() {
        PendingRelease pending = lake.beginRelease(List.of(A, B));
        set(pending.lake(), A, 2);
        set(pending.lake(), B, 2);
        return pending;
    }

    private static Path fileOf(Lake in, TableName table) {
        return pathOf(in.get(table).files().data().get(0));
    }

    private void set(Lake in, TableName table, int value) {
        try (TableTransaction transaction = in.begin(table)) {
            stage(transaction, value);
            transaction.publish(Map.of());
        }
    }

    private void stage(TableTransaction transaction, int value) {
        test.engine.stageModel(Select.of("SELECT " + value + " AS n", Map.of()), transaction, new Cancellation());
        transaction.replaceAllRows();
    }
}
