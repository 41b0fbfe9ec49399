package dev.assay.api.freshness;

import java.time.Instant;
import java.util.List;

/**
 * When a batch was last sent, a repeat included.
 *
 * @param majors those that it is for; empty for every live one
 */
public record Arrival(String dataset, long batchId, Instant at, List<Integer> majors) {
    public boolean isFor(int major) {
        return majors.isEmpty() || majors.contains(major);
    }
}
