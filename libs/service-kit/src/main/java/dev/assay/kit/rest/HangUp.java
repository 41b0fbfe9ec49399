package dev.assay.kit.rest;

import dev.assay.core.Cancellation;
import io.vertx.ext.web.RoutingContext;

public final class HangUp {
    private HangUp() {}

    /** Fires when the caller no longer waits for the reply. */
    public static Cancellation of(RoutingContext http) {
        Cancellation callerLeft = new Cancellation();
        http.addEndHandler(ended -> callerLeft.cancel());
        return callerLeft;
    }
}
