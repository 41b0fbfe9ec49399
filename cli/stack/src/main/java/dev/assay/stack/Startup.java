package dev.assay.stack;

import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** One attempt to bring members up. If it fails, it stops what it started and leaves the rest. */
final class Startup {
    private static final Duration READY_LIMIT = Duration.ofMinutes(3);
    private static final int POLLS_BETWEEN_ROLL_CALLS = 5;

    private final Servers servers;
    private final ProcessTable processes;
    private final Programs programs;
    private final Consumer<String> progress;
    private final Map<String, Launch> launches = new HashMap<>();
    private final List<Member> started = new ArrayList<>();

    Startup(StackSettings settings, Servers servers, Consumer<String> progress) {
        this.servers = servers;
        this.processes = servers.processes();
        this.programs = new Programs(settings, progress);
        this.progress = progress;
    }

    /** The wanted servers must include PostgreSQL. */
    void run(List<Member> wantedServers, List<Member> wantedServices) throws IOException {
        // Services first: a missing jar or a taken port should not wait for an install.
        List<Member> services = plan(wantedServices);
        List<Member> presentServers = plan(wantedServers);
        servers.home().remember(servers.addresses());
        try {
            start(presentServers);
            await(List.of(servers.postgres()), presentServers);
            servers.postgres().provision();
            start(services);
            List<Member> all = new ArrayList<>(presentServers);
            all.addAll(services);
            await(
                    all.stream()
                            .filter(member -> !(member instanceof PostgresServer))
                            .toList(),
                    all);
            programs.services().speedUpTheNextStart();
        } catch (IOException | RuntimeException e) {
            undo(e);
            throw e;
        }
    }

    /** Finds how to start those that aren't running, and returns all but those that the stack does without. */
    private List<Member> plan(List<Member> members) throws IOException {
        List<Member> present = new ArrayList<>();
        for (Member member : members) {
            if (member.externalSetting().isPresent()) {
                requireReachable(member, member.externalSetting().get());
            } else if (processes.running(member.name()).isEmpty()) {
                Optional<Launch> launch = member.plan(programs);
                if (launch.isEmpty()) {
                    processes.forget(member.name());
                    continue;
                }
                launch.get().ports().forEach(port -> requireFree(port, member));
                launches.put(member.name(), launch.get());
            }
            present.add(member);
        }
        return present;
    }

    private static void requireReachable(Member member, String setting) throws IOException {
        Optional<String> trouble = member.trouble();
        if (trouble.isPresent()) {
            throw new AssayException(
                    ErrorCode.STACK_FAILED,
                    "Could not reach %s at %s: %s\nStart it, correct %s, or set %s=local to let Assay run its own."
                            .formatted(member.name(), member.url(), trouble.get(), setting, setting));
        }
    }

    private void requireFree(int port, Member member) {
        if (!PortBlock.isFree(port)) {
            throw new AssayException(
                    ErrorCode.PORT_IN_USE,
                    ("Port %d, which %s needs, is in use. Nothing was started. Stop what listens there, "
                                    + "or set ASSAY_PORT (now %d) to the first of %d free ports.")
                            .formatted(
                                    port,
                                    member.name(),
                                    servers.addresses().ports().first(),
                                    PortBlock.SIZE));
        }
    }

    private void start(List<Member> members) throws IOException {
        for (Member member : members) {
            Launch launch = launches.get(member.name());
            if (launch != null) {
                progress.accept("Starting " + member.name()
                        + (launch.origin() == Origin.BUILD
                                ? ""
                                : " (" + launch.origin().label() + ")"));
                processes.start(member.name(), launch);
                started.add(member);
            }
        }
    }

    /** Waits until the awaited are healthy, and fails as soon as one of the watched dies. */
    private void await(List<Member> awaited, List<Member> watched) throws IOException {
        long deadline = ProcessTable.deadline(READY_LIMIT);
        int polls = 0;
        for (Member member : awaited) {
            for (Optional<String> trouble = member.trouble(); trouble.isPresent(); trouble = member.trouble()) {
                if (++polls % POLLS_BETWEEN_ROLL_CALLS == 0) {
                    requireAlive(watched);
                    requireNoRefusal(member);
                }
                if (!ProcessTable.pauseBefore(deadline)) {
                    throw processes
                            .logOfLastRun(member.name())
                            .failure("%s was not healthy after %d seconds (%s)"
                                    .formatted(member.name(), READY_LIMIT.toSeconds(), trouble.get()));
                }
            }
        }
        requireAlive(watched);
    }

    private static void requireNoRefusal(Member member) {
        Optional<String> refusal = member instanceof ServiceProcess service ? service.refusal() : Optional.empty();
        if (refusal.isPresent()) {
            throw new AssayException(ErrorCode.STACK_FAILED, member.name() + " is not ready. " + refusal.get());
        }
    }

    private void requireAlive(List<Member> members) throws IOException {
        for (Member member : members) {
            if (member.externalSetting().isEmpty()
                    && processes.running(member.name()).isEmpty()) {
                throw processes
                        .logOfLastRun(member.name())
                        .failure(member.name() + " stopped while the stack was starting");
            }
        }
    }

    private void undo(Exception failure) {
        // Stopping has to wait, which an interrupted thread can't.
        boolean interrupted = Thread.interrupted();
        try {
            Shutdown.inOrder(started, processes);
        } catch (IOException | RuntimeException e) {
            failure.addSuppressed(e);
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }
}
