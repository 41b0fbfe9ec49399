package dev.assay.cli.runs;

import static dev.assay.cli.shell.Terminal.count;

import dev.assay.api.Problem;
import dev.assay.api.batches.BronzeBatch;
import dev.assay.api.batches.ModelOutcome;
import dev.assay.api.batches.Rebuilt;
import dev.assay.api.batches.Rejection;
import dev.assay.api.batches.RowCounts;
import dev.assay.api.batches.Verdict;
import dev.assay.api.checks.Check;
import dev.assay.api.runs.Pulled;
import dev.assay.api.runs.Run;
import dev.assay.api.serving.ServedCopy;
import dev.assay.cli.shell.TextTable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A run, told for a person: what happened, to how many rows, and what to do next. */
public final class RunText {
    private static final int LISTED_REASONS = 15;

    private RunText() {}

    public static List<String> of(Run run) {
        List<String> lines = new ArrayList<>();
        if (run.pulled() != null) {
            lines.addAll(ofPull(run, run.pulled()));
        } else if (run.verdicts().isEmpty() || run.delivery() != null) {
            boolean removal = run.kind() == Run.Kind.ERASE || run.kind() == Run.Kind.MAINTAIN;
            lines.add(
                    (removal && run.status() == Run.Status.PUBLISHED
                                    ? "done"
                                    : run.status().label().replace('_', ' ')) + "  " + subject(run));
        }
        for (Verdict verdict : run.verdicts()) {
            lines.addAll(ofVerdict(run, verdict));
        }
        if (run.bronze() != null && run.status() != Run.Status.ALREADY_LOADED) {
            lines.addAll(notes(run.bronze()));
            lines.addAll(SubstitutionText.of(run));
        }
        lines.addAll(tables(run));
        lines.addAll(TidyText.of(run));

        if (!run.notified().isEmpty()) {
            lines.add("Notifying " + String.join(", ", run.notified()) + ".");
        }
        if (run.status() == Run.Status.RUNNING) {
            run.waitingFor().ifPresent(outage -> lines.add(waiting(outage)));
            lines.add("Follow it: assay runs " + run.runId() + " --wait");
        }
        lines.add("run " + run.runId()
                + (run.traceUrl() != null
                        ? "   trace " + run.traceUrl()
                        : run.traceId() != null ? "   trace " + run.traceId() : ""));
        return lines;
    }

    static String waiting(Problem outage) {
        return "The run waits, and goes on by itself once this is mended: " + outage.detail();
    }

    /** What a run rebuilt or built. */
    public static List<String> tables(Run run) {
        List<String> lines = new ArrayList<>();
        List<Rebuilt> rebuilt = run.rebuilt();
        for (int i = 0; i < rebuilt.size(); i++) {
            Rebuilt table = rebuilt.get(i);
            // A child is built once without its own batch and again without its parent's. Readers see only the last.
            if (!isBuilt(table)
                    || rebuilt.stream()
                            .skip(i + 1L)
                            .noneMatch(later -> isBuilt(later) && later.table().equals(table.table()))) {
                lines.addAll(ofRebuilt(table));
            }
        }
        run.models().forEach(model -> lines.addAll(ofModel(model)));
        if (run.release() != null
                && run.models().stream()
                                .filter(model -> model.status() == ModelOutcome.Status.BUILT)
                                .count()
                        > 1) {
            lines.add("  Readers see them as one, in " + run.release() + ".");
        }
        // No retry brings a reverted batch back, and its verdict says what does.
        boolean reverted = run.kind() != Run.Kind.REVERT
                && run.verdicts().stream().anyMatch(verdict -> verdict.status() == Verdict.Status.REVERTED);
        if (run.status() == Run.Status.BLOCKED && run.pulled() == null && !reverted && run.kind() != Run.Kind.ERASE) {
            lines.addAll(BlockedText.waysOn(run));
        }
        return lines;
    }

    public static List<String> rejections(List<Rejection> rejections) {
        TextTable table = new TextTable(Set.of(0));
        rejections.stream()
                .limit(LISTED_REASONS)
                .forEach(
                        each -> table.add(count(each.rows()), each.column(), each.reason(), "e.g. " + each.evidence()));
        List<String> lines = new ArrayList<>(table.lines("    "));
        if (rejections.size() > LISTED_REASONS) {
            lines.add("    and " + (rejections.size() - LISTED_REASONS) + " more reasons, which --json shows");
        }
        return lines;
    }

    public static String counts(RowCounts rows) {
        record Part(long rows, String outcome) {}
        String outcomes = Stream.of(
                        new Part(rows.inserted(), "inserted"),
                        new Part(rows.updated(), "updated"),
                        new Part(rows.deleted(), "deleted"),
                        new Part(rows.unchanged(), "unchanged"),
                        new Part(rows.superseded(), "superseded"),
                        new Part(rows.rejected(), "rejected"),
                        new Part(rows.erased(), "erased"),
                        new Part(rows.held(), "held"))
                .filter(part -> part.rows() > 0)
                .map(part -> count(part.rows()) + " " + part.outcome())
                .collect(Collectors.joining(", "));
        return (rows.read() == 0 ? "no rows" : count(rows.read(), "row") + " read: " + outcomes)
                + (rows.removed() == 0 ? "" : "; " + count(rows.removed(), "key") + " removed");
    }

    /** For a list of runs: what this one did with its batch of the dataset that is asked for, or else of its own. */
    static String rows(Run run, @Nullable String asked) {
        String dataset = asked == null ? run.dataset() : asked;
        return run.verdicts().stream()
                .filter(verdict ->
                        verdict.dataset().equals(dataset) && run.runId().equals(verdict.runId()))
                .min(Comparator.comparing(verdict -> !Objects.equals(run.batchId(), verdict.batchId())))
                // A verdict that has ended keeps the counts of its load.
                .map(verdict -> switch (verdict.status()) {
                    case PUBLISHED, BLOCKED -> SubstitutionText.counts(run, verdict);
                    case REVERTED -> "a batch of " + count(verdict.rows().read(), "row") + " taken out";
                    case VOID -> "a batch of " + count(verdict.rows().read(), "row") + " given up";
                    case INHERITED, EXPIRED -> "";
                })
                .orElse("");
    }

    public static String staleKeys(long keys) {
        return count(keys, "key")
                + (keys == 1 ? " keeps an older row, since its" : " keep older rows, since their")
                + " newest version is in quarantine";
    }

    public static List<String> notes(BronzeBatch batch) {
        return batch.files().stream()
                .filter(file -> !file.notes().isEmpty())
                .map(file -> "  " + file.name() + ": " + String.join("; ", file.notes()))
                .toList();
    }

    /** What the batch's columns were found to be like. */
    public static List<String> columns(Verdict verdict) {
        List<String> lines = new ArrayList<>();
        if (!verdict.conventions().isEmpty()) {
            lines.add("  detected: " + String.join("; ", verdict.conventions()));
        }
        if (!verdict.newColumns().isEmpty()) {
            lines.add("  not in the contract, so only in bronze: " + String.join(", ", verdict.newColumns()));
        }
        if (!verdict.missingColumns().isEmpty()) {
            lines.add("  in the contract but not in the batch: " + String.join(", ", verdict.missingColumns()));
        }
        return lines;
    }

    private static List<String> ofPull(Run run, Pulled pulled) {
        String status = run.status() == Run.Status.ALREADY_LOADED
                ? "nothing new"
                : run.status().label();
        String runs = pulled.runs().isEmpty()
                ? ""
                : ", by the run" + (pulled.runs().size() == 1 ? " " : "s ") + String.join(", ", pulled.runs());
        return Stream.concat(
                        Stream.of(status + "  source " + pulled.source() + runs),
                        pulled.notes().stream().map(note -> "  " + note))
                .toList();
    }

    private static List<String> ofVerdict(Run run, Verdict verdict) {
        String dataset = verdict.dataset()
                + (run.verdicts().stream()
                                .anyMatch(other ->
                                        other.dataset().equals(verdict.dataset()) && other.major() != verdict.major())
                        ? "@" + verdict.major()
                        : "");
        String batch = dataset + ", batch " + verdict.batchId();
        boolean repeat = !run.runId().equals(verdict.runId());
        if (verdict.status() == Verdict.Status.INHERITED) {
            return List.of("included  " + batch + ": " + verdict.table() + " was built with it.");
        }
        if (verdict.status() == Verdict.Status.REVERTED || verdict.status() == Verdict.Status.VOID) {
            return List.of((verdict.status() == Verdict.Status.VOID
                            ? "given up  " + batch + ": it was blocked, and no retry judges it again. It"
                            : "reverted  " + batch + ": it")
                    + " is in bronze, and not in " + verdict.table() + "."
                    + (run.kind() == Run.Kind.REVERT
                            ? ""
                            : " `assay " + verb(run) + " --again` loads it as a new batch."));
        }
        if (verdict.status() == Verdict.Status.EXPIRED) {
            return List.of("expired  " + batch
                    + ": its rows have outlived the contract's retention. --again loads it as a new batch.");
        }
        if (repeat && !verdict.blocked()) {
            return List.of(
                    run.kind() == Run.Kind.RETRY
                            ? "retried  " + batch + ": " + verdict.table() + " has it already."
                            : "already loaded  " + batch
                                    + (isOfChanges(run)
                                            ? ", by an earlier run."
                                            : ": nothing changed. --again loads it regardless."));
        }
        if (verdict.heldBack()) {
            return List.of("blocked  " + batch + ": " + verdict.blockedBecause() + ".");
        }
        List<String> lines = new ArrayList<>();
        if (verdict.blocked()) {
            lines.add("blocked  " + batch + ": " + verdict.blockedBecause());
        } else if (verdict.rows().held() > 0) {
            lines.add("accepted  " + batch + ": its rows are held until the batch that they correct is published");
        } else {
            lines.add("published  " + batch);
        }
        lines.add("  " + verdict.table() + ": " + SubstitutionText.counts(run, verdict));
        lines.addAll(rejections(verdict.rejections()));
        if (verdict.staleKeys() > 0) {
            lines.add("  " + staleKeys(verdict.staleKeys()));
        }
        lines.addAll(columns(verdict));
        if (verdict.blocked()) {
            lines.addAll(checks(verdict.furtherStops()));
            lines.add("Bronze keeps the batch" + (repeat ? ", which was blocked before" : "") + ". " + verdict.table()
                    + " and the models that read it are unchanged.");
            if (verdict.rows().rejected() > 0) {
                lines.add("See the rows: assay rejects " + dataset);
            }
            if (run.verdicts().stream()
                    .anyMatch(other -> other.dataset().equals(verdict.dataset())
                            && other.batchId() == verdict.batchId()
                            && (!other.blocked() || other.heldBack()))) {
                lines.add("If it is not meant for this major, " + verb(run) + " it as " + verdict.dataset() + "@MAJOR");
            }
        } else {
            lines.addAll(checks(verdict.checks()));
        }
        return lines;
    }

    private static List<String> ofModel(ModelOutcome model) {
        List<String> lines = new ArrayList<>();
        if (model.status() != ModelOutcome.Status.CURRENT) {
            String what = model.status() == ModelOutcome.Status.BLOCKED
                    ? model.tidied() == null ? "and readers see it as it was" : "and readers see its last good version"
                    : model.rows() != null ? count(model.rows(), "row") : model.reason();
            lines.add("  " + model.table() + ": " + model.status().label() + ", " + what
                    + RecomputedText.of(model.recomputed()));
        }
        lines.addAll(checks(model.checks()));
        model.copies().stream()
                .filter(copy -> copy.state() != ServedCopy.State.CURRENT)
                .forEach(copy -> lines.add("    " + copy.trouble()));
        return lines;
    }

    private static boolean isBuilt(Rebuilt table) {
        return table.cause() != Rebuilt.Cause.REPLAY && !table.blocked();
    }

    private static List<String> ofRebuilt(Rebuilt table) {
        String what = table.cause() == Rebuilt.Cause.REPLAY
                ? count(table.admitted(), "row") + " admitted from quarantine, " + count(table.rejected())
                        + " still rejected"
                : "built from bronze under " + table.contractVersion() + ", " + count(table.rows(), "row") + ", "
                        + count(table.rejected()) + " in quarantine";
        List<String> lines = new ArrayList<>();
        lines.add("  " + table.table() + ": "
                + (table.blocked()
                        ? "its " + table.cause().wording() + " is blocked, and readers see it as it was"
                        : what));
        lines.addAll(rejections(table.rejections()));
        lines.addAll(checks(table.checks()));
        return lines;
    }

    /** Those that did not pass. */
    public static List<String> checks(List<Check> checks) {
        return checks.stream()
                .filter(check -> check.status() != Check.Status.PASSED)
                .map(check -> "    "
                        + (check.acceptedBecause() != null
                                ? "accepted  " + check.summary() + "; " + check.acceptedBecause()
                                : (check.blocks() ? "failed" : check.severity().label()) + "  " + check.summary()))
                .toList();
    }

    static boolean isOfChanges(Run run) {
        return run.delivery() != null && run.delivery().changes();
    }

    private static String verb(Run run) {
        return run.delivery() == null ? "load" : "deliver";
    }

    static String subject(Run run) {
        if (run.delivery() != null) {
            return "delivery " + run.delivery().id() + " of " + String.join(", ", run.datasets());
        }
        if (run.dataset() == null) {
            return run.kind().label();
        }
        return (run.kind() == Run.Kind.PROMOTE ? "" : run.kind().label() + " of ")
                + run.dataset()
                + (run.batchId() == null ? "" : ", batch " + run.batchId());
    }
}
