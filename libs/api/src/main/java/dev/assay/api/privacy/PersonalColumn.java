package dev.assay.api.privacy;

import dev.assay.core.Labelled;
import org.jspecify.annotations.Nullable;

/**
 * A model's column whose values come from personal data.
 *
 * @param kind of person, for an id or a reference
 */
public record PersonalColumn(String name, Use use, @Nullable String kind) {

    public enum Use implements Labelled {
        /** The id of the person whose row it is. */
        ID,
        /** The id of somebody whom the row only refers to. */
        REFERENCE,
        /** Another personal value, as it came or hashed. */
        COPY,
        /** Anything computed from those, in which they cannot be recognised. */
        DERIVED
    }
}
