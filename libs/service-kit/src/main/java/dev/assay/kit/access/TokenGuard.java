package dev.assay.kit.access;

import dev.assay.api.Problem;
import dev.assay.api.access.Caller;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.core.Service;
import dev.assay.kit.background.GroupedCalls;
import dev.assay.kit.config.ServiceConfig;
import dev.assay.kit.rest.Problems;
import io.quarkus.vertx.http.runtime.filters.Filters;
import io.vertx.core.Future;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.util.Collections;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.regex.Pattern;

/** Asks for the bearer token before any route is looked up, so that no route can forget to. */
@Singleton
public class TokenGuard {
    private static final int BEFORE_ROUTES = 100;
    private static final String SCHEME = "Bearer ";
    private static final Pattern DESCRIPTION = Pattern.compile("/q/openapi(\\.json|\\.yaml)?");
    private static final Pattern CONSOLE = Pattern.compile("/|/console(/[a-z/-]*(\\.[a-z]+)?)?");

    /** Requests that come together with one token share a lookup, which begins after each of them has come. */
    private final GroupedCalls<String, RoutingContext, Optional<Caller>> lookups;

    private final Service service;

    TokenGuard(Callers callers, ServiceConfig config, ExecutorService pool) {
        this.lookups =
                new GroupedCalls<>(pool, (token, requests) -> Collections.nCopies(requests.size(), callers.of(token)));
        this.service = config.service();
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
        if (isOpen(request.normalizedPath())) {
            request.next();
            return;
        }
        // Else the start of the body would go by while the database is asked.
        request.request().pause();
        Future.fromCompletionStage(
                        bearerOf(request)
                                .map(token -> lookups.submit(token, request))
                                .orElseGet(() -> CompletableFuture.completedFuture(Optional.empty())),
                        request.vertx().getOrCreateContext())
                .onSuccess(caller -> caller.ifPresentOrElse(known -> admit(request, known), () -> turnAway(request)))
                .onFailure(
                        cause -> Problems.send(
                                request,
                                cause instanceof AssayException known
                                        ? Problem.of(known.code(), known.getMessage())
                                        : Problem.of(
                                                ErrorCode.UNREACHABLE,
                                                service.moduleName()
                                                        + " cannot check the token: PostgreSQL or the identity provider is out of reach. See `assay status`.")));
    }

    private static void admit(RoutingContext request, Caller caller) {
        // The metrics name every dataset, and are no route of ours.
        if (request.normalizedPath().startsWith("/q/") && !Allowed.Who.ENGINEERS.includes(caller.role())) {
            Problems.send(
                    request,
                    Problem.of(
                            ErrorCode.FORBIDDEN,
                            caller.refusal("read the metrics").getMessage()));
            return;
        }
        request.put(Access.CALLER, caller).next();
    }

    private static void turnAway(RoutingContext request) {
        request.response().putHeader("WWW-Authenticate", "Bearer");
        Problems.send(
                request,
                Problem.of(
                        ErrorCode.UNAUTHENTICATED,
                        "Send a token that has neither expired nor been revoked, as `Authorization: Bearer TOKEN`."));
    }

    /** Health, the API's description and the console's files hold no data. */
    private boolean isOpen(String path) {
        return path.equals("/q/health")
                || path.startsWith("/q/health/")
                || DESCRIPTION.matcher(path).matches()
                || (service == Service.QUERY && CONSOLE.matcher(path).matches());
    }
}
