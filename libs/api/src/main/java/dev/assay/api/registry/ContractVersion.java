package dev.assay.api.registry;

import dev.assay.core.Labelled;
import java.time.Instant;
import java.util.Map;

/**
 * A published version of a contract.
 *
 * @param source the file as it was applied; for a service, with the values of its variables
 * @param renamed for each dataset that has been renamed since, its name now, by the one in the source
 */
public record ContractVersion(
        String id,
        String version,
        long revision,
        State state,
        Instant publishedAt,
        String file,
        String source,
        Map<String, String> renamed) {
    public ContractVersion(
            String id, String version, long revision, State state, Instant publishedAt, String file, String source) {
        this(id, version, revision, state, publishedAt, file, source, Map.of());
    }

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
