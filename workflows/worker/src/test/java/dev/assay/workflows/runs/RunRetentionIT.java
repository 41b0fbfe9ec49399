package dev.assay.workflows.runs;

import static dev.assay.api.runs.Run.Status.BLOCKED;
import static dev.assay.api.runs.Run.Status.FAILED;
import static dev.assay.api.runs.Run.Status.PUBLISHED;
import static dev.assay.api.runs.Run.Status.RUNNING;
import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.api.batches.Verdict;
import dev.assay.api.runs.DeliverRequest;
import dev.assay.api.runs.Outcome;
import dev.assay.api.runs.Run;
import dev.assay.core.Json;
import dev.assay.core.Service;
import dev.assay.kit.TestClock;
import dev.assay.kit.config.ServiceConfig;
import dev.assay.kit.config.TestConfig;
import dev.assay.kit.database.TestDatabase;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class RunRetentionIT {
    @RegisterExtension
    static final TestDatabase DATABASE = new TestDatabase(Service.WORKFLOWS);

    private final TestClock clock = new TestClock();
    private final ServiceConfig config = TestConfig.of(Map.of());
    private final List<String> deletedHistories = new ArrayList<>();
    private final Histories histories = new Histories(() -> null) {
        @Override
        void delete(String runId) {
            deletedHistories.add(runId);
        }
    };
    private final RunStore runs = new RunStore(DATABASE.jdbi(), clock, config, histories);

    @Test
    void oldRunsGoWithTheirHistoriesButNotTheLastOfADatasetOrAnErasure() {
        load("old", "orders", 1, PUBLISHED);
        load("unfinished", "orders", 2, RUNNING);
        load("last of payments", "payments", 1, PUBLISHED);
        run("old delivery", Run.Kind.DELIVER, delivery("a", "orders"), PUBLISHED);
        run("last of refunds", Run.Kind.DELIVER, delivery("b", "orders", "refunds"), PUBLISHED);
        run("erasure", Run.Kind.ERASE, "{}", PUBLISHED);
        clock.advance(Duration.ofDays(367));
        load("recent", "orders", 3, PUBLISHED);
        load("newest", "orders", 4, PUBLISHED);

        assertThat(left())
                .containsExactly("unfinished", "last of payments", "last of refunds", "erasure", "recent", "newest");
        assertThat(deletedHistories).containsExactly("old", "old delivery");
    }

    @Test
    void aBlockedOrFailedRunStaysUntilAnotherHasDoneItsWork() {
        load("still blocked", "orders", 1, BLOCKED);
        load("its failed retry", "orders", 1, FAILED);
        load("mended", "orders", 2, BLOCKED);
        load("its retry", "orders", 2, PUBLISHED);
        run("blocked delivery", Run.Kind.DELIVER, delivery("a", "orders"), BLOCKED);
        run("another delivery", Run.Kind.DELIVER, delivery("b", "orders"), PUBLISHED);
        run("first failure", Run.Kind.MAINTAIN, "{}", FAILED);
        run("last failure", Run.Kind.MAINTAIN, "{}", FAILED);
        load("newest", "orders", 9, PUBLISHED);
        clock.advance(Duration.ofDays(367));

        assertThat(left())
                .containsExactly("still blocked", "its failed retry", "blocked delivery", "last failure", "newest");
    }

    @Test
    void aRunWhoseModelWasBlockedStaysUntilALaterBatchGetsThrough() {
        Verdict accepted = Verdict.inherited("orders", 1, 1, clock.instant(), "1.0.0");
        Outcome stopped = new Outcome(
                BLOCKED,
                Run.Step.GOLD,
                null,
                List.of(accepted),
                List.of(),
                List.of(),
                null,
                List.of(),
                null,
                List.of(),
                null);
        for (long batch = 1; batch <= 2; batch++) {
            load("batch " + batch, "orders", batch, RUNNING);
            runs.recordProgress("batch " + batch, stopped);
        }
        clock.advance(Duration.ofDays(367));
        assertThat(left()).containsExactly("batch 1", "batch 2");

        load("through", "orders", 3, PUBLISHED);
        assertThat(left()).containsExactly("through");
    }

    @Test
    void aRunStaysUntilItHasBeenReported() {
        run("unreported", Run.Kind.MAINTAIN, "{}", PUBLISHED);
        clock.advance(Duration.ofDays(367));

        new RunRetention(DATABASE.jdbi(), clock, config, histories).expire();

        assertThat(runs.find("unreported")).isPresent();
        assertThat(left()).isEmpty();
    }

    private List<String> left() {
        DATABASE.jdbi()
                .useHandle(handle ->
                        handle.execute("UPDATE runs SET counted = true, reported = true, lineage_told = 'end'"));
        new RunRetention(DATABASE.jdbi(), clock, config, histories).expire();
        return DATABASE.column("SELECT run_id FROM runs ORDER BY position");
    }

    private static String delivery(String id, String... datasets) {
        return Json.write(DeliverRequest.first(id, List.of(datasets), null));
    }

    private void load(String runId, String dataset, long batchId, Run.Status status) {
        record(new Journal.Start(runId, Run.Kind.PROMOTE, "{}", dataset, batchId), status);
    }

    private void run(String runId, Run.Kind kind, String request, Run.Status status) {
        record(new Journal.Start(runId, kind, request, null, null), status);
    }

    private void record(Journal.Start start, Run.Status status) {
        runs.recordStart(start);
        runs.recordProgress(
                start.runId(),
                new Outcome(
                        status,
                        Run.Step.SILVER,
                        null,
                        List.of(),
                        List.of(),
                        List.of(),
                        null,
                        List.of(),
                        null,
                        List.of(),
                        null));
    }
}
