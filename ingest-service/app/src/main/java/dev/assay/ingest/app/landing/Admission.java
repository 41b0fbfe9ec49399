package dev.assay.ingest.app.landing;

import dev.assay.api.Busy;
import dev.assay.api.runs.Backlog;
import dev.assay.client.ApiClient;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.kit.config.ServiceConfig;
import io.quarkus.runtime.Startup;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;

/**
 * Turns a batch away, before anything of it is stored, while too many wait for their verdict. Each dataset has a lower
 * limit of its own, so that one producer cannot take the whole capacity.
 */
@Singleton
@Startup
public class Admission {
    private static final Duration RETRY_AFTER = Duration.ofSeconds(3);

    private final ApiClient services;
    private final int mostInAll;
    private final int mostOfDataset;

    /** The datasets of each request that is under way here, and so may have no run on record yet. */
    private final List<List<String>> arriving = new ArrayList<>();

    Admission(ApiClient services, ServiceConfig config) {
        this.services = services;
        this.mostInAll = config.max().backlog();
        this.mostOfDataset = config.max().datasetBacklog();
    }

    /** @param landing stores the batch and starts its run */
    public <T> T admit(String name, Supplier<T> landing) {
        return admit(List.of(name), landing);
    }

    /** A delivery counts once in all, and once for each of its datasets. */
    public <T> T admit(List<String> names, Supplier<T> landing) {
        List<String> datasets =
                names.stream().map(name -> name.toLowerCase(Locale.ROOT)).toList();
        Map<String, Backlog> before = arrive(datasets);
        try {
            // In this order, a request that gets its run meanwhile is counted twice, and never missed.
            before.forEach(this::requireRoomBeside);
            return landing.get();
        } finally {
            leave(datasets);
        }
    }

    /** @param ahead the batches that have no run yet */
    void requireRoomBeside(String dataset, Backlog ahead) {
        Backlog recorded = recorded(dataset);
        requireRoom(dataset, new Backlog(ahead.all() + recorded.all(), ahead.ofDataset() + recorded.ofDataset()));
    }

    private synchronized Map<String, Backlog> arrive(List<String> datasets) {
        Map<String, Backlog> ahead = new TreeMap<>();
        datasets.forEach(dataset -> ahead.put(
                dataset,
                new Backlog(
                        arriving.size(),
                        arriving.stream()
                                .filter(other -> other.contains(dataset))
                                .count())));
        ahead.forEach(this::requireRoom);
        arriving.add(datasets);
        return ahead;
    }

    private synchronized void leave(List<String> datasets) {
        arriving.remove(datasets);
    }

    /** A batch is stored even while the workflows service is down. */
    private Backlog recorded(String dataset) {
        try {
            return services.runs().backlog(dataset);
        } catch (AssayException e) {
            if (e.code() != ErrorCode.UNREACHABLE) {
                throw e;
            }
            return Backlog.NONE;
        }
    }

    private void requireRoom(String dataset, Backlog backlog) {
        if (backlog.ofDataset() >= mostOfDataset) {
            throw busy(dataset + " has", mostOfDataset, "ASSAY_MAX_DATASET_BACKLOG");
        }
        if (backlog.all() >= mostInAll) {
            throw busy("The datasets together have", mostInAll, "ASSAY_MAX_BACKLOG");
        }
    }

    private static Busy busy(String who, int limit, String variable) {
        return new Busy(
                "%s as many batches waiting as %s allows (%s), so this one was not taken yet."
                        .formatted(who, variable, limit),
                RETRY_AFTER);
    }
}
