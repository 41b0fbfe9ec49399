package dev.assay.api.batches;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What seeds have put into a dataset.
 *
 * @param registered whether it has a live major
 * @param inferredContract the text of its newest contract, if that was inferred from a seed
 * @param newestBatch of the seeds that have come, published or not
 * @param sha256 of the newest seed's file; null unless every live major has published it
 * @param otherBatch a published batch that is no seed, and so keeps seeds out
 */
public record SeedState(
        boolean registered,
        @Nullable String inferredContract,
        @Nullable Long newestBatch,
        @Nullable String sha256,
        @Nullable Long otherBatch) {
    public static final SeedState NONE = new SeedState(false, null, null, null, null);

    /** Ends the path of an inferred contract. */
    public static final String INFERRED = ".inferred.yaml";

    public Optional<String> refusal(String dataset) {
        return Optional.ofNullable(otherBatch).map(batch -> """
                        A seed is the whole of its dataset, but %1$s has batch %2$s, which came another way. \
                        Give the seed another name, or take that batch out with `assay revert %1$s %2$s`.""".formatted(dataset, batch));
    }
}
