package dev.assay.api.access;

import dev.assay.core.Labelled;

public enum AccessRole implements Labelled {
    /** Reads gold and platinum, or the layers that its token names. */
    ANALYST,
    /** Loads its own datasets, publishes their contracts and sees their rejects. */
    PRODUCER,
    /** Plans and uses environments, and reads silver and above. It changes nothing in production. */
    DEVELOPER,
    /** All layers and runs. */
    ENGINEER,
    /** Also tokens, the audit log, erasure and forced retirement. */
    ADMIN,
    /** One of Assay's own. No token can be made for it. */
    SERVICE
}
