package dev.assay.maintenance;

import dev.assay.core.Layer;
import java.time.Instant;
import java.util.function.Function;

/**
 * What one run of maintenance is asked for.
 *
 * @param replacedBefore for each layer: a version that was replaced before this time goes
 * @param dryRun whether it only reports what it would do
 */
public record Cleanup(Function<Layer, Instant> replacedBefore, boolean dryRun) {
    public static Cleanup before(Instant time) {
        return new Cleanup(layer -> time, false);
    }
}
