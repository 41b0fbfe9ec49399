package dev.assay.api.registry;

import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A dataset in the registry.
 *
 * @param contract its contract's id
 * @param majors oldest first
 * @param descendants the datasets with a foreign key to it, or to one of those
 */
public record DatasetEntry(
        String name,
        String contract,
        String domain,
        @Nullable String owner,
        List<Major> majors,
        List<String> descendants) {

    /**
     * @param revision rises with every version that is published, a replaced draft included
     * @param inReview a later version that waits for the consumers
     * @param consumers who reads this major, directly or through models
     * @param unacknowledged those of them who have yet to acknowledge its deprecation, or the version in review
     * @param models that select from it
     */
    public record Major(
            int major,
            String version,
            long revision,
            TableEntry.State state,
            boolean draft,
            @Nullable Instant retiresAt,
            @Nullable String inReview,
            List<String> consumers,
            List<String> unacknowledged,
            List<String> models) {}

    /** Those that are fed, deprecated ones included. */
    public List<Major> liveMajors() {
        return majors.stream()
                .filter(major -> major.state() != TableEntry.State.RETIRED)
                .toList();
    }

    /** The live majors among those asked for; all of them if none is asked for. */
    public List<Major> liveMajorsAmong(List<Integer> wanted) {
        List<Major> found = liveMajors().stream()
                .filter(major -> wanted.isEmpty() || wanted.contains(major.major()))
                .toList();
        if (found.isEmpty()) {
            throw new AssayException(
                    ErrorCode.UNKNOWN_DATASET,
                    name + " has no live major" + (wanted.isEmpty() ? "" : " " + wanted.get(0))
                            + ". `assay contract list` shows its majors.");
        }
        return found;
    }
}
