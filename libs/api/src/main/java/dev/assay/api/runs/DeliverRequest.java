package dev.assay.api.runs;

import dev.assay.api.checks.Acceptance;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The input of the workflow {@code Deliver}: a delivery that has landed.
 *
 * @param datasets those that the run is listed under, and whose owners hear if it fails
 * @param source its name in assay.yaml, if a source found it
 * @param retry whether it is judged again if it was blocked
 */
public record DeliverRequest(
        String delivery,
        List<String> datasets,
        @Nullable String source,
        boolean retry,
        @Nullable Acceptance accept) {
    public DeliverRequest(
            String delivery,
            @Nullable List<String> datasets,
            @Nullable String source,
            boolean retry,
            @Nullable Acceptance accept) {
        this.delivery = delivery;
        this.datasets = datasets == null ? List.of() : datasets;
        this.source = source;
        this.retry = retry;
        this.accept = accept;
    }

    public static DeliverRequest first(String delivery, List<String> datasets, @Nullable String source) {
        return new DeliverRequest(delivery, datasets, source, false, null);
    }

    public DeliverRequest retried(@Nullable Acceptance acceptance) {
        return new DeliverRequest(delivery, datasets, source, true, acceptance);
    }

    public Delivered shown() {
        return new Delivered(delivery, datasets, source);
    }
}
