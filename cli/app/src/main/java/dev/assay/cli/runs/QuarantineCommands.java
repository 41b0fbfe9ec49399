package dev.assay.cli.runs;

import static dev.assay.cli.shell.Terminal.count;

import dev.assay.api.batches.DismissRequest;
import dev.assay.api.batches.FixRequest;
import dev.assay.api.runs.Run;
import dev.assay.api.runs.Settling;
import dev.assay.cli.shell.DatasetArgument;
import dev.assay.cli.shell.Subcommand;
import dev.assay.core.Fault;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "quarantine",
        description = "Settle rejected rows for good: correct them, or dismiss them.",
        subcommands = {QuarantineCommands.Fix.class, QuarantineCommands.Dismiss.class})
public final class QuarantineCommands {

    abstract static class Settle extends Subcommand {
        @Parameters(index = "0", paramLabel = "DATASET", description = "It holds for every major.")
        String dataset;

        @Option(names = "--no-wait", description = "Return once the runs have started.")
        boolean noWait;

        abstract Settling start(String name);

        abstract List<String> remarks(Settling settling);

        abstract boolean fallsShort(Settling settling);

        @Override
        public Integer call() {
            Settling started = start(DatasetArgument.parse(dataset).dataset());
            Settling settling = noWait ? started : started.by(new RunWatch(shell(), api()).awaitAll(started.runs()));
            terminal()
                    .result(
                            settling,
                            () -> Stream.concat(
                                            settling.runs().stream().flatMap(run -> RunText.of(run).stream()),
                                            remarks(settling).stream())
                                    .toList());
            int status = fallsShort(settling) ? Fault.DATA.exitStatus() : DONE;
            for (Run run : settling.runs()) {
                status = Math.max(status, RunsCommand.finish(terminal(), run));
            }
            return status;
        }
    }

    @Command(name = "fix", description = "Send back edited rejects, as `assay rejects --format csv` exported them.")
    static final class Fix extends Settle {
        @Parameters(index = "1", paramLabel = "FILE", description = "CSV, .xlsx or JSON; - is standard input.")
        Path file;

        @Option(names = "--reason", paramLabel = "TEXT", description = "Why; it goes on record.")
        @Nullable
        String reason;

        @Option(
                names = "--exact",
                description = "Take every cell as it is, even where a spreadsheet may have changed it.")
        boolean exact;

        @Override
        Settling start(String name) {
            String upload = new Loader(shell()).upload(name, file).uploadId();
            return api().ingest().fix(name, new FixRequest(upload, reason, exact));
        }

        @Override
        List<String> remarks(Settling settling) {
            return Stream.of(
                            remark(settling.unedited(), "row", "not edited, and left alone."),
                            remark(settling.repeated(), "row", "sent in this form before, and left alone."),
                            remark(settling.erased(), "row", "of someone who has been erased, and left alone."),
                            remark(
                                    settling.restoredCells(),
                                    "cell",
                                    "changed only as a spreadsheet changes cells, so the stored text stays. --exact takes such changes too."),
                            remark(
                                    stillRejected(settling),
                                    "correction",
                                    "rejected in turn. Edit and send again; `assay rejects " + dataset
                                            + "` has the reasons."),
                            Stream.of("Nothing changed.").filter(any -> settling.rows() == 0))
                    .flatMap(lines -> lines)
                    .toList();
        }

        @Override
        boolean fallsShort(Settling settling) {
            return stillRejected(settling) > 0
                    || (settling.rows() == 0 && settling.repeated() == 0 && settling.unedited() > 0);
        }

        /** Without those that only wait for a parent. */
        private static long stillRejected(Settling settling) {
            return settling.runs().stream()
                    .mapToLong(run -> run.verdicts().stream()
                            .filter(verdict -> Objects.equals(run.batchId(), verdict.batchId()))
                            .mapToLong(verdict -> verdict.rows().rejected() - verdict.orphans())
                            .max()
                            .orElse(0))
                    .sum();
        }
    }

    @Command(name = "dismiss", description = "Give rejects up: they leave the quarantine, and no contract admits them.")
    static final class Dismiss extends Settle {
        @Option(names = "--batch", paramLabel = "ID", required = true, description = "The rows' _batch_id.")
        long batchId;

        @Option(
                names = "--row",
                paramLabel = "N",
                description = "A row's _row; may be repeated. Without it, all the batch's rejects.")
        List<Long> rows = new ArrayList<>();

        @Option(names = "--reason", paramLabel = "TEXT", required = true, description = "Why; it goes on record.")
        String reason;

        @Override
        Settling start(String name) {
            return api().ingest().dismiss(name, new DismissRequest(batchId, rows, reason));
        }

        @Override
        List<String> remarks(Settling settling) {
            return settling.rows() + settling.repeated() == 0
                    ? List.of("Batch " + batchId + " has no rows in quarantine. Nothing changed.")
                    : remark(settling.repeated(), "row", "dismissed before.").toList();
        }

        @Override
        boolean fallsShort(Settling settling) {
            return false;
        }
    }

    private static Stream<String> remark(long number, String noun, String what) {
        return number == 0 ? Stream.empty() : Stream.of(count(number, noun) + ": " + what);
    }
}
