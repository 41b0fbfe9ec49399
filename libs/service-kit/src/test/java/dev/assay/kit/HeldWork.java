package dev.assay.kit;

import static dev.assay.kit.Threads.begin;

import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;

/** Work that stays under way, in whatever it was given to, until it is closed. */
public final class HeldWork implements AutoCloseable {
    private final CompletableFuture<Void> released = new CompletableFuture<>();
    private final CompletableFuture<?> ended;

    /** Returns once {@code runner} has begun the work, and throws if it fails before that. */
    public HeldWork(Function<Supplier<Boolean>, ?> runner) {
        CompletableFuture<Void> begun = new CompletableFuture<>();
        ended = begin(() -> runner.apply(() -> {
            begun.complete(null);
            released.join();
            return true;
        }));
        CompletableFuture.anyOf(begun, ended).join();
    }

    @Override
    public void close() {
        released.complete(null);
        ended.join();
    }
}
