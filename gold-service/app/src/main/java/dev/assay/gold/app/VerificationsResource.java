package dev.assay.gold.app;

import dev.assay.api.maintenance.Verification;
import dev.assay.api.registry.Model;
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
import dev.assay.tables.Lake;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Context;
import java.util.ArrayList;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.Operation;

@Path("/v1/verifications")
public class VerificationsResource {
    private final Lake lake;
    private final Engine engine;
    private final EngineSettings settings;
    private final RegistryClient registry;
    private final Serving serving;

    VerificationsResource(Lake lake, Engine engine, EngineSettings settings, RegistryClient registry, Serving serving) {
        this.lake = lake;
        this.engine = engine;
        this.settings = settings;
        this.registry = registry;
        this.serving = serving;
    }

    @POST
    @Path("gold/{name}")
    @Allowed(value = Who.ENGINEERS, audited = false)
    @Operation(summary = "Hold a gold table against a rebuild, and its copies against it; nothing is published")
    public List<Verification> gold(String name, @Context RoutingContext http) {
        return verify(new TableName(Layer.GOLD, name), HangUp.of(http));
    }

    @POST
    @Path("platinum/{name}")
    @Allowed(value = Who.ENGINEERS, audited = false)
    @Operation(summary = "The same for a platinum table")
    public List<Verification> platinum(String name, @Context RoutingContext http) {
        return verify(new TableName(Layer.PLATINUM, name), HangUp.of(http));
    }

    private List<Verification> verify(TableName name, Cancellation cancellation) {
        Model model = registry.model(registry.directory().resolve(name).table());
        List<Verification> found =
                new ArrayList<>(new ModelVerifier(lake, engine, settings, cancellation).verify(model));
        boolean damaged = found.stream()
                .anyMatch(each -> each.failed()
                        && each.subject() == Verification.Subject.FILES
                        && each.table().equals(model.table()));
        if (!damaged) {
            found.addAll(serving.verify(model.table(), cancellation));
        }
        return found;
    }
}
