package dev.assay.query;

import dev.assay.api.Busy;
import dev.assay.api.Problem;
import dev.assay.api.Routes;
import dev.assay.core.ErrorCode;
import dev.assay.core.Service;
import dev.assay.kit.config.ServiceConfig;
import dev.assay.kit.rest.Problems;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpClientRequest;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.core.http.PoolOptions;
import io.vertx.core.http.RequestOptions;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.net.URI;
import java.util.List;

/** Passes the other services' routes on, under the caller's own token, so that one URL serves the whole API. */
@Singleton
public class FrontDoor {
    private static final List<String> PASSED_HEADERS =
            List.of("Authorization", "Accept", "Content-Type", "Content-Length", "Idempotency-Key");
    private static final List<String> RETURNED_HEADERS = List.of("Content-Type", Busy.RETRY_AFTER);
    /** Each client that waits for a run holds one. */
    private static final int CONNECTIONS_PER_SERVICE = 256;

    private final ServiceConfig config;
    private final HttpClient client;

    FrontDoor(ServiceConfig config, Vertx vertx) {
        this.config = config;
        this.client = vertx.createHttpClient(
                new HttpClientOptions(), new PoolOptions().setHttp1MaxSize(CONNECTIONS_PER_SERVICE));
    }

    void install(@Observes Router router) {
        router.route("/v1/*")
                .order(0)
                .handler(call -> Routes.ownerOf(call.normalizedPath())
                        .filter(owner -> owner != Service.QUERY)
                        .ifPresentOrElse(owner -> forward(call, owner), call::next));
    }

    private void forward(RoutingContext call, Service owner) {
        HttpServerRequest request = call.request().pause();
        URI base = config.urls().of(owner);
        RequestOptions options = new RequestOptions()
                .setMethod(request.method())
                .setAbsoluteURI(base.toString())
                .setURI(call.normalizedPath() + (request.query() == null ? "" : "?" + request.query()));
        PASSED_HEADERS.stream()
                .filter(request.headers()::contains)
                .forEach(name -> options.putHeader(name, request.getHeader(name)));
        client.request(options)
                .compose(onward -> send(request, onward))
                .onSuccess(reply -> relay(reply, call.response()))
                .onFailure(cause -> Problems.send(
                        call,
                        Problem.of(
                                ErrorCode.UNREACHABLE,
                                owner.moduleName() + " is out of reach (" + cause.getMessage()
                                        + "). See `assay status`.")));
    }

    /** A body that breaks off must break off on the other side too; ending it would make it look whole. */
    private static Future<HttpClientResponse> send(HttpServerRequest request, HttpClientRequest onward) {
        onward.setChunked(!request.headers().contains(HttpHeaders.CONTENT_LENGTH));
        if ("100-continue".equalsIgnoreCase(request.getHeader(HttpHeaders.EXPECT))) {
            request.response().writeContinue();
        }
        request.pipe().endOnFailure(false).to(onward).onFailure(cause -> onward.reset());
        return onward.response();
    }

    private static void relay(HttpClientResponse reply, HttpServerResponse response) {
        response.setStatusCode(reply.statusCode()).setChunked(true);
        RETURNED_HEADERS.stream()
                .filter(reply.headers()::contains)
                .forEach(name -> response.putHeader(name, reply.getHeader(name)));
        reply.pipe().endOnFailure(false).to(response).onFailure(cause -> response.reset());
    }
}
