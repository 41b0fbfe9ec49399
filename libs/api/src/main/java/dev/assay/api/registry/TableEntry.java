package dev.assay.api.registry;

import dev.assay.core.Labelled;
import dev.assay.core.TableName;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A table that the registry knows.
 *
 * @param alias the name without {@code _vN}, on the oldest live major
 * @param contract its id; null for bronze, and for a model without one
 * @param formerNames those that it has had, oldest first
 * @param movingFrom the name that it may still be stored under, until its rename has finished
 */
public record TableEntry(
        TableName table,
        @Nullable TableName alias,
        @Nullable String contract,
        @Nullable String contractVersion,
        State state,
        boolean view,
        List<TableName> formerNames,
        @Nullable TableName movingFrom) {

    /** With or without {@code _vN}. */
    public boolean wasCalled(TableName name) {
        return formerNames.stream()
                .anyMatch(former -> former.equals(name)
                        || (former.layer() == name.layer() && former.stem().equals(name.name())));
    }

    /** Where to look for its rows, in one read of the catalog. At most one of them exists. */
    public List<TableName> storedAs() {
        return movingFrom == null ? List.of(table) : List.of(table, movingFrom);
    }

    public enum State implements Labelled {
        LIVE,
        /** Still fed, until its notice period ends. */
        DEPRECATED,
        RETIRED
    }
}
