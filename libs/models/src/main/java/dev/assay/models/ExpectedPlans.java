package dev.assay.models;

import dev.assay.api.runs.BuildPlan;
import dev.assay.api.runs.ReleaseOrder;
import dev.assay.api.runs.Selection;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The plan that each selection last had. It is only a guess at what to lock and to read, which spares a call to the
 * registry: nothing is built from it.
 */
public final class ExpectedPlans {
    private static final int REMEMBERED = 1000;

    private final Map<Selection, BuildPlan> plans = new ConcurrentHashMap<>();

    /** A guess is gone until it is kept again, so a wrong one fails no release twice. */
    Optional<BuildPlan> take(ReleaseOrder order) {
        return Optional.ofNullable(plans.remove(order.selection()));
    }

    void keep(ReleaseOrder order, BuildPlan plan) {
        // Those are large, and seldom come again.
        if (order.appliedAt() == null && order.erasure() == null) {
            if (plans.size() >= REMEMBERED) {
                plans.clear();
            }
            plans.put(order.selection(), plan);
        }
    }
}
