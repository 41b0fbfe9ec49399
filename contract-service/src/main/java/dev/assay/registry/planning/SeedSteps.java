package dev.assay.registry.planning;

import dev.assay.api.registry.Project;
import dev.assay.contracts.canonical.CanonicalForm;
import dev.assay.registry.state.Edit;
import dev.assay.registry.state.Major;
import dev.assay.registry.state.Registry;
import java.util.List;
import java.util.Objects;

/**
 * Notes where a contract changes ahead of its seed. Under it the old rows may have NULLs or other values than they
 * meant, so models wait for the new ones.
 *
 * @param before with the project's renames
 */
record SeedSteps(Registry before, Edit edit) {
    void add(List<Project.Seed> seeds) {
        for (Project.Seed seed : seeds) {
            for (Major major : edit.registry().majorsOf(seed.dataset())) {
                // A seed that is the published one again ends the wait; one that is still to come does not.
                boolean noted = seed.replaces() == null || hasOtherRules(major);
                if (noted && !Objects.equals(major.oldSeed(), seed.replaces())) {
                    edit.put(major.withOldSeed(seed.replaces()));
                }
            }
        }
    }

    private boolean hasOtherRules(Major major) {
        String now = CanonicalForm.CURRENT.fingerprint(edit.registry().datasetOf(major));
        return before.major(major.id())
                .filter(old ->
                        CanonicalForm.CURRENT.fingerprint(before.datasetOf(old)).equals(now))
                .isEmpty();
    }
}
