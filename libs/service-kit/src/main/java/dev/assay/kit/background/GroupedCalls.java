package dev.assay.kit.background;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiFunction;

/**
 * Makes one call for all the items of a key that came during the call before. A lone caller waits
 * for nothing, and none is answered by a call that began before it came.
 */
public final class GroupedCalls<K, T, R> {
    private static final Duration LONGEST_PAUSE = Duration.ofMillis(10);

    private final Executor threads;
    private final BiFunction<K, List<T>, List<R>> call;

    /** A key is here for as long as a thread serves it. */
    private final Map<K, List<Waiting<T, R>>> queues = new HashMap<>();

    private record Waiting<T, R>(T item, CompletableFuture<R> answer) {}

    /** @param call answers the items in their order; if it throws, all of them fail */
    public GroupedCalls(Executor threads, BiFunction<K, List<T>, List<R>> call) {
        this.threads = threads;
        this.call = call;
    }

    public synchronized CompletableFuture<R> submit(K key, T item) {
        if (!queues.containsKey(key)) {
            threads.execute(() -> serve(key));
        }
        Waiting<T, R> waiting = new Waiting<>(item, new CompletableFuture<>());
        queues.computeIfAbsent(key, any -> new ArrayList<>()).add(waiting);
        return waiting.answer();
    }

    private void serve(K key) {
        for (List<Waiting<T, R>> group = next(key); !group.isEmpty(); group = next(key)) {
            long began = System.nanoTime();
            try {
                List<R> answers =
                        call.apply(key, group.stream().map(Waiting::item).toList());
                for (int i = 0; i < group.size(); i++) {
                    group.get(i).answer().complete(answers.get(i));
                }
            } catch (RuntimeException | Error e) {
                group.forEach(waiting -> waiting.answer().completeExceptionally(e));
            }
            if (group.size() > 1) {
                // In a crowd, calls back to back would each find few items, and cost more than they serve.
                LockSupport.parkNanos(Math.min(System.nanoTime() - began, LONGEST_PAUSE.toNanos()));
            }
        }
    }

    private synchronized List<Waiting<T, R>> next(K key) {
        List<Waiting<T, R>> group = Objects.requireNonNull(queues.remove(key));
        if (!group.isEmpty()) {
            queues.put(key, new ArrayList<>());
        }
        return group;
    }
}
