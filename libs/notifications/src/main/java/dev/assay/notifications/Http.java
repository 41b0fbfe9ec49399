package dev.assay.notifications;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.assay.core.TlsFault;
import java.io.ByteArrayOutputStream;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpTimeoutException;
import java.nio.channels.UnresolvedAddressException;
import java.time.Clock;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import javax.net.ssl.SSLException;

/** Makes one request, bounded in time and in memory. */
final class Http {
    private final HttpClient client;
    private final Duration timeout;
    private final Clock clock;

    Http(Duration timeout, Clock clock) {
        this.timeout = timeout;
        this.clock = clock;
        // A redirect could lead off the list of allowed hosts.
        this.client = HttpClient.newBuilder()
                .followRedirects(HttpClient.Redirect.NEVER)
                .version(HttpClient.Version.HTTP_1_1)
                .connectTimeout(timeout)
                .build();
    }

    static HttpRequest.Builder post(URI url, String json) {
        return HttpRequest.newBuilder(url)
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofString(json, UTF_8));
    }

    /** @param keptBytes how much of the answer's body to keep */
    Reply send(HttpRequest.Builder request, int keptBytes) throws SendFailure, InterruptedException {
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        CompletableFuture<HttpResponse<Void>> exchange = client.sendAsync(
                request.header("User-Agent", "Assay").build(),
                HttpResponse.BodyHandlers.ofByteArrayConsumer(chunk -> chunk.ifPresent(
                        bytes -> body.write(bytes, 0, Math.min(bytes.length, keptBytes - body.size())))));
        try {
            // A request's own time-out ends with the headers; this one covers the body too.
            HttpResponse<Void> response = exchange.get(timeout.toMillis(), TimeUnit.MILLISECONDS);
            return new Reply(response.statusCode(), response.headers(), body.toString(UTF_8), clock.instant());
        } catch (TimeoutException | ExecutionException e) {
            throw SendFailure.passing(describe(e));
        } finally {
            exchange.cancel(true);
        }
    }

    /** Goes by types alone, as the client's messages may quote what a server echoed of the URL. */
    private String describe(Exception failure) {
        String description = "the connection broke, or the answer was not HTTP";
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof TimeoutException || cause instanceof HttpTimeoutException) {
                return "no answer within %s (%s)".formatted(timeout, SettingsReader.TIMEOUT);
            } else if (cause instanceof SSLException) {
                return TlsFault.behind(cause)
                        .map(fault -> "the host is refused: " + fault.advice())
                        .orElse("TLS failed; check that the host serves HTTPS");
            } else if (cause instanceof UnresolvedAddressException) {
                return "the host's name was not found";
            } else if (cause instanceof ConnectException) {
                description = "could not connect";
            }
        }
        return description;
    }
}
