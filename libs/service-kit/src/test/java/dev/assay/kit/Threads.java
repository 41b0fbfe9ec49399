package dev.assay.kit;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Gives each task a thread of its own, since the common pool may have only one. */
public final class Threads {
    private Threads() {}

    public static <T> CompletableFuture<T> begin(Supplier<T> work) {
        return CompletableFuture.supplyAsync(work, task -> new Thread(task).start());
    }

    /** The results, in the order of the tasks' numbers. */
    public static <T> List<T> atOnce(int tasks, IntFunction<T> work) {
        List<CompletableFuture<T>> running = IntStream.range(0, tasks)
                .mapToObj(number -> begin(() -> work.apply(number)))
                .toList();
        return running.stream().map(CompletableFuture::join).toList();
    }
}
