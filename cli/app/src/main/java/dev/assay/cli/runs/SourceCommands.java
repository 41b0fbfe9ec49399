package dev.assay.cli.runs;

import dev.assay.api.runs.Range;
import dev.assay.api.runs.Run;
import dev.assay.api.sources.Source;
import dev.assay.api.sources.SourceStatus;
import dev.assay.cli.shell.Subcommand;
import dev.assay.cli.shell.TextTable;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "source",
        description = "List, run, pause, resume, backfill and copy again the sources of assay.yaml.",
        subcommands = {
            SourceCommands.Listing.class,
            SourceCommands.RunNow.class,
            SourceCommands.Pause.class,
            SourceCommands.Resume.class,
            SourceCommands.Backfill.class,
            SourceCommands.Recopy.class
        })
public final class SourceCommands {

    @Command(name = "list", description = "List the sources, with their next and last runs.")
    static final class Listing extends Subcommand {
        @Override
        public Integer call() {
            List<SourceStatus> sources = api().sources().list();
            terminal()
                    .result(
                            sources,
                            () -> sources.isEmpty()
                                    ? List.of("No sources yet. `assay apply DIR` adds those of assay.yaml.")
                                    : text(sources));
            return DONE;
        }

        private static List<String> text(List<SourceStatus> sources) {
            TextTable table = TextTable.headed("source", "feeds", "from", "schedule", "state", "next run", "last run");
            List<String> remarks = new ArrayList<>();
            for (SourceStatus status : sources) {
                Source source = status.source();
                table.add(
                        source.name(),
                        source.target(),
                        source.place().label(),
                        source.schedule(),
                        status.state().label().replace('_', ' '),
                        status.nextRunAt(),
                        status.lastRunAt());
                if (status.slot() != null) {
                    remarks.add(source.name() + ": " + status.slot().inWords() + ".");
                    if (status.slot().waiting() > 0) {
                        remarks.add(
                                "%1$s: %2$s read and not yet in silver. If that lasts, one is blocked: `assay source run %1$s` names it."
                                        .formatted(
                                                source.name(),
                                                status.slot().waiting() == 1
                                                        ? "1 delivery is"
                                                        : status.slot().waiting() + " deliveries are"));
                    }
                }
                if (status.problem() != null && status.failingSince() != null) {
                    remarks.add(source.name() + " has failed since "
                            + status.failingSince().truncatedTo(ChronoUnit.SECONDS) + ": "
                            + status.problem().detail());
                } else if (status.lastRunStatus() == Run.Status.FAILED
                        || status.lastRunStatus() == Run.Status.BLOCKED) {
                    remarks.add("%s: its last run %s. `assay runs %s` says why."
                            .formatted(
                                    source.name(),
                                    status.lastRunStatus() == Run.Status.FAILED ? "failed" : "was blocked",
                                    status.lastRunId()));
                }
            }
            if (sources.stream().anyMatch(status -> status.state() == SourceStatus.State.NOT_SCHEDULED)) {
                remarks.add(
                        "What is not scheduled runs only with `assay source run NAME`. Temporal's in-process server has no schedules; `assay status` says if this stack uses it.");
            }
            return Stream.concat(table.lines().stream(), remarks.stream()).toList();
        }
    }

    abstract static class OfSource extends Subcommand {
        @Parameters(paramLabel = "NAME", description = "The source's name; unless assay.yaml gives one, its dataset's.")
        String name;
    }

    abstract static class Reading extends OfSource {
        @Option(names = "--no-wait", description = "Return once the run has started.")
        boolean noWait;

        final int follow(Run started) {
            return RunsCommand.reportWithBatches(
                    terminal(), api(), noWait ? started : new RunWatch(shell(), api()).await(started.runId()));
        }
    }

    @Command(name = "run", description = "Load what is new in a source now, even if it is paused.")
    static final class RunNow extends Reading {
        @Override
        public Integer call() {
            return follow(api().sources().run(name));
        }
    }

    @Command(name = "backfill", description = "Load a range of a source's past.")
    static final class Backfill extends Reading {
        @Option(
                names = "--from",
                required = true,
                paramLabel = "TIME",
                description = "A date or a time (UTC), or a value of the cursor.")
        String from;

        @Option(names = "--to", paramLabel = "TIME", description = "The first that is left out (no end).")
        @Nullable
        String to;

        @Override
        public Integer call() {
            return follow(api().sources().backfill(name, new Range(from, to)));
        }
    }

    @Command(name = "recopy", description = "Copy the tables of a source of changes again, as after its slot was lost.")
    static final class Recopy extends Reading {
        @Override
        public Integer call() {
            return follow(api().sources().recopy(name));
        }
    }

    @Command(name = "pause", description = "Stop a source's schedule until it is resumed.")
    static final class Pause extends OfSource {
        @Override
        public Integer call() {
            return Changed.report(shell(), api().sources().pause(name));
        }
    }

    @Command(name = "resume", description = "Start a paused source's schedule again.")
    static final class Resume extends OfSource {
        @Override
        public Integer call() {
            return Changed.report(shell(), api().sources().resume(name));
        }
    }
}
