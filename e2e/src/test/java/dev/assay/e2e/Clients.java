package dev.assay.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Users who repeat a command while Assay is at fault, and do nothing more about it once it is acknowledged. */
final class Clients implements AutoCloseable {
    static final Duration PATIENCE = Duration.ofMinutes(3);

    /** Of the batches that were acknowledged. */
    final List<String> runIds = new CopyOnWriteArrayList<>();

    private final Stack stack;
    private final String twin;
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final Map<String, CompletableFuture<Void>> lanes = new HashMap<>();

    Clients(Stack stack, String twin) {
        this.stack = stack;
        this.twin = twin;
    }

    void begin(Job job) {
        lanes.put(
                job.lane(),
                lanes.getOrDefault(job.lane(), CompletableFuture.completedFuture(null))
                        .thenRunAsync(() -> insist(job), threads));
    }

    void insist(Job job) {
        List<Object> command = new ArrayList<>(job.command(stack, twin));
        command.add("--json");
        // An apply or an erasure waits for its run, which one fault after another may set back.
        Result result = await().atMost(PATIENCE.multipliedBy(4))
                .pollInSameThread()
                .dontCatchUncaughtExceptions()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(700))
                .until(() -> stack.assay(command.toArray()), ended -> ended.status() != 3);
        assertThat(result.status()).as("%s: %s", command, result).isZero();
        if (job instanceof Job.Load) {
            runIds.add(result.json().path("run_id").asText());
        }
    }

    void awaitLanes(String... names) {
        for (String name : names) {
            lanes.getOrDefault(name, CompletableFuture.completedFuture(null)).join();
        }
    }

    /** Until every command has been acknowledged, and every batch has been published. */
    void awaitAll() {
        awaitLanes(lanes.keySet().toArray(String[]::new));
        for (String runId : runIds) {
            await().atMost(PATIENCE)
                    .pollDelay(Duration.ZERO)
                    .until(() -> stack.assay("runs", runId, "--wait"), ended -> true)
                    .exits(0);
        }
    }

    @Override
    public void close() {
        threads.shutdownNow();
    }
}
