package dev.assay.contracts.model;

import dev.assay.core.Labelled;
import org.jspecify.annotations.Nullable;

/** @param subject the kind of person that the column identifies */
public record Privacy(boolean pii, Mask mask, @Nullable String subject) {
    public static final Privacy NONE = new Privacy(false, Mask.NONE, null);

    public enum Mask implements Labelled {
        NONE,
        HASH,
        REDACT,
        PARTIAL
    }
}
