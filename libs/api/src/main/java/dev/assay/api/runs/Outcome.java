package dev.assay.api.runs;

import dev.assay.api.Problem;
import dev.assay.api.batches.BronzeBatch;
import dev.assay.api.batches.ModelOutcome;
import dev.assay.api.batches.Rebuilt;
import dev.assay.api.batches.Verdict;
import dev.assay.api.maintenance.Tidied;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a run has done so far; at its end, the workflow's result. It has the same keys for every kind of run.
 *
 * @param step what it is doing, or the last thing that it tried
 * @param release the last that it has published
 * @param verdicts one for each major that the batch is for
 */
public record Outcome(
        Run.Status status,
        Run.Step step,
        @Nullable BronzeBatch bronze,
        List<Verdict> verdicts,
        List<Rebuilt> rebuilt,
        List<ModelOutcome> models,
        @Nullable String release,
        List<String> notified,
        @Nullable Pulled pulled,
        List<Tidied> tidied,
        @Nullable Problem error) {

    private static final int LISTED = 100;

    public static final Outcome NOT_BEGUN = new Outcome(
            Run.Status.RUNNING,
            Run.Step.BRONZE,
            null,
            List.of(),
            List.of(),
            List.of(),
            null,
            List.of(),
            null,
            List.of(),
            null);

    public Outcome failed(Problem cause) {
        return new Outcome(
                Run.Status.FAILED, step, bronze, verdicts, rebuilt, models, release, notified, pulled, tidied, cause);
    }

    /** As a workflow's result, whose size Temporal limits: of many tables, the first few and those in trouble. */
    public Outcome abridged() {
        return new Outcome(
                status,
                step,
                bronze,
                verdicts,
                few(rebuilt, Rebuilt::blocked),
                few(models, model -> model.status().stopsDownstream()),
                release,
                notified,
                pulled,
                few(tidied, table -> false),
                error);
    }

    private static <T> List<T> few(List<T> all, Predicate<T> inTrouble) {
        return all.size() <= LISTED
                ? all
                : Stream.concat(all.stream().filter(inTrouble), all.stream().filter(inTrouble.negate()))
                        .limit(LISTED)
                        .toList();
    }
}
