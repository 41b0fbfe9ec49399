package dev.assay.bench;

import dev.assay.api.batches.LoadRequest;
import dev.assay.api.batches.Upload;
import dev.assay.api.runs.Run;
import dev.assay.client.ApiClient;
import dev.assay.stack.StackAccess;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Map;
import java.util.Queue;

/** Loads batches that are not timed, over REST and a few at a time, which saves each the start of a command. */
final class Sender {
    private static final int UNDER_WAY = 3;

    private final ApiClient api;
    private final Queue<Run> runs = new ArrayDeque<>();

    Sender(Launcher assay) {
        StackAccess stack = assay.stack().access().orElseThrow();
        this.api = new ApiClient(stack::url, stack.token(), Duration.ofMinutes(1), Map::of);
    }

    void send(String dataset, Path file) {
        Upload upload = api.ingest().upload(dataset, file.getFileName().toString(), out -> Files.copy(file, out));
        runs.add(api.ingest().load(new LoadRequest(dataset, null, List.of(upload.uploadId()), false), null));
        if (runs.size() == UNDER_WAY) {
            awaitOldest();
        }
    }

    void awaitAll() {
        while (!runs.isEmpty()) {
            awaitOldest();
        }
    }

    private void awaitOldest() {
        await(runs.remove());
    }

    ApiClient api() {
        return api;
    }

    void await(Run started) {
        Run run = started;
        do {
            run = api.runs().await(run.runId(), 10);
        } while (run.status() == Run.Status.RUNNING);
        if (run.status() != Run.Status.PUBLISHED) {
            throw new IllegalStateException("A batch was not published: " + run);
        }
    }
}
