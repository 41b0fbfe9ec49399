package dev.assay.api.serving;

import dev.assay.core.Labelled;
import dev.assay.core.TableName;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A table in PostgreSQL that holds a model's rows.
 *
 * @param name in PostgreSQL: the model's own, or its alias
 * @param source the table whose rows it holds, at {@code version}; null if the first copy has yet to succeed
 * @param problem why it is not current
 */
public record ServedCopy(
        TableName name,
        State state,
        @Nullable TableName source,
        @Nullable Long version,
        @Nullable Instant copiedAt,
        @Nullable String problem) {

    public enum State implements Labelled {
        CURRENT,
        /** For a reason that passes by itself. */
        BEHIND,
        /** Until somebody removes the cause. */
        STUCK
    }

    /** For a copy that is not current. */
    public String trouble() {
        return name + " in PostgreSQL is " + state.label() + ": " + problem;
    }
}
