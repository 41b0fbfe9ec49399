package dev.assay.kit.access;

import dev.assay.api.access.AccessRole;
import dev.assay.api.access.Caller;
import dev.assay.api.environments.Environment;
import dev.assay.api.registry.Done;
import dev.assay.api.registry.Plan;
import dev.assay.api.runs.Run;
import dev.assay.core.ErrorCode;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.container.ContainerResponseContext;
import jakarta.ws.rs.container.ResourceInfo;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jboss.resteasy.reactive.server.ServerRequestFilter;
import org.jboss.resteasy.reactive.server.ServerResponseFilter;
import org.jspecify.annotations.Nullable;

/** Holds each request to its route's {@link Allowed}, and puts changes and refusals in the audit log. */
public class RouteGuard {
    private static final String ENTRY = "assay.audit-entry";

    private final AuditLog log;

    RouteGuard(AuditLog log) {
        this.log = log;
    }

    /** The entry comes before the change, so that no crash can leave a change without one. */
    @ServerRequestFilter
    void before(ResourceInfo route, ContainerRequestContext request, RoutingContext http) {
        Caller caller = http.get(Access.CALLER);
        Allowed allowed = route.getResourceMethod().getAnnotation(Allowed.class);
        boolean reads = List.of("GET", "HEAD").contains(request.getMethod());
        if (allowed == null || !admits(allowed, caller, reads)) {
            throw caller.refusal(describe(http));
        }
        if (!reads && allowed.audited() && caller.role() != AccessRole.SERVICE) {
            http.put(ENTRY, log.begin(caller, describe(http)));
        }
    }

    @ServerResponseFilter
    void after(ContainerResponseContext response, RoutingContext http) {
        Caller caller = http.get(Access.CALLER);
        Long entry = http.get(ENTRY);
        if (entry == null && caller != null && response.getStatus() == ErrorCode.FORBIDDEN.httpStatus()) {
            entry = log.begin(caller, describe(http));
        }
        if (entry != null) {
            log.end(
                    entry,
                    response.getStatus(),
                    Stream.concat(
                                    Stream.ofNullable(http.<String>get(Access.NOTE)),
                                    summary(response.getEntity()).stream())
                            .collect(Collectors.joining("; ")));
        }
    }

    private static boolean admits(Allowed allowed, Caller caller, boolean reads) {
        if (caller.role() != AccessRole.SERVICE) {
            return allowed.value().includes(caller.role())
                    || (allowed.developers() && caller.role() == AccessRole.DEVELOPER);
        }
        return (reads && allowed.value().includes(AccessRole.ENGINEER))
                || Stream.of(allowed.services())
                        .anyMatch(service -> service.schema().equals(caller.name()));
    }

    private static String describe(RoutingContext http) {
        return http.request().method() + " " + http.request().uri();
    }

    private static Optional<String> summary(@Nullable Object reply) {
        if (reply instanceof Run run) {
            return Optional.of(
                    "run " + run.runId() + (run.datasets().isEmpty() ? "" : " of " + String.join(", ", run.datasets()))
                            + (run.batchId() == null ? "" : ", batch " + run.batchId()));
        }
        if (reply instanceof Environment.Applied applied) {
            return summary(applied.plan());
        }
        if (reply instanceof Plan plan) {
            return Optional.of(Stream.concat(
                            plan.contracts().stream()
                                    .map(step -> new Plan.Step(step.id() + " " + step.version(), step.action())),
                            Stream.of(plan.models(), plan.consumers(), plan.sources())
                                    .flatMap(List::stream))
                    .filter(step -> step.action() != Plan.Action.UNCHANGED)
                    .map(step -> step.action().label() + " " + step.name())
                    .collect(Collectors.joining(", ")));
        }
        return reply instanceof Done done ? Optional.of(done.message()) : Optional.empty();
    }
}
