package dev.assay.workflows.definitions;

import dev.assay.api.runs.Outcome;
import dev.assay.api.runs.PurgeRequest;
import dev.assay.api.runs.Run;
import dev.assay.core.TableName;
import dev.assay.workflows.api.Purge;
import java.util.Comparator;

public final class PurgeWorkflow implements Purge {
    private final Services services = new Services();

    /** Bronze goes last, so that a purge cut short leaves no table whose batches are gone. */
    @Override
    public Outcome run(PurgeRequest request) {
        return new Progress(Run.Kind.PURGE, request, null, null).finish(() -> {
            request.tables().stream().sorted(Comparator.reverseOrder()).forEach(this::purge);
            Downstream.clearEnvironments(services);
            return Run.Status.PUBLISHED;
        });
    }

    private void purge(TableName table) {
        switch (table.layer()) {
            case BRONZE -> services.ingest.purgeBronze(table.name());
            case SILVER, QUARANTINE -> services.silver.purgeSilver(table);
            case GOLD, PLATINUM -> services.gold.purgeModel(table);
        }
    }
}
