package dev.assay.registry.rest;

import dev.assay.api.batches.Preview;
import dev.assay.api.batches.Reliance;
import dev.assay.api.registry.DatasetMajor;
import dev.assay.api.registry.Proposal;
import dev.assay.client.ApiClient;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.core.Finding;
import dev.assay.core.Layer;
import dev.assay.registry.planning.Previewer;
import dev.assay.registry.workflow.RunDispatcher;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Asks silver-service for the previews of one request, each once. */
final class SilverPreviews implements Previewer {
    private final ApiClient services;
    private final RunDispatcher runs;
    private final boolean required;
    private final Map<Proposal, Optional<Preview>> known = new HashMap<>();
    private final Map<DatasetMajor, Reliance> reliances = new HashMap<>();
    private final List<Finding> warnings = new ArrayList<>();
    private boolean asking = true;

    /** @param required false for a change, whose rebuild makes the same checks, and so is safe while silver is down */
    SilverPreviews(ApiClient services, RunDispatcher runs, boolean required) {
        this.services = services;
        this.runs = runs;
        this.required = required;
    }

    @Override
    public Optional<Preview> preview(Proposal proposal) {
        return asking ? known.computeIfAbsent(proposal, this::ask) : known.getOrDefault(proposal, Optional.empty());
    }

    Reliance reliance(DatasetMajor major) {
        return asking
                ? reliances.computeIfAbsent(major, services.silver()::reliance)
                : reliances.getOrDefault(major, Reliance.NONE);
    }

    /** For use under the registry's lock, where nothing may wait for another service. */
    void stopAsking() {
        asking = false;
    }

    List<Finding> warnings() {
        return warnings;
    }

    private Optional<Preview> ask(Proposal proposal) {
        runs.finishPurges(table -> (table.layer() == Layer.BRONZE || table.layer() == Layer.QUARANTINE)
                && table.dataset().equals(proposal.dataset()));
        if (!warnings.isEmpty()) {
            return Optional.empty();
        }
        try {
            return Optional.of(services.silver().preview(proposal));
        } catch (AssayException e) {
            if (required || e.code() != ErrorCode.UNREACHABLE) {
                throw e;
            }
            warnings.add(new Finding(
                    Finding.Severity.WARNING,
                    "contracts",
                    0,
                    "They were not tried on the stored rows; the run checks them instead. " + e.getMessage()));
            return Optional.empty();
        }
    }
}
