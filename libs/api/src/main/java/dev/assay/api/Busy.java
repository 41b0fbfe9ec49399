package dev.assay.api;

import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import java.time.Duration;

/** A request that was turned away for want of capacity. Nothing of it was done, so it may be sent again as it is. */
public final class Busy extends AssayException {
    public static final String RETRY_AFTER = "Retry-After";

    private final Duration retryAfter;

    public Busy(String message, Duration retryAfter) {
        super(ErrorCode.BUSY, message);
        this.retryAfter = retryAfter;
    }

    public Duration retryAfter() {
        return retryAfter;
    }
}
