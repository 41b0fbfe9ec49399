package dev.assay.query;

import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.api.Problem;
import dev.assay.core.Certificates;
import dev.assay.core.Json;
import dev.assay.core.Service;
import dev.assay.core.Sha256;
import dev.assay.kit.config.TestConfig;
import dev.assay.stack.TestCertificate;
import io.vertx.core.Future;
import io.vertx.core.Handler;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpClientOptions;
import io.vertx.core.http.HttpClientRequest;
import io.vertx.core.http.HttpClientResponse;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServer;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpVersion;
import io.vertx.core.net.KeyCertOptions;
import io.vertx.ext.web.Router;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The proxy between a real client and real servers, over both versions of HTTP. */
@Timeout(120)
@ParameterizedClass
@EnumSource(
        value = HttpVersion.class,
        names = {"HTTP_1_1", "HTTP_2"})
class FrontDoorTest {
    private static final String LOOPBACK = "127.0.0.1";

    private final Vertx vertx = Vertx.vertx();
    private final HttpVersion version;
    private final Map<Service, HttpServer> servers = new HashMap<>();
    private volatile Handler<HttpServerRequest> ingest = FrontDoorTest::echo;
    private int port;

    private record Reply(HttpClientResponse head, String body) {}

    FrontDoorTest(HttpVersion version) {
        this.version = version;
    }

    @BeforeEach
    void open() {
        Map<String, String> urls = new HashMap<>();
        for (Service service : Service.values()) {
            servers.put(
                    service,
                    listen(
                            service == Service.INGEST
                                    ? request -> ingest.handle(request)
                                    : request -> request.response().end(service.moduleName())));
            urls.put(
                    "ASSAY_URLS_" + service.name(),
                    "http://" + LOOPBACK + ":" + servers.get(service).actualPort());
        }
        Router router = Router.router(vertx);
        new FrontDoor(TestConfig.of(urls), vertx).install(router);
        router.route().last().handler(call -> call.end("its own"));
        port = listen(router).actualPort();
    }

    @AfterEach
    void close() {
        result(vertx.close());
    }

    @Test
    void eachRouteGoesToItsOwnerAndTheRestStayHere() {
        assertThat(Stream.of(
                                "/v1/datasets/orders",
                                "/v1/verdicts/orders",
                                "/v1/builds",
                                "/v1/runs?limit=1",
                                "/v1/queries",
                                "/v1/unknown",
                                "/console/")
                        .map(path -> get(path).body()))
                .containsExactly(
                        "contract-service",
                        "silver-service",
                        "gold-service",
                        "workflows",
                        "its own",
                        "its own",
                        "its own");
    }

    @Test
    void theCallersTokenAndTheServicesRefusalPassUnchanged() {
        ingest = request -> request.response()
                .setStatusCode(429)
                .putHeader("Retry-After", "3")
                .end(request.method() + " " + request.uri() + " " + request.getHeader("Authorization"));
        HttpClientRequest request = request(HttpMethod.DELETE, "/v1/positions/a%20b?name=%C3%BC")
                .putHeader("Authorization", "Bearer theirs");
        Future<Reply> replying = replyTo(request);

        result(request.end());

        Reply reply = result(replying);
        assertThat(reply.body()).isEqualTo("DELETE /v1/positions/a%20b?name=%C3%BC Bearer theirs");
        assertThat(reply.head().version()).isEqualTo(version);
        assertThat(reply.head().statusCode()).isEqualTo(429);
        assertThat(reply.head().getHeader("Retry-After")).isEqualTo("3");
    }

    @Test
    void aBodyOfUnknownLengthArrivesWhole() {
        List<String> parts = IntStream.range(0, 10)
                .mapToObj(digit -> Integer.toString(digit).repeat(100_000))
                .toList();
        HttpClientRequest request = upload().setChunked(true);
        Future<Reply> reply = replyTo(request);

        parts.forEach(part -> result(request.write(part)));
        result(request.end());

        assertThat(Sha256.of(result(reply).body())).isEqualTo(Sha256.of(String.join("", parts)));
    }

    @Test
    void aClientThatAsksBeforeItSendsIsToldToGoOn() {
        CompletableFuture<Void> told = new CompletableFuture<>();
        HttpClientRequest request = upload().putHeader("Expect", "100-continue")
                .putHeader("Content-Length", "4")
                .continueHandler(told::complete);
        Future<Reply> reply = replyTo(request);

        result(request.sendHead());
        result(Future.fromCompletionStage(told));
        result(request.end("rows"));

        assertThat(result(reply).body()).isEqualTo("rows");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anUploadThatBreaksOffDoesNotLookWholeToTheService(boolean withItsConnection) {
        Promise<Buffer> begun = Promise.promise();
        Promise<String> ending = Promise.promise();
        ingest = request -> request.handler(begun::tryComplete)
                .endHandler(end -> ending.tryComplete("whole"))
                .exceptionHandler(failure -> ending.tryComplete("broken"));
        HttpClientRequest request = upload().setChunked(true);
        result(request.write("id\n1\n"));
        result(begun.future());

        if (withItsConnection) {
            result(request.connection().close());
        } else {
            request.reset();
        }

        assertThat(result(ending.future())).isEqualTo("broken");
    }

    @Test
    void aReplyThatBreaksOffDoesNotLookWholeToTheClient() {
        Promise<HttpServerRequest> answering = Promise.promise();
        ingest = request ->
                request.response().setChunked(true).write("[1, 2").onComplete(written -> answering.complete(request));
        Promise<Buffer> begun = Promise.promise();
        Promise<String> ending = Promise.promise();
        HttpClientRequest request = request(HttpMethod.GET, "/v1/batches/orders");
        request.response()
                .onSuccess(reply -> reply.handler(begun::tryComplete)
                        .endHandler(end -> ending.tryComplete("whole"))
                        .exceptionHandler(failure -> ending.tryComplete("broken")));
        result(request.end());
        result(begun.future());

        result(result(answering.future()).connection().close());

        assertThat(result(ending.future())).isEqualTo("broken");
    }

    @Test
    void aServiceThatIsAwayIsNamedInAProblemAndTheOthersStillAnswer() {
        result(servers.get(Service.INGEST).close());
        HttpClientRequest request = upload();
        Future<Reply> reply = replyTo(request);

        // More than the buffers hold, so it is sent only if the proxy reads on.
        result(request.end(Buffer.buffer(new byte[16 << 20])));

        assertIngestIsOutOfReach(result(reply));
        assertThat(get("/v1/runs").body()).isEqualTo("workflows");
    }

    @Test
    void aServiceThatDiesWithTheWholeRequestInHandIsNamedToo() {
        ingest =
                request -> request.end().onComplete(read -> request.connection().close());

        assertIngestIsOutOfReach(get("/v1/batches/orders"));
    }

    @ParameterizedTest
    @MethodSource(TestCertificate.WRONG)
    void aServiceWithAWrongCertificateIsRefusedWithTheCause(TestCertificate wrong) {
        Certificates.trustInThisProcess(TestCertificate.ca());
        HttpServer secure = result(vertx.createHttpServer(new HttpServerOptions()
                        .setSsl(true)
                        .setKeyCertOptions(KeyCertOptions.wrap(wrong.keyManagers())))
                .requestHandler(FrontDoorTest::echo)
                .listen(0, LOOPBACK));
        Router router = Router.router(vertx);
        new FrontDoor(
                        TestConfig.of(Map.of("ASSAY_URLS_INGEST", "https://" + LOOPBACK + ":" + secure.actualPort())),
                        vertx)
                .install(router);
        port = listen(router).actualPort();

        Problem problem = Json.read(get("/v1/batches/orders").body(), Problem.class);

        assertThat(problem.code()).isEqualTo("TLS_REFUSED");
        assertThat(problem.detail()).contains("ingest-service", wrong.cause);
    }

    private static void assertIngestIsOutOfReach(Reply reply) {
        Problem problem = Json.read(reply.body(), Problem.class);
        assertThat(reply.head().statusCode()).isEqualTo(503);
        assertThat(reply.head().getHeader("Content-Type")).isEqualTo(Problem.MEDIA_TYPE);
        assertThat(problem.code()).isEqualTo("UNREACHABLE");
        assertThat(problem.detail()).startsWith("ingest-service is out of reach");
    }

    private static void echo(HttpServerRequest request) {
        request.body().onSuccess(request.response()::end);
    }

    private HttpServer listen(Handler<HttpServerRequest> handler) {
        return result(vertx.createHttpServer().requestHandler(handler).listen(0, LOOPBACK));
    }

    private HttpClientRequest request(HttpMethod method, String path) {
        return result(vertx.createHttpClient(
                        new HttpClientOptions().setProtocolVersion(version).setHttp2ClearTextUpgrade(false))
                .request(method, port, LOOPBACK, path));
    }

    private HttpClientRequest upload() {
        return request(HttpMethod.POST, "/v1/uploads?name=a.csv");
    }

    private Reply get(String path) {
        HttpClientRequest request = request(HttpMethod.GET, path);
        Future<Reply> reply = replyTo(request);
        result(request.end());
        return result(reply);
    }

    /** Call it before sending, or the start of the body may pass unread. */
    private static Future<Reply> replyTo(HttpClientRequest request) {
        return request.response().compose(head -> head.body().map(body -> new Reply(head, body.toString())));
    }

    /** The limit only keeps a broken test from hanging. */
    private static <T> T result(Future<T> future) {
        return future.toCompletionStage()
                .toCompletableFuture()
                .orTimeout(30, TimeUnit.SECONDS)
                .join();
    }
}
