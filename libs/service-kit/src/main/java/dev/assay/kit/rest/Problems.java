package dev.assay.kit.rest;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.exc.MismatchedInputException;
import dev.assay.api.Busy;
import dev.assay.api.IcebergError;
import dev.assay.api.Problem;
import dev.assay.api.Routes;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.core.Json;
import dev.assay.kit.config.ServiceConfig;
import dev.assay.kit.outage.DatabaseOutage;
import dev.assay.kit.outage.FullDisk;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.WebApplicationException;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import java.sql.SQLException;
import java.util.Optional;
import org.jboss.logging.Logger;
import org.jboss.resteasy.reactive.server.ServerExceptionMapper;
import org.jspecify.annotations.Nullable;

/** Answers every error as RFC 9457 says, with a stable code; in the catalog, as Iceberg's protocol says. */
public class Problems {
    private static final Logger LOG = Logger.getLogger(Problems.class);

    /** The class of SQLSTATE for a value that PostgreSQL cannot hold. */
    private static final String DATA_EXCEPTION = "22";

    private final String service;
    private final FullDisk disk = FullDisk.ofThisService();

    Problems(ServiceConfig config) {
        this.service = config.service().moduleName();
    }

    /** For handlers below the REST layer. */
    public static void send(RoutingContext request, Problem problem) {
        request.request().resume();
        request.response()
                .setStatusCode(problem.status())
                .putHeader("Content-Type", mediaType(request))
                .end(body(request, problem));
    }

    /** A field of a request's body, which JSON may leave out whatever the record says. */
    public static <T> T required(@Nullable T value, String name) {
        if (value == null) {
            throw new AssayException(ErrorCode.BAD_REQUEST, "The request lacks " + name + ".");
        }
        return value;
    }

    // Quarkus has a mapper of its own for this type, which would be nearer than the one below.
    @ServerExceptionMapper
    Response mismatch(MismatchedInputException failure, RoutingContext request) {
        return any(failure, request);
    }

    @ServerExceptionMapper
    Response any(Exception failure, RoutingContext request) {
        Problem problem = problemFor(failure);
        Response.ResponseBuilder reply =
                Response.status(problem.status()).type(mediaType(request)).entity(body(request, problem));
        if (failure instanceof Busy busy) {
            reply.header(Busy.RETRY_AFTER, busy.retryAfter().toSeconds());
        }
        return reply.build();
    }

    private static String mediaType(RoutingContext request) {
        return isForCatalog(request) ? MediaType.APPLICATION_JSON : Problem.MEDIA_TYPE;
    }

    private static String body(RoutingContext request, Problem problem) {
        return Json.write(isForCatalog(request) ? IcebergError.of(problem) : problem);
    }

    private static boolean isForCatalog(RoutingContext request) {
        return request.normalizedPath().startsWith(Routes.CATALOG);
    }

    private Problem problemFor(Exception failure) {
        Optional<AssayException> full = disk.behind(failure, service);
        if (full.isPresent()) {
            return problemFor(full.get());
        }
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof AssayException known) {
                return Problem.of(known.code(), known.getMessage());
            }
            if (cause instanceof SQLException sql
                    && String.valueOf(sql.getSQLState()).startsWith(DATA_EXCEPTION)) {
                return Problem.of(
                        ErrorCode.BAD_REQUEST, "The request has a NUL character, or a value out of all range.");
            }
        }
        Optional<AssayException> outage = DatabaseOutage.behind(failure, service);
        if (outage.isPresent()) {
            return problemFor(outage.get());
        }
        Throwable unreadable = failure instanceof WebApplicationException ? failure.getCause() : failure;
        if (unreadable instanceof JsonProcessingException json) {
            return Problem.of(
                    ErrorCode.BAD_REQUEST,
                    "The body is not the JSON that this route takes: " + json.getOriginalMessage());
        }
        if (failure instanceof WebApplicationException web && web.getResponse().getStatus() < 500) {
            int status = web.getResponse().getStatus();
            return Problem.of(
                    status == ErrorCode.NOT_FOUND.httpStatus() ? ErrorCode.NOT_FOUND : ErrorCode.BAD_REQUEST,
                    status,
                    web.getResponse().getStatusInfo().getReasonPhrase() + ". /q/openapi describes the routes of "
                            + service + ".");
        }
        LOG.error("A request failed", failure);
        return Problem.of(
                ErrorCode.INTERNAL, service + " failed: " + failure + ". Its log has more; see `assay status`.");
    }
}
