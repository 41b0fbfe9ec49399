package dev.assay.ingest.app.sources;

import dev.assay.api.registry.Done;
import dev.assay.core.Service;
import dev.assay.kit.access.Allowed;
import dev.assay.kit.access.Allowed.Who;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.Path;
import org.eclipse.microprofile.openapi.annotations.Operation;

@Path("/v1/positions")
public class PositionsResource {
    private final SourceLedger ledger;

    PositionsResource(SourceLedger ledger) {
        this.ledger = ledger;
    }

    @DELETE
    @Path("{source}")
    @Allowed(value = Who.ONLY_SERVICES, services = Service.CONTRACT)
    @Operation(summary = "Forget how far a source has read, so that its next run begins at its start")
    public Done forget(String source) {
        ledger.forgetSource(source);
        return new Done("How far " + source + " had read is forgotten.", null);
    }
}
