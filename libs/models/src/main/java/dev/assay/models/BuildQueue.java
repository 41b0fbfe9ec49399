package dev.assay.models;

import dev.assay.api.batches.ModelOutcome;
import dev.assay.core.TableName;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs each model's step as soon as those of the models that it reads are done, so independent branches go side by side. */
final class BuildQueue {
    private final Executor workers;
    private final Map<TableName, CompletableFuture<ModelOutcome>> started = new LinkedHashMap<>();
    private final AtomicReference<@Nullable RuntimeException> failure = new AtomicReference<>();

    BuildQueue(Executor workers) {
        this.workers = workers;
    }

    /** @param step is given the outcomes of those in {@code after} that were added before it */
    void add(TableName table, Stream<TableName> after, Function<List<ModelOutcome>, ModelOutcome> step) {
        List<CompletableFuture<ModelOutcome>> inputs =
                after.flatMap(input -> Stream.ofNullable(started.get(input))).toList();
        started.put(
                table,
                CompletableFuture.allOf(inputs.toArray(CompletableFuture<?>[]::new))
                        .thenApplyAsync(
                                done -> unlessFailed(() -> step.apply(inputs.stream()
                                        .map(CompletableFuture::join)
                                        .toList())),
                                workers));
    }

    /** In the order in which they were added. Even if it throws, no step is still writing. */
    Map<TableName, ModelOutcome> await() {
        CompletableFuture.allOf(started.values().toArray(CompletableFuture<?>[]::new))
                .exceptionally(any -> null)
                .join();
        throwIfFailed();
        Map<TableName, ModelOutcome> outcomes = new LinkedHashMap<>();
        started.forEach((table, outcome) -> outcomes.put(table, outcome.join()));
        return outcomes;
    }

    private ModelOutcome unlessFailed(Supplier<ModelOutcome> step) {
        throwIfFailed();
        try {
            return step.get();
        } catch (RuntimeException e) {
            failure.compareAndSet(null, e);
            throw e;
        }
    }

    private void throwIfFailed() {
        RuntimeException first = failure.get();
        if (first != null) {
            throw first;
        }
    }
}
