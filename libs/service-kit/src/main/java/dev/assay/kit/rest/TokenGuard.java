package dev.assay.kit.rest;

import dev.assay.api.Problem;
import dev.assay.core.ErrorCode;
import dev.assay.kit.ServiceConfig;
import io.quarkus.vertx.http.runtime.filters.Filters;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import org.jspecify.annotations.Nullable;

/** Asks for the bearer token before any route is looked up, so that no route can forget to. */
@Singleton
public class TokenGuard {
    private static final int BEFORE_ROUTES = 100;
    private static final String SCHEME = "Bearer ";

    private final byte[] token;

    TokenGuard(ServiceConfig config) {
        this.token = config.token().getBytes(StandardCharsets.UTF_8);
    }

    void install(@Observes Filters filters) {
        filters.register(this::check, BEFORE_ROUTES);
    }

    private void check(RoutingContext request) {
        if (isOpen(request.normalizedPath()) || hasToken(request.request().getHeader("Authorization"))) {
            request.next();
            return;
        }
        request.response().putHeader("WWW-Authenticate", "Bearer");
        Problems.send(
                request,
                Problem.of(ErrorCode.UNAUTHENTICATED, "Send the stack's token as `Authorization: Bearer TOKEN`."));
    }

    /** Health and the API's description hold no data. */
    private static boolean isOpen(String path) {
        return path.equals("/q/health")
                || path.startsWith("/q/health/")
                || path.matches("/q/openapi(\\.json|\\.yaml)?");
    }

    private boolean hasToken(@Nullable String header) {
        return header != null
                && header.regionMatches(true, 0, SCHEME, 0, SCHEME.length())
                && MessageDigest.isEqual(
                        header.substring(SCHEME.length()).strip().getBytes(StandardCharsets.UTF_8), token);
    }
}
