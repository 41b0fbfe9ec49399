package dev.assay.api.registry;

import dev.assay.core.Labelled;
import java.time.Instant;

/**
 * A published version of a contract.
 *
 * @param source the file as it was applied; for a service, with the values of its variables
 */
public record ContractVersion(
        String id, String version, long revision, State state, Instant publishedAt, String file, String source) {

    public enum State implements Labelled {
        /** The next apply may replace it. */
        DRAFT,
        /** It adds an enum value, and waits until the consumers acknowledge that. */
        IN_REVIEW,
        PUBLISHED,
        /** Every table of its major is retired. */
        ARCHIVED
    }
}
