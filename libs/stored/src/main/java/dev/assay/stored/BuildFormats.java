package dev.assay.stored;

import static dev.assay.stored.Codec.BOOLEAN;
import static dev.assay.stored.Codec.INSTANT;
import static dev.assay.stored.Codec.INT;
import static dev.assay.stored.Codec.LONG;
import static dev.assay.stored.Codec.TABLE;
import static dev.assay.stored.Codec.TEXT;
import static dev.assay.stored.Codec.label;
import static dev.assay.stored.Codec.object;

import dev.assay.api.Problem;
import dev.assay.api.batches.ModelOutcome;
import dev.assay.api.batches.Recomputed;
import dev.assay.api.maintenance.Compacted;
import dev.assay.api.maintenance.Tidied;
import dev.assay.api.privacy.PersonalColumn;
import dev.assay.api.query.PublishedVersion;
import dev.assay.api.serving.ServedCopy;
import java.util.List;

/** How a model's builds are stored, with the failures and removals that a build or a run reports. */
public final class BuildFormats {
    public static final StoredFormat<Problem> PROBLEM = new StoredFormat<>(
            "problem",
            1,
            object(in -> new Problem(
                    in.get("type", Problem::type, TEXT),
                    in.get("title", Problem::title, TEXT),
                    in.get("status", Problem::status, INT),
                    in.get("detail", Problem::detail, TEXT),
                    in.get("code", Problem::code, TEXT))));

    private static final Codec<Compacted> COMPACTED = object(in -> new Compacted(
            in.get("files", Compacted::files, LONG),
            in.get("into", Compacted::into, LONG),
            in.get("manifests", Compacted::manifests, LONG)));

    public static final Codec<Tidied> TIDIED = object(in -> new Tidied(
            in.get("table", Tidied::table, TABLE),
            in.get("rows", Tidied::rows, LONG),
            in.get("originals", Tidied::originals, LONG),
            in.get("versions", Tidied::versions, LONG),
            in.get("branches", Tidied::branches, LONG),
            in.get("files", Tidied::files, LONG),
            in.get("bytes", Tidied::bytes, LONG),
            in.get("compacted", Tidied::compacted, COMPACTED),
            in.optional("failure", Tidied::failure, PROBLEM.codec()),
            in.optional("remains", Tidied::remains, VerdictFormats.CHECK)));

    private static final Codec<ServedCopy> COPY = object(in -> new ServedCopy(
            in.get("name", ServedCopy::name, TABLE),
            in.get("state", ServedCopy::state, label(ServedCopy.State.class)),
            in.optional("source", ServedCopy::source, TABLE),
            in.optional("version", ServedCopy::version, LONG),
            in.optional("copied_at", ServedCopy::copiedAt, INSTANT),
            in.optional("problem", ServedCopy::problem, TEXT)));

    private static final Codec<Recomputed> RECOMPUTED = object(in -> new Recomputed(
            in.get("whole", Recomputed::whole, BOOLEAN),
            in.get("count", Recomputed::count, INT),
            in.get("partitions", Recomputed::partitions, TEXT.list()),
            in.optional("because", Recomputed::because, TEXT),
            in.optional("added", Recomputed::added, LONG),
            in.optional("removed", Recomputed::removed, LONG)));

    public static final StoredFormat<ModelOutcome> BUILD = new StoredFormat<>(
            "build",
            1,
            object(in -> new ModelOutcome(
                    in.get("table", ModelOutcome::table, TABLE),
                    in.get("status", ModelOutcome::status, label(ModelOutcome.Status.class)),
                    in.optional("rows", ModelOutcome::rows, LONG),
                    in.optional("reason", ModelOutcome::reason, TEXT),
                    in.optional("version", ModelOutcome::version, LONG),
                    in.get("checks", ModelOutcome::checks, VerdictFormats.CHECK.list()),
                    in.get("copies", ModelOutcome::copies, COPY.list()),
                    in.optional("recomputed", ModelOutcome::recomputed, RECOMPUTED),
                    in.optional("tidied", ModelOutcome::tidied, TIDIED))));

    public static final StoredFormat<List<String>> RULES_KEPT = new StoredFormat<>("rules-kept", 1, TEXT.list());

    public static final StoredFormat<PublishedVersion.Restored> ROLLBACK = new StoredFormat<>(
            "rollback",
            1,
            object(in -> new PublishedVersion.Restored(
                    in.get("to", PublishedVersion.Restored::to, LONG),
                    in.get("run_id", PublishedVersion.Restored::runId, TEXT),
                    in.optional("reason", PublishedVersion.Restored::reason, TEXT))));

    public static final StoredFormat<List<PersonalColumn>> PERSONAL_COLUMNS = new StoredFormat<>(
            "personal-columns",
            1,
            Codec.<PersonalColumn>object(in -> new PersonalColumn(
                            in.get("name", PersonalColumn::name, TEXT),
                            in.get("use", PersonalColumn::use, label(PersonalColumn.Use.class)),
                            in.optional("kind", PersonalColumn::kind, TEXT)))
                    .list());

    private BuildFormats() {}
}
