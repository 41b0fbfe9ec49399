package dev.assay.api.batches;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Makes one batch of some uploads.
 *
 * @param major the one major to feed; null for every live one
 * @param again load it even if its key has been seen
 * @param replaces the batch whose place it takes, and that leaves silver when this one is accepted
 */
public record LoadRequest(
        String dataset,
        @Nullable Integer major,
        List<String> uploads,
        boolean again,
        @Nullable Long replaces) {

    public LoadRequest(String dataset, @Nullable Integer major, List<String> uploads, boolean again) {
        this(dataset, major, uploads, again, null);
    }
}
