package dev.assay.kit.access;

import static dev.assay.kit.rest.Problems.required;

import dev.assay.api.checks.Acceptance;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import org.jspecify.annotations.Nullable;

public final class Acceptances {
    private Acceptances() {}

    /** Refuses one without a reason, and puts the reason in the audit log. */
    public static @Nullable Acceptance noted(@Nullable Acceptance accept, Access access) {
        if (accept != null) {
            if (required(accept.checks(), "accept.checks").isEmpty()
                    || required(accept.reason(), "accept.reason").isBlank()) {
                throw new AssayException(
                        ErrorCode.BAD_REQUEST, "Name the checks to accept, and give a reason: it goes on record.");
            }
            access.note("accepted " + accept.wording());
        }
        return accept;
    }
}
