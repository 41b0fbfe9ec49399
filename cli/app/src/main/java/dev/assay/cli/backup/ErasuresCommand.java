package dev.assay.cli.backup;

import dev.assay.api.privacy.ErasureList;
import dev.assay.api.runs.Run;
import dev.assay.backup.Restore;
import dev.assay.cli.runs.RunWatch;
import dev.assay.cli.shell.Shell;
import dev.assay.cli.shell.Subcommand;
import dev.assay.cli.shell.Terminal;
import dev.assay.cli.shell.UserFiles;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.stored.ErasureFormats;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "erasures",
        description = "Keep erased people from coming back with a restore.",
        synopsisSubcommandLabel = "COMMAND",
        subcommands = {ErasuresCommand.Listing.class, ErasuresCommand.Replay.class})
public final class ErasuresCommand {

    @Command(name = "list", description = "Print every erasure, as JSON that names nobody. Keep it outside the home.")
    static final class Listing extends Subcommand {
        @Override
        public Integer call() {
            terminal().out().println(ErasureFormats.LIST.write(api().privacy().erasures()));
            return DONE;
        }
    }

    @Command(name = "replay", description = "Erase again whoever on a list has come back. It may be repeated.")
    static final class Replay extends Subcommand {
        @Parameters(paramLabel = "FILE", description = "What `assay erasures list` printed, or a backup's folder.")
        Path file;

        @Override
        public Integer call() {
            ErasureList list = read(file);
            List<Run> runs = replay(shell(), list);
            terminal().result(runs, () -> lines(list, runs));
            return status(runs);
        }
    }

    static ErasureList read(Path path) {
        Path file = Restore.erasuresIn(path);
        String text = UserFiles.text(file);
        try {
            return ErasureFormats.LIST.read(text);
        } catch (AssayException e) {
            throw new AssayException(
                    ErrorCode.FILE_UNREADABLE,
                    file + " is not what `assay erasures list` prints. " + e.getMessage(),
                    e);
        }
    }

    static List<Run> replay(Shell shell, ErasureList list) {
        RunWatch watch = new RunWatch(shell, shell.api());
        return watch.api().privacy().replay(list).runs().stream()
                .map(watch::await)
                .toList();
    }

    static int status(List<Run> runs) {
        return runs.stream().mapToInt(RunWatch::exitStatus).max().orElse(0);
    }

    static List<String> lines(ErasureList list, List<Run> runs) {
        List<Run> unfinished =
                runs.stream().filter(run -> RunWatch.exitStatus(run) != 0).toList();
        List<String> lines = new ArrayList<>(List.of("Of %s on the list, %s had to be done again after the restore."
                .formatted(
                        Terminal.count(list.erasures().size(), "erasure"),
                        runs.isEmpty() ? "none" : Terminal.count(runs.size()))));
        if (!runs.isEmpty() && unfinished.isEmpty()) {
            lines.add("That is complete. As after any erasure, the tables concerned have no earlier versions.");
        }
        unfinished.forEach(run -> lines.add(
                "One is " + run.status().label() + ", so that person is not gone yet. See: assay runs " + run.runId()));
        return lines;
    }
}
