package dev.assay.query.console;

import dev.assay.api.query.SignIn;
import dev.assay.kit.access.Allowed;
import dev.assay.kit.access.Allowed.Who;
import dev.assay.kit.access.TokenGuard;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Context;
import org.eclipse.microprofile.openapi.annotations.Operation;

@Path("/v1/sign-ins")
public class SignInsResource {
    private final ConsoleDoor door;

    SignInsResource(ConsoleDoor door) {
        this.door = door;
    }

    @POST
    @Allowed(value = Who.EVERYONE, audited = false)
    @Operation(summary = "A link that signs one browser in to the console with the caller's token, within an hour")
    public SignIn create(@Context RoutingContext call) {
        return door.invite(TokenGuard.bearerOf(call).orElseThrow());
    }
}
