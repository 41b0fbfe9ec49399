package dev.assay.ingest.app.bronze;

import dev.assay.api.maintenance.Verification;
import dev.assay.core.Layer;
import dev.assay.core.TableName;
import dev.assay.engine.Engine;
import dev.assay.kit.access.Allowed;
import dev.assay.kit.access.Allowed.Who;
import dev.assay.kit.registry.RegistryClient;
import dev.assay.kit.rest.HangUp;
import dev.assay.maintenance.FileCheck;
import dev.assay.tables.Lake;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Context;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.Operation;

@Path("/v1/verifications/bronze")
public class VerificationsResource {
    private final Lake lake;
    private final Engine engine;
    private final RegistryClient registry;

    VerificationsResource(Lake lake, Engine engine, RegistryClient registry) {
        this.lake = lake;
        this.engine = engine;
        this.registry = registry;
    }

    @POST
    @Path("{name}")
    @Allowed(value = Who.ENGINEERS, audited = false)
    @Operation(summary = "Check that a bronze table's files are whole")
    public List<Verification> bronze(String name, @Context RoutingContext http) {
        TableName table =
                registry.directory().resolve(new TableName(Layer.BRONZE, name)).table();
        return new FileCheck(lake, engine, HangUp.of(http)).verify(List.of(table));
    }
}
