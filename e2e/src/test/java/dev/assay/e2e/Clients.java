package dev.assay.e2e;

import static org.awaitility.Awaitility.await;

import dev.assay.api.runs.Run;
import dev.assay.core.Json;
import dev.assay.e2e.Timeline.Period;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;

/** Users who repeat a command while Assay is at fault, and do nothing more about it once it is acknowledged. */
final class Clients implements AutoCloseable {
    static final Duration PATIENCE = Duration.ofMinutes(3);

    private final Stack stack;
    private final String twin;
    private final Timeline timeline;
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final Map<String, CompletableFuture<Void>> lanes = new HashMap<>();
    private final List<Job> unacknowledged = new CopyOnWriteArrayList<>();
    private final List<Followed> unfinished = new CopyOnWriteArrayList<>();

    private record Followed(Job job, String runId, Instant began) {}

    Clients(Stack stack, String twin, Timeline timeline) {
        this.stack = stack;
        this.twin = twin;
        this.timeline = timeline;
    }

    void begin(Job job) {
        unacknowledged.add(job);
        lanes.put(
                job.lane(),
                lanes.getOrDefault(job.lane(), CompletableFuture.completedFuture(null))
                        .thenRunAsync(() -> insist(job), threads));
    }

    void insist(Job job) {
        Instant began = Instant.now();
        List<Object> command = new ArrayList<>(job.command(stack, twin));
        command.add("--json");
        blaming(job, began, () -> {
            Set<Result> setbacks = new HashSet<>();
            Result result = repeat(command.toArray(), setback -> {
                if (setbacks.add(setback)) {
                    timeline.setBack(job, setback);
                }
            });
            Period asked = Period.since(began);
            job.check(result, !setbacks.isEmpty(), this);
            if (job instanceof Job.Landing) {
                follow(job, result.json().path("run_id").asText(), began);
            } else {
                timeline.job(job.kind(), job.name(), asked);
            }
        });
        unacknowledged.remove(job);
    }

    /** The job lasts until that run ends. */
    void follow(Job job, String runId, Instant began) {
        unfinished.add(new Followed(job, runId, began));
    }

    Result ask(Object... command) {
        return repeat(command, setback -> {});
    }

    /** As CSV without the header. */
    List<String> rows(String sql) {
        return ask("query", "--format", "csv", "--exact", sql).rows();
    }

    private Result repeat(Object[] command, Consumer<Result> onSetback) {
        // An apply or an erasure waits for its run, which one fault after another may set back.
        return await().atMost(PATIENCE.multipliedBy(4))
                .pollInSameThread()
                .dontCatchUncaughtExceptions()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(700))
                .until(() -> stack.assay(command), ended -> {
                    if (ended.status() == 3) {
                        onSetback.accept(ended);
                    }
                    return ended.status() != 3 || threads.isShutdown();
                });
    }

    /** Those that are not acknowledged, or whose runs have not ended. It throws if a job has gone wrong. */
    List<Job> underWay() {
        lanes.values().stream().filter(CompletableFuture::isDone).forEach(CompletableFuture::join);
        for (Followed followed : unfinished) {
            Result seen = stack.assay("runs", followed.runId(), "--json");
            if (seen.status() == 0 && Json.read(seen.out(), Run.class).status() != Run.Status.RUNNING) {
                awaitEnd(followed);
            }
        }
        List<Job> jobs = new ArrayList<>(unacknowledged);
        unfinished.forEach(followed -> jobs.add(followed.job()));
        return jobs;
    }

    long backlog(String lane) {
        return unacknowledged.stream().filter(job -> job.lane().equals(lane)).count();
    }

    void awaitLanes(String... names) {
        for (String name : names) {
            lanes.getOrDefault(name, CompletableFuture.completedFuture(null)).join();
        }
    }

    /** Until every command has been acknowledged, and every batch has been published or blocked. */
    void awaitAll() {
        awaitLanes(lanes.keySet().toArray(String[]::new));
        unfinished.forEach(this::awaitEnd);
    }

    private void awaitEnd(Followed followed) {
        Job job = followed.job();
        blaming(job, followed.began(), () -> {
            // A run that has failed exits with 3 too, but is printed.
            Result ended = await().atMost(PATIENCE)
                    .dontCatchUncaughtExceptions()
                    .pollDelay(Duration.ZERO)
                    .until(
                            () -> stack.assay("runs", followed.runId(), "--wait", "--json"),
                            result -> result.status() != 3 || result.out().contains("\"started_at\""))
                    .exits(job instanceof Job.Landing landing ? landing.exitStatus() : 0);
            Instant end =
                    Objects.requireNonNull(Json.read(ended.out(), Run.class).endedAt());
            timeline.job(job.kind(), job.name() + ", run " + followed.runId(), new Period(followed.began(), end));
        });
        unfinished.remove(followed);
    }

    private void blaming(Job job, Instant began, Runnable step) {
        try {
            step.run();
        } catch (RuntimeException | AssertionError e) {
            throw new AssertionError(
                    "%s %s went wrong. Faults since it began: %s"
                            .formatted(job.kind(), job.name(), timeline.faultsSince(began)),
                    e);
        }
    }

    @Override
    public void close() {
        threads.shutdownNow();
    }
}
