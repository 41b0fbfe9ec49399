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
import java.util.Collections;
import java.util.List;
import java.util.Locale;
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

    /** The dataset of each request that is under way here, and so may have no run on record yet. */
    private final List<String> arriving = new ArrayList<>();

    Admission(ApiClient services, ServiceConfig config) {
        this.services = services;
        this.mostInAll = config.max().backlog();
        this.mostOfDataset = config.max().datasetBacklog();
    }

    /** @param landing stores the batch and starts its run */
    public <T> T admit(String name, Supplier<T> landing) {
        String dataset = name.toLowerCase(Locale.ROOT);
        Backlog ahead = arrive(dataset);
        try {
            // In this order, a request that gets its run meanwhile is counted twice, and never missed.
            Backlog recorded = recorded(dataset);
            requireRoom(dataset, new Backlog(ahead.all() + recorded.all(), ahead.ofDataset() + recorded.ofDataset()));
            return landing.get();
        } finally {
            leave(dataset);
        }
    }

    private synchronized Backlog arrive(String dataset) {
        Backlog ahead = new Backlog(arriving.size(), Collections.frequency(arriving, dataset));
        requireRoom(dataset, ahead);
        arriving.add(dataset);
        return ahead;
    }

    private synchronized void leave(String dataset) {
        arriving.remove(dataset);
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
