package dev.assay.workflows.runs;

import static io.quarkus.scheduler.Scheduled.ConcurrentExecution.SKIP;

import dev.assay.api.batches.Rebuilt;
import dev.assay.api.batches.Verdict;
import dev.assay.api.runs.Outcome;
import dev.assay.api.runs.Run;
import dev.assay.kit.config.ServiceConfig;
import io.quarkus.scheduler.Scheduled;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import org.jdbi.v3.core.Jdbi;

/** Deletes the records of runs that ended long ago, but for those that someone may still need. */
@Singleton
public class RunRetention {
    private static final int PAGE = 500;
    private static final int LATER_RUNS_READ = 100;

    private static final String OF_ITS_DATASETS =
            "later.dataset = run.dataset OR later.request -> 'datasets' = run.request -> 'datasets'";
    private static final String OF_THE_SAME_WORK = """
            CASE WHEN run.batch_id IS NOT NULL AND run.kind <> 'REVERT'
                     THEN (later.dataset, later.batch_id) = (run.dataset, run.batch_id)
                 WHEN run.kind = 'DELIVER' THEN later.request -> 'delivery' = run.request -> 'delivery'
                 ELSE later.kind = run.kind AND later.request - 'accept' = run.request - 'accept' END
            """;

    private final Jdbi jdbi;
    private final Clock clock;
    private final ServiceConfig config;
    private final Histories histories;

    private record Old(long position, String runId, Run.Kind kind, Outcome outcome) {}

    RunRetention(Jdbi jdbi, Clock clock, ServiceConfig config, Histories histories) {
        this.jdbi = jdbi;
        this.clock = clock;
        this.config = config;
        this.histories = histories;
    }

    /** Oldest first, so that a run is judged while those that followed it are still there. */
    @Scheduled(identity = "Deleting old runs", every = "1h", delayed = "1m", concurrentExecution = SKIP)
    void expire() {
        Instant limit = config.keep().runs().before(clock.instant());
        for (List<Old> page = endedBefore(limit, 0);
                !page.isEmpty();
                page = endedBefore(limit, page.get(page.size() - 1).position())) {
            page.stream().filter(this::isSettled).forEach(this::delete);
        }
    }

    /** Not one that has yet to be reported, the last of a dataset, or an erasure, of which the run is the proof. */
    private List<Old> endedBefore(Instant limit, long after) {
        return jdbi.withHandle(handle -> handle.select("""
                        SELECT position, run_id, kind, outcome FROM runs run
                        WHERE position > ? AND ended_at < ? AND counted AND reported AND lineage_told = 'end'
                          AND kind <> 'ERASE'
                          AND NOT EXISTS (
                              SELECT FROM (SELECT run.dataset WHERE run.dataset IS NOT NULL
                                           UNION SELECT jsonb_array_elements_text(run.request -> 'datasets')
                                                 WHERE run.kind = 'DELIVER') AS own (dataset)
                              WHERE NOT EXISTS (
                                  SELECT FROM runs later
                                  WHERE later.position > run.position AND later.ended_at IS NOT NULL
                                    AND (later.kind = 'PULL') = (run.kind = 'PULL')
                                    AND (later.dataset = own.dataset OR (later.kind = 'DELIVER'
                                         AND later.request -> 'datasets' @> to_jsonb(own.dataset)))))
                        ORDER BY position LIMIT ?
                        """, after, limit, PAGE)
                .map((row, context) -> new Old(
                        row.getLong(1),
                        row.getString(2),
                        Run.Kind.valueOf(row.getString(3)),
                        RunFormats.OUTCOME.read(row.getString(4))))
                .list());
    }

    /** A blocked or failed run is what `assay retry` takes, and says why a table lacks something, until another has done its work. */
    private boolean isSettled(Old run) {
        Outcome outcome = run.outcome();
        if (outcome.status() != Run.Status.BLOCKED && outcome.status() != Run.Status.FAILED) {
            return true;
        }
        List<Run.Status> repeats = later(run, OF_THE_SAME_WORK);
        if (repeats.contains(Run.Status.PUBLISHED)) {
            return true;
        }
        // A later try stands for a failure. A source's blocked batches have runs of their own.
        if (!repeats.isEmpty() && (outcome.status() == Run.Status.FAILED || run.kind() == Run.Kind.PULL)) {
            return true;
        }
        boolean onlyModelsStopped = outcome.step() == Run.Step.GOLD
                && !outcome.verdicts().isEmpty()
                && outcome.verdicts().stream().allMatch(Verdict::accepted)
                && outcome.rebuilt().stream().noneMatch(Rebuilt::blocked);
        return onlyModelsStopped && later(run, OF_ITS_DATASETS).contains(Run.Status.PUBLISHED);
    }

    private List<Run.Status> later(Old run, String condition) {
        return jdbi.withHandle(handle -> handle.select("""
                        SELECT later.outcome FROM runs run, runs later
                        WHERE run.position = ? AND later.position > run.position AND later.ended_at IS NOT NULL AND (%s)
                        ORDER BY later.position DESC LIMIT ?
                        """.formatted(condition), run.position(), LATER_RUNS_READ)
                .map((row, context) -> RunFormats.OUTCOME.read(row.getString(1)).status())
                .list());
    }

    /** The history goes first, since an erasure finds it only through the record. */
    private void delete(Old run) {
        histories.delete(run.runId());
        jdbi.useHandle(handle -> handle.execute("DELETE FROM runs WHERE position = ?", run.position()));
    }
}
