package dev.assay.silver.app;

import dev.assay.api.maintenance.Verification;
import dev.assay.core.Cancellation;
import dev.assay.core.Layer;
import dev.assay.core.TableName;
import dev.assay.engine.Engine;
import dev.assay.engine.EngineSettings;
import dev.assay.kit.access.Allowed;
import dev.assay.kit.access.Allowed.Who;
import dev.assay.kit.registry.RegistryClient;
import dev.assay.kit.rest.HangUp;
import dev.assay.models.ModelVerifier;
import dev.assay.silver.Order;
import dev.assay.silver.SilverTables;
import dev.assay.tables.Lake;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Context;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.Operation;

@Path("/v1/verifications/silver")
public class VerificationsResource {
    private final Lake lake;
    private final Engine engine;
    private final EngineSettings settings;
    private final RegistryClient registry;
    private final RegisteredRelatives datasets;
    private final SilverTables silver;

    VerificationsResource(
            Lake lake,
            Engine engine,
            EngineSettings settings,
            RegistryClient registry,
            RegisteredRelatives datasets,
            PostgresLedger ledger) {
        this.lake = lake;
        this.engine = engine;
        this.settings = settings;
        this.registry = registry;
        this.datasets = datasets;
        this.silver = new SilverTables(lake, engine, ledger, datasets);
    }

    @POST
    @Path("{name}")
    @Allowed(value = Who.ENGINEERS, audited = false)
    @Operation(
            summary = "Hold a silver table, with its history and quarantine, against a rebuild; nothing is published")
    public List<Verification> silver(String name, @Context RoutingContext http) {
        TableName table =
                registry.directory().resolve(new TableName(Layer.SILVER, name)).table();
        Cancellation callerLeft = HangUp.of(http);
        return SilverUpgrades.majorOf(table, registry, datasets)
                .map(major -> silver.verify(major, new Order("verify", null, callerLeft)))
                .orElseGet(() -> new ModelVerifier(lake, engine, settings, callerLeft).verify(registry.model(table)));
    }
}
