package dev.assay.query.freshness;

import dev.assay.api.freshness.Arrival;
import dev.assay.api.freshness.Standing;
import dev.assay.api.registry.DatasetMajor;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What the ledgers know of when batches came, and of how they fared. */
public interface Deliveries {
    Optional<Arrival> lastArrival(String dataset);

    /** Among the batches that are for this major, the wanted one that was sent last. */
    Optional<Delivery> last(DatasetMajor major, Predicate<Delivery> wanted);

    /** @param standing null if the major has not judged it */
    record Delivery(long batchId, Instant at, @Nullable Standing standing) {
        boolean accepted() {
            return standing != null && standing.accepted();
        }

        boolean blocked() {
            return standing != null && !standing.accepted() && standing.blocked();
        }
    }
}
