package dev.assay.api.registry;

import dev.assay.core.Labelled;
import dev.assay.core.TableName;
import org.jspecify.annotations.Nullable;

/**
 * A table that the registry knows.
 *
 * @param alias the name without {@code _vN}, on the oldest live major
 * @param contract its id; null for bronze, and for a model without one
 */
public record TableEntry(
        TableName table,
        @Nullable TableName alias,
        @Nullable String contract,
        @Nullable String contractVersion,
        State state,
        boolean view) {

    public enum State implements Labelled {
        LIVE,
        /** Still fed, until its notice period ends. */
        DEPRECATED,
        RETIRED
    }
}
