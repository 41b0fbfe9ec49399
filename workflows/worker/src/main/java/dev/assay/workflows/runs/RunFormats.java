package dev.assay.workflows.runs;

import static dev.assay.stored.Codec.LONG;
import static dev.assay.stored.Codec.TABLE;
import static dev.assay.stored.Codec.TEXT;
import static dev.assay.stored.Codec.label;
import static dev.assay.stored.Codec.object;

import dev.assay.api.batches.Rebuilt;
import dev.assay.api.runs.Outcome;
import dev.assay.api.runs.Pulled;
import dev.assay.api.runs.Run;
import dev.assay.stored.BatchFormats;
import dev.assay.stored.BuildFormats;
import dev.assay.stored.Codec;
import dev.assay.stored.StoredFormat;
import dev.assay.stored.VerdictFormats;

/** How the record of a run is stored. */
final class RunFormats {
    private static final Codec<Rebuilt> REBUILT = object(in -> new Rebuilt(
            in.get("table", Rebuilt::table, TABLE),
            in.get("cause", Rebuilt::cause, label(Rebuilt.Cause.class)),
            in.get("contract_version", Rebuilt::contractVersion, TEXT),
            in.get("rows", Rebuilt::rows, LONG),
            in.get("admitted", Rebuilt::admitted, LONG),
            in.get("rejected", Rebuilt::rejected, LONG),
            in.get("rejections", Rebuilt::rejections, VerdictFormats.REJECTION.list()),
            in.get("checks", Rebuilt::checks, VerdictFormats.CHECK.list())));

    private static final Codec<Pulled> PULLED = object(in -> new Pulled(
            in.get("source", Pulled::source, TEXT),
            in.get("runs", Pulled::runs, TEXT.list()),
            in.get("notes", Pulled::notes, TEXT.list())));

    static final StoredFormat<Outcome> OUTCOME = new StoredFormat<>(
            "run-outcome",
            1,
            object(in -> new Outcome(
                    in.get("status", Outcome::status, label(Run.Status.class)),
                    in.get("step", Outcome::step, label(Run.Step.class)),
                    in.optional("bronze", Outcome::bronze, BatchFormats.BRONZE_BATCH.codec()),
                    in.get(
                            "verdicts",
                            Outcome::verdicts,
                            VerdictFormats.VERDICT.codec().list()),
                    in.get("rebuilt", Outcome::rebuilt, REBUILT.list()),
                    in.get("models", Outcome::models, BuildFormats.BUILD.codec().list()),
                    in.optional("release", Outcome::release, TEXT),
                    in.get("notified", Outcome::notified, TEXT.list()),
                    in.optional("pulled", Outcome::pulled, PULLED),
                    in.get("tidied", Outcome::tidied, BuildFormats.TIDIED.list()),
                    in.optional("error", Outcome::error, BuildFormats.PROBLEM.codec()))));

    private RunFormats() {}
}
