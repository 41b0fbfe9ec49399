package dev.assay.registry.access;

import static dev.assay.kit.rest.Problems.required;

import dev.assay.api.Page;
import dev.assay.api.access.AccessRole;
import dev.assay.api.access.AuditEntry;
import dev.assay.api.access.Caller;
import dev.assay.api.access.Token;
import dev.assay.api.access.TokenRequest;
import dev.assay.api.registry.Done;
import dev.assay.contracts.model.Span;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.kit.access.Access;
import dev.assay.kit.access.Allowed;
import dev.assay.kit.access.Allowed.Who;
import dev.assay.kit.access.AuditLog;
import dev.assay.kit.rest.Paging;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import java.time.Clock;
import java.util.List;
import java.util.Objects;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.jboss.resteasy.reactive.ResponseStatus;

@Path("/v1")
public class AccessResource {
    private final TokenStore tokens;
    private final AuditLog audit;
    private final Access access;
    private final Clock clock;

    AccessResource(TokenStore tokens, AuditLog audit, Access access, Clock clock) {
        this.tokens = tokens;
        this.audit = audit;
        this.access = access;
        this.clock = clock;
    }

    @GET
    @Path("me")
    @Allowed(Who.EVERYONE)
    @Operation(summary = "Whose this token is, and what it is limited to")
    public Caller me() {
        return access.caller();
    }

    @POST
    @Path("tokens")
    @Allowed(Who.ADMINS)
    @ResponseStatus(201)
    @Operation(summary = "Make a token; this reply is the only one that has it")
    public Token create(TokenRequest request) {
        AccessRole role = required(required(request, "a body").role(), "role");
        String id = tokens.newId();
        String name = Objects.requireNonNullElse(request.name(), role.label() + "-" + id);
        if (!name.matches("[\\p{L}\\p{N}][\\p{L}\\p{N}@._ -]{0,99}")) {
            throw new AssayException(
                    ErrorCode.BAD_REQUEST, "A token's name has up to 100 letters, digits, spaces and any of @ . _ -");
        }
        Caller holder = Caller.of(
                name,
                role,
                Objects.requireNonNullElse(request.layers(), List.of()),
                Objects.requireNonNullElse(request.datasets(), List.of()));
        access.note(name + ", " + role.label());
        return tokens.create(
                id,
                holder,
                request.expiresIn() == null
                        ? null
                        : Span.tryParse(request.expiresIn())
                                .orElseThrow(() -> new AssayException(
                                        ErrorCode.BAD_REQUEST,
                                        "\"" + request.expiresIn()
                                                + "\" is not a length of time. Write it as in P90D or `12 hours`."))
                                .after(clock.instant()));
    }

    @GET
    @Path("tokens")
    @Allowed(Who.ADMINS)
    @Operation(summary = "The tokens, without their secrets")
    public Page<Token> list(@BeanParam Paging paging) {
        return paging.byName(tokens.all().stream(), token -> token.name() + " " + token.id());
    }

    @DELETE
    @Path("tokens/{id}")
    @Allowed(Who.ADMINS)
    @Operation(summary = "Revoke a token, by its id or its name")
    public Done revoke(String id) {
        return new Done("The token " + tokens.revoke(id).name() + " is revoked.", null);
    }

    @GET
    @Path("audit")
    @Allowed(Who.ADMINS)
    @Operation(summary = "Who changed, erased or forced what, and who was refused, newest first")
    public Page<AuditEntry> audit(@BeanParam Paging paging) {
        return Page.of(
                audit.list(paging.below(), paging.size() + 1), paging.size(), entry -> Long.toString(entry.id()));
    }
}
