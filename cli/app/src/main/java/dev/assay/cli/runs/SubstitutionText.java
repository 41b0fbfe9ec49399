package dev.assay.cli.runs;

import static dev.assay.cli.shell.Terminal.count;

import dev.assay.api.batches.BronzeBatch;
import dev.assay.api.batches.Substitution;
import dev.assay.api.batches.Verdict;
import dev.assay.api.runs.Run;
import java.util.List;

/** What a run says of a batch that takes another's place. */
final class SubstitutionText {
    private SubstitutionText() {}

    static List<String> of(Run run) {
        BronzeBatch batch = run.bronze();
        Substitution what = batch == null ? null : batch.substitution();
        if (batch == null || what == null) {
            return List.of();
        }
        String action = switch (what.kind()) {
            case REREAD -> "is batch %s read again, and has its place in the order";
            case REPLACEMENT ->
                run.verdicts().stream().anyMatch(Verdict::blocked)
                        ? "is to replace batch %s, which stays where this one is blocked"
                        : "replaces batch %s";
            case CORRECTIONS -> "corrects rejects of batch %s";
            case DISMISSALS -> "dismisses rejects of batch %s";
        };
        return List.of("  batch " + batch.batchId() + " " + action.formatted(what.of())
                + (what.by() == null ? "" : ", by " + what.by())
                + (what.reason() == null ? "" : ": " + what.reason()));
    }

    static String counts(Run run, Verdict verdict) {
        BronzeBatch batch = run.bronze();
        boolean dismissals = batch != null
                && batch.dataset().equals(verdict.dataset())
                && batch.batchId() == verdict.batchId()
                && batch.substitution() != null
                && batch.substitution().kind() == Substitution.Kind.DISMISSALS;
        return dismissals && !verdict.blocked()
                ? count(verdict.rows().read(), "row") + " dismissed"
                : RunText.counts(verdict.rows());
    }
}
