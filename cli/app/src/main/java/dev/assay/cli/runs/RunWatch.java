package dev.assay.cli.runs;

import dev.assay.api.runs.Run;
import dev.assay.cli.shell.Shell;
import dev.assay.cli.shell.WaitBroken;
import dev.assay.client.ApiClient;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.core.Fault;
import dev.assay.core.Service;
import dev.assay.stack.ProcessStatus;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Waits for a run's end. */
public record RunWatch(Shell shell, ApiClient api) {
    /** The share of the bar that uploading takes; each step of the run takes as much. */
    static final double SHARE = 0.25;

    private static final int POLLS_BETWEEN_HEALTH_CHECKS = 5;

    public static int exitStatus(Run run) {
        if (run.error() != null) {
            return run.error().toException().code().fault().exitStatus();
        }
        return run.status() == Run.Status.BLOCKED ? Fault.DATA.exitStatus() : 0;
    }

    public Run await(String runId) {
        try (ProgressBar progress = new ProgressBar(shell.terminal())) {
            return await(runId, progress);
        }
    }

    Run await(String runId, ProgressBar progress) {
        Set<String> toldOutages = new HashSet<>();
        try {
            for (int poll = 1; ; poll++) {
                Run run = api.runs().await(runId, 1);
                if (run.status() != Run.Status.RUNNING) {
                    return run;
                }
                run.waitingFor()
                        .filter(outage -> toldOutages.add(outage.code()))
                        .ifPresent(outage -> {
                            progress.close();
                            shell.terminal().note(RunText.waiting(outage));
                        });
                show(run, progress);
                if (poll % POLLS_BETWEEN_HEALTH_CHECKS == 0 && shell.remote().isEmpty()) {
                    requireAlive(run.step().service());
                }
            }
        } catch (AssayException e) {
            if (e.code() == ErrorCode.NOT_FOUND) {
                throw e;
            }
            String state = e.code() == ErrorCode.UNREACHABLE
                    ? " Nothing is lost: after `assay up`, run " + runId + " goes on by itself."
                    : " That does not stop run " + runId + ".";
            String how = e.code() == ErrorCode.UNAUTHENTICATED ? " With a new token, follow" : " Follow";
            throw new WaitBroken(
                    runId, e.getMessage() + state + how + " it with `assay runs " + runId + " --wait`.", e);
        }
    }

    /** One after the other. */
    List<Run> awaitAll(List<Run> started) {
        List<Run> ended = new ArrayList<>();
        try {
            started.forEach(run -> ended.add(await(run.runId())));
            return ended;
        } catch (WaitBroken e) {
            started.stream()
                    .skip(ended.size() + 1L)
                    .forEach(run -> shell.terminal().note("Run " + run.runId() + " has started too."));
            throw e;
        }
    }

    private static void show(Run run, ProgressBar progress) {
        switch (run.step()) {
            case BRONZE -> progress.show(SHARE, "writing bronze", "");
            case SILVER -> progress.show(2 * SHARE, "checking and merging silver", "");
            case GOLD -> progress.show(3 * SHARE, "building models", "");
        }
    }

    /** Temporal would wait for a dead service without a word. A slow health check is no sign of death. */
    private void requireAlive(Service atWork) {
        List<String> needed = List.of(
                atWork.moduleName(),
                Service.CONTRACT.moduleName(),
                "temporal",
                "postgres",
                // It has the keys to personal data.
                (atWork == Service.SILVER ? Service.INGEST : atWork).moduleName());
        List<ProcessStatus> processes = shell.stack().status().services();
        boolean hasStandIn = processes.stream()
                .anyMatch(process -> process.name().startsWith(atWork.moduleName() + "-") && process.pid() != null);
        for (ProcessStatus process : processes) {
            if (needed.contains(process.name())
                    && !(hasStandIn && process.name().equals(atWork.moduleName()))
                    && !process.healthy()
                    && process.pid() == null) {
                throw new AssayException(
                        ErrorCode.UNREACHABLE,
                        process.name() + " is not running"
                                + (process.log() == null ? "." : "; its log is " + process.log() + "."));
            }
        }
    }
}
