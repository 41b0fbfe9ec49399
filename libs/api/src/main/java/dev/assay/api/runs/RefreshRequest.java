package dev.assay.api.runs;

import dev.assay.core.TableName;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The input of the workflow {@code Refresh}: what to bring up to date, with all that is downstream of it.
 *
 * @param force builds the named models even if their SQL and inputs have not changed
 */
public record RefreshRequest(
        List<String> datasets,
        List<TableName> models,
        @Nullable Acceptance accept,
        boolean force) {
    public RefreshRequest(
            @Nullable List<String> datasets,
            @Nullable List<TableName> models,
            @Nullable Acceptance accept,
            boolean force) {
        this.datasets = datasets == null ? List.of() : datasets;
        this.models = models == null ? List.of() : models;
        this.accept = accept;
        this.force = force;
    }

    public RefreshRequest(List<String> datasets, List<TableName> models) {
        this(datasets, models, null, false);
    }
}
