package dev.assay.engine;

import java.time.Instant;
import java.util.List;

/** A batch, and when it was ingested. */
public record Arrival(long batchId, Instant at) {
    public static List<Long> ids(List<Arrival> arrivals) {
        return arrivals.stream().map(Arrival::batchId).toList();
    }
}
