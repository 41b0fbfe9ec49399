package dev.assay.registry.lifecycle;

import dev.assay.api.runs.RefreshRequest;
import dev.assay.core.TableName;
import java.util.List;

/** What a change to the registry did, and what must follow in the tables once it is saved. */
public record Effect(String message, RefreshRequest refresh, List<TableName> purge) {
    static Effect of(String message) {
        return refreshing(message, List.of(), List.of());
    }

    static Effect refreshing(String message, List<String> datasets, List<TableName> models) {
        return new Effect(message, new RefreshRequest(datasets, models), List.of());
    }

    static Effect purging(String message, List<TableName> tables) {
        return new Effect(message, new RefreshRequest(List.of(), List.of()), tables);
    }
}
