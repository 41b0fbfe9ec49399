package dev.assay.api.registry;

import dev.assay.api.checks.Acceptance;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A contract that is not in force, to be tried on the stored rows of one of its datasets.
 *
 * @param others the contracts that would come into force with it
 * @param since rows that arrived before this may leave the table
 * @param trial the one that is to keep the resulting tables; only contract-service may name one
 * @param follows whether it is only to follow its parents in that trial; the contract may then be in force
 * @param renamed as in {@link ContractVersion}
 */
public record Proposal(
        String source,
        String dataset,
        @Nullable List<String> others,
        @Nullable Acceptance accept,
        @Nullable Instant since,
        @Nullable String trial,
        boolean follows,
        @Nullable Map<String, String> renamed) {
    public Proposal(
            String source,
            String dataset,
            @Nullable List<String> others,
            @Nullable Acceptance accept,
            @Nullable Instant since,
            @Nullable Map<String, String> renamed) {
        this(source, dataset, others, accept, since, null, false, renamed);
    }

    public Proposal keptIn(String id) {
        return new Proposal(source, dataset, others, accept, since, id, false, renamed);
    }
}
