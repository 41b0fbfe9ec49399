package dev.assay.silver;

import dev.assay.api.batches.BronzeBatch;
import dev.assay.api.batches.Verdict;
import dev.assay.engine.Arrival;
import dev.assay.engine.CheckedRows;
import dev.assay.engine.CheckedRows.Merged;
import java.util.List;
import java.util.stream.Stream;

/** A place holds one accepted batch. The commit that accepts a batch takes out those that had its place before it. */
final class Succession {
    private final Attempt attempt;
    private final BronzeBatch batch;
    private final Restaging restaging;
    private final List<Verdict> rivals;
    private final List<Verdict> leaving;

    Succession(Attempt attempt, BronzeBatch batch) {
        this.attempt = attempt;
        this.batch = batch;
        this.restaging = new Restaging(attempt);
        this.rivals = verdictsOn(attempt.accepted.places().rivalsOf(batch.batchId()));
        List<Long> resends =
                batch.substitution() == null ? List.of() : batch.substitution().resends();
        this.leaving = Stream.concat(
                        rivals.stream().filter(rival -> rival.batchId() < batch.batchId()),
                        verdictsOn(resends).stream().filter(Verdict::blocked))
                .filter(verdict -> verdict.accepted() || verdict.blocked())
                .distinct()
                .map(verdict -> verdict.withdrawnBy(attempt.order.runId()))
                .toList();
    }

    /** Whether its own replacement was accepted first. */
    boolean isOvertaken() {
        return rivals.stream()
                .anyMatch(rival -> rival.batchId() > batch.batchId()
                        && (rival.accepted() || rival.status() == Verdict.Status.REVERTED));
    }

    /** Stages what the batch's rows change in their own keys. */
    Merged stage(CheckedRows rows) {
        if (takesRowsOut()) {
            return rows.stageAdmission(attempt.transactions, after());
        }
        Merged merged = rows.stageBatch(
                attempt.transactions, new Arrival(batch.batchId(), batch.ingestedAt()), attempt.accepted);
        attempt.audit().merge(attempt.silver, merged);
        return merged;
    }

    /** Stages the rest, once the batch has been judged by itself: the table without those that leave. */
    Merged complete(Merged merged) {
        if (!takesRowsOut()) {
            return merged;
        }
        return restaging.stage(
                after(),
                merged,
                Stream.concat(Stream.of(batch.batchId()), leaving.stream().map(Verdict::batchId))
                        .toList());
    }

    /** Stages the quarantine for this end, and returns all the verdicts that it means. */
    List<Verdict> conclude(Verdict verdict) {
        if (verdict.blocked()) {
            if (restaging.isStaged()) {
                stageOwnRejectsAlone();
            }
            return List.of(verdict);
        }
        restaging.confirm();
        if (!restaging.isStaged()) {
            leaving.forEach(other -> attempt.clearRejects(other.batchId()));
        }
        return Stream.concat(Stream.of(verdict), leaving.stream()).toList();
    }

    private void stageOwnRejectsAlone() {
        attempt.quarantine.discardRows();
        attempt.clearRejects(batch.batchId());
        try (CheckedRows rows = attempt.check(attempt.accepted.rowsWithIds(List.of(batch.batchId())), false)) {
            rows.stageRejected(attempt.quarantine);
        }
    }

    private boolean takesRowsOut() {
        return leaving.stream().anyMatch(verdict -> verdict.status() == Verdict.Status.REVERTED);
    }

    private AcceptedBatches after() {
        return attempt.accepted.after(leaving).with(batch);
    }

    private List<Verdict> verdictsOn(List<Long> batchIds) {
        return batchIds.stream().flatMap(id -> attempt.recorded(id).stream()).toList();
    }
}
