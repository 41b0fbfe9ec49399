package dev.assay.client;

import dev.assay.api.Busy;
import java.time.Duration;

/** What a client does about a request that was turned away for want of capacity. */
@FunctionalInterface
public interface BusyPolicy {
    BusyPolicy GIVE_UP = (refusal, waited) -> {
        throw refusal;
    };

    /**
     * Returns when the request is to be sent again, or throws.
     *
     * @param waited since the first refusal of this request
     */
    void await(Busy refusal, Duration waited);
}
