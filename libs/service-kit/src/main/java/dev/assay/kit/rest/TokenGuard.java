package dev.assay.kit.rest;

import dev.assay.api.Problem;
import dev.assay.core.ErrorCode;
import dev.assay.core.Service;
import dev.assay.kit.ServiceConfig;
import io.quarkus.vertx.http.runtime.filters.Filters;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.util.Optional;

/** Asks for the bearer token before any route is looked up, so that no route can forget to. */
@Singleton
public class TokenGuard {
    private static final int BEFORE_ROUTES = 100;
    private static final String SCHEME = "Bearer ";

    private final byte[] token;
    private final boolean hasConsole;

    TokenGuard(ServiceConfig config) {
        this.hasConsole = config.service() == Service.QUERY;
        this.token = config.token().getBytes(StandardCharsets.UTF_8);
    }

    void install(@Observes Filters filters) {
        filters.register(this::check, BEFORE_ROUTES);
    }

    /** The token that a request presents. */
    public static Optional<String> bearerOf(RoutingContext request) {
        return Optional.ofNullable(request.request().getHeader("Authorization"))
                .filter(header -> header.regionMatches(true, 0, SCHEME, 0, SCHEME.length()))
                .map(header -> header.substring(SCHEME.length()).strip());
    }

    private void check(RoutingContext request) {
        if (isOpen(request.normalizedPath())
                || bearerOf(request).filter(this::isToken).isPresent()) {
            request.next();
            return;
        }
        request.response().putHeader("WWW-Authenticate", "Bearer");
        Problems.send(
                request,
                Problem.of(ErrorCode.UNAUTHENTICATED, "Send the stack's token as `Authorization: Bearer TOKEN`."));
    }

    /** Health, the API's description and the console's files hold no data. */
    private boolean isOpen(String path) {
        return path.equals("/q/health")
                || path.startsWith("/q/health/")
                || path.matches("/q/openapi(\\.json|\\.yaml)?")
                || (hasConsole && path.matches("/|/console(/[a-z/-]*(\\.[a-z]+)?)?"));
    }

    private boolean isToken(String presented) {
        return MessageDigest.isEqual(presented.getBytes(StandardCharsets.UTF_8), token);
    }
}
