package dev.assay.query;

import dev.assay.api.Problem;
import dev.assay.api.Routes;
import dev.assay.core.ErrorCode;
import dev.assay.core.Json;
import dev.assay.core.Service;
import dev.assay.core.TlsFault;
import dev.assay.kit.config.ServiceConfig;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClient;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.PoolOptions;
import io.vertx.core.http.RequestOptions;
import io.vertx.ext.web.Router;
import io.vertx.httpproxy.Body;
import io.vertx.httpproxy.HttpProxy;
import io.vertx.httpproxy.ProxyContext;
import io.vertx.httpproxy.ProxyInterceptor;
import io.vertx.httpproxy.ProxyOptions;
import io.vertx.httpproxy.ProxyResponse;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.Map;

/** Passes the other services' routes on, under the caller's own token, so that one URL serves the whole API. */
@Singleton
public class FrontDoor {
    /** Each client that waits for a run holds one, and the senders of events alone may hold 500. */
    private static final int CONNECTIONS_PER_SERVICE = 1024;

    private final Map<Service, HttpProxy> proxies = new EnumMap<>(Service.class);

    FrontDoor(ServiceConfig config, Vertx vertx) {
        HttpClient client = vertx.createHttpClient(
                new HttpClientOptions(), new PoolOptions().setHttp1MaxSize(CONNECTIONS_PER_SERVICE));
        for (Service owner : EnumSet.complementOf(EnumSet.of(Service.QUERY))) {
            String base = config.urls().of(owner).toString();
            proxies.put(
                    owner,
                    HttpProxy.reverseProxy(new ProxyOptions().setSupportWebSocket(false), client)
                            .origin(call -> client.request(new RequestOptions().setAbsoluteURI(base)))
                            .addInterceptor(new Outage(owner)));
        }
    }

    void install(@Observes Router router) {
        router.route("/v1/*")
                .order(0)
                .handler(call -> Routes.ownerOf(call.normalizedPath())
                        .map(proxies::get)
                        .ifPresentOrElse(proxy -> proxy.handle(prepared(call.request())), call::next));
    }

    /** The proxy answers no {@code Expect}, and takes a body of unknown length only if it is said to come in chunks. */
    private static HttpServerRequest prepared(HttpServerRequest request) {
        if ("100-continue".equalsIgnoreCase(request.getHeader(HttpHeaders.EXPECT))) {
            request.headers().remove(HttpHeaders.EXPECT);
            request.response().writeContinue();
        }
        if (!request.headers().contains(HttpHeaders.CONTENT_LENGTH)) {
            request.headers().set(HttpHeaders.TRANSFER_ENCODING, HttpHeaders.CHUNKED);
        }
        return request.pause();
    }

    /** Names the service that is away, where the proxy would give a bare 502. */
    private record Outage(Service owner) implements ProxyInterceptor {
        @Override
        public Future<ProxyResponse> handleProxyRequest(ProxyContext call) {
            return call.sendRequest().otherwise(cause -> {
                Problem problem = TlsFault.behind(cause)
                        .map(fault -> Problem.of(
                                ErrorCode.TLS_REFUSED,
                                "The front door refuses " + owner.moduleName() + ": " + fault.advice() + "."))
                        .orElseGet(() -> Problem.of(
                                ErrorCode.UNREACHABLE,
                                owner.moduleName() + " is out of reach (" + cause.getMessage()
                                        + "). See `assay status`."));
                // Over HTTP/2, releasing a request that has been read to its end throws, and no reply would be sent.
                if (!call.request().proxiedRequest().isEnded()) {
                    call.request().release();
                }
                return call.request()
                        .response()
                        .setStatusCode(problem.status())
                        .putHeader(HttpHeaders.CONTENT_TYPE, Problem.MEDIA_TYPE)
                        .setBody(Body.body(Buffer.buffer(Json.write(problem))));
            });
        }
    }
}
