package dev.assay.api.runs;

import dev.assay.core.TableName;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The input of the workflow {@code Refresh}: what to bring up to date, with all that is downstream of it. */
public record RefreshRequest(List<String> datasets, List<TableName> models) {
    public RefreshRequest(@Nullable List<String> datasets, @Nullable List<TableName> models) {
        this.datasets = datasets == null ? List.of() : datasets;
        this.models = models == null ? List.of() : models;
    }
}
