package dev.assay.silver;

import dev.assay.api.checks.Acceptance;
import dev.assay.core.Cancellation;
import org.jspecify.annotations.Nullable;

/** Which run asks for a change to silver, and which failed checks it lets through. */
public record Order(String runId, @Nullable Acceptance accept, Cancellation cancellation) {
    public static Order plain(String runId) {
        return new Order(runId, null, new Cancellation());
    }
}
