package dev.assay.query;

import dev.assay.api.access.AccessRole;
import dev.assay.api.environments.Difference;
import dev.assay.api.environments.OpenEnvironment;
import dev.assay.client.ApiClient;
import dev.assay.core.Cancellation;
import dev.assay.core.Layer;
import dev.assay.engine.EngineSettings;
import dev.assay.engine.duckdb.DuckDbEngine;
import dev.assay.kit.access.Access;
import dev.assay.kit.access.Allowed;
import dev.assay.kit.access.Allowed.Who;
import dev.assay.kit.rest.HangUp;
import dev.assay.maintenance.FileCheck;
import dev.assay.models.TrialTables;
import dev.assay.tables.Lake;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Context;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.Operation;

@Path("/v1/diffs")
public class DiffsResource {
    private final QuerySlots slots;
    private final Access access;
    private final Lake lake;
    private final EngineSettings settings;
    private final ApiClient services;

    DiffsResource(Lake lake, EngineSettings settings, ApiClient services, QuerySlots slots, Access access) {
        this.access = access;
        this.slots = slots;
        this.lake = lake;
        this.settings = settings;
        this.services = services;
    }

    @GET
    @Path("{environment}")
    @Allowed(value = Who.ENGINEERS, developers = true)
    @Operation(
            summary =
                    "How the rows and totals of an environment's tables differ from production's, over the same batches")
    public Difference diff(String environment, @Context RoutingContext http) {
        if (access.caller().role() == AccessRole.SERVICE) {
            throw access.caller().refusal("read totals");
        }
        Cancellation callerLeft = HangUp.of(http);
        return new FileCheck(lake, new DuckDbEngine(settings), callerLeft)
                .reading(List::of, () -> compare(environment, callerLeft));
    }

    private Difference compare(String environment, Cancellation callerLeft) {
        EnvironmentTables versions =
                EnvironmentTables.open(lake, () -> services.environments().open(environment));
        OpenEnvironment open = versions.environment();
        TrialTables tables = versions.overlay();
        Difference difference = slots.run(() -> new Difference(
                open.name(),
                open.trial().asOf(),
                open.trial().tables().stream()
                        .filter(table -> table.layer() != Layer.QUARANTINE)
                        .sorted()
                        .map(table -> new Difference.Table(
                                table,
                                tables.movementOf(table, settings, callerLeft).orElse(null),
                                open.trial().troubles().get(table),
                                tables.hasCounterpart(table)))
                        .toList()));
        versions.requireUnreplaced();
        return difference;
    }
}
