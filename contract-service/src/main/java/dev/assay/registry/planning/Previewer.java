package dev.assay.registry.planning;

import dev.assay.api.batches.Preview;
import dev.assay.api.registry.Proposal;
import java.util.Optional;

/** Tries a contract on the stored rows. */
@FunctionalInterface
public interface Previewer {
    /** Empty if it cannot be tried now. */
    Optional<Preview> preview(Proposal proposal);
}
