package dev.assay.client;

import com.fasterxml.jackson.core.JacksonException;
import dev.assay.api.Busy;
import dev.assay.api.Problem;
import dev.assay.api.Routes;
import dev.assay.api.query.QueryRequest;
import dev.assay.client.ApiClient.Body;
import dev.assay.client.ApiClient.Reply;
import dev.assay.core.AssayException;
import dev.assay.core.Causes;
import dev.assay.core.ErrorCode;
import dev.assay.core.Json;
import dev.assay.core.Service;
import dev.assay.core.TlsFault;
import java.io.CharConversionException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.ConnectException;
import java.net.HttpURLConnection;
import java.net.SocketException;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLSocketFactory;
import org.jspecify.annotations.Nullable;

/**
 * Sends requests, and throws what is refused. It is built on the JDK's older client, which starts several times faster
 * than the newer: that time is most of a small command's.
 */
record Transport(
        Function<Service, URI> urls,
        String token,
        Duration patience,
        Supplier<Map<String, String>> extraHeaders,
        BusyPolicy whenBusy,
        Optional<SSLSocketFactory> trust) {
    private static final Duration CONNECT_LIMIT = Duration.ofSeconds(10);
    private static final int CHUNK_BYTES = 1 << 18;

    /** Fills each {@code %s} with a value that stays one path segment, whatever it holds. */
    Request at(String template, Object... segments) {
        String[] parts = template.split("%s", -1);
        StringBuilder path = new StringBuilder(parts[0]);
        for (int i = 1; i < parts.length; i++) {
            path.append(ApiClient.escape(segments[i - 1])).append(parts[i]);
        }
        return new Request(this, path.toString());
    }

    /** With no limit on a reply's silence. */
    Transport patient() {
        return new Transport(urls, token, Duration.ZERO, extraHeaders, whenBusy, trust);
    }

    Transport withKey(@Nullable String key) {
        if (key == null) {
            return this;
        }
        Map<String, String> headers = new HashMap<>(extraHeaders.get());
        // A header holds only ASCII, and loses the spaces at its ends.
        headers.put(
                ApiClient.IDEMPOTENCY_KEY,
                key.matches("\\p{Graph}(\\p{Print}*\\p{Graph})?") ? key : ApiClient.escape(key));
        return new Transport(urls, token, patience, () -> headers, whenBusy, trust);
    }

    <T> T call(String method, String path, @Nullable String mediaType, @Nullable Body body, Reply<T> reply) {
        Instant firstRefused = null;
        while (true) {
            try {
                return callOnce(method, path, mediaType, body, reply);
            } catch (Busy refusal) {
                Instant now = Instant.now();
                firstRefused = Objects.requireNonNullElse(firstRefused, now);
                whenBusy.await(refusal, Duration.between(firstRefused, now));
            }
        }
    }

    <T> T callOnce(String method, String path, @Nullable String mediaType, @Nullable Body body, Reply<T> reply) {
        Service service = Routes.ownerOf(path).orElseThrow();
        URI base = urls.apply(service);
        try {
            HttpURLConnection http =
                    (HttpURLConnection) URI.create(base.toString().replaceFirst("/+$", "") + path)
                            .toURL()
                            .openConnection();
            if (trust.isPresent() && http instanceof HttpsURLConnection https) {
                https.setSSLSocketFactory(trust.get());
            }
            http.setRequestMethod(method);
            http.setInstanceFollowRedirects(false);
            http.setConnectTimeout((int) CONNECT_LIMIT.toMillis());
            http.setReadTimeout((int) patience.toMillis());
            http.setRequestProperty("Authorization", "Bearer " + token);
            http.setRequestProperty("Accept", "application/json, " + Problem.MEDIA_TYPE + ", " + QueryRequest.PARQUET);
            extraHeaders.get().forEach(http::setRequestProperty);
            if (body != null) {
                http.setRequestProperty("Content-Type", mediaType);
                http.setDoOutput(true);
                // Streaming also keeps the JDK from sending a POST a second time on its own.
                http.setChunkedStreamingMode(CHUNK_BYTES);
                send(http, body);
            }
            if (http.getResponseCode() / 100 != 2) {
                throw refusal(http, base);
            }
            try (InputStream in = new WholeBody(http.getInputStream(), http.getContentLengthLong())) {
                return reply.read(in);
            }
        } catch (IOException e) {
            Optional<TlsFault> fault = TlsFault.behind(e);
            if (fault.isPresent()) {
                throw new TlsRefusal(base, fault.get(), e);
            }
            if (isUnreadable(e)) {
                throw new AssayException(
                        ErrorCode.BAD_REPLY,
                        "The answer of " + service.moduleName() + " at " + base + " to " + method + " " + path
                                + " cannot be read ("
                                + String.valueOf(e.getMessage())
                                        .lines()
                                        .findFirst()
                                        .orElse("")
                                + "). Check that this is its address, and that all parts of Assay are of one release.",
                        e);
            }
            throw new AssayException(
                    ErrorCode.UNREACHABLE,
                    service.moduleName() + " is out of reach at " + base + " (" + e.getMessage()
                            + "). See `assay status`." + (mayWantTls(base, e) ? " If it has TLS, write https://." : ""),
                    e);
        }
    }

    /** A port with TLS takes the connection, and hangs up on plain HTTP. */
    private static boolean mayWantTls(URI base, IOException failure) {
        return "http".equals(base.getScheme())
                && failure instanceof SocketException
                && !(failure instanceof ConnectException);
    }

    /** Jackson also wraps a connection that is lost while it reads. */
    private static boolean isUnreadable(IOException failure) {
        return Causes.of(failure)
                .filter(IOException.class::isInstance)
                .allMatch(cause -> cause instanceof JacksonException || cause instanceof CharConversionException);
    }

    /** Closing the stream would send the last chunk, and make a body that failed half-way look whole. */
    private static void send(HttpURLConnection http, Body body) throws IOException {
        OutputStream out = http.getOutputStream();
        try {
            body.writeTo(out);
        } catch (IOException | RuntimeException e) {
            http.disconnect();
            throw e;
        }
        out.close();
    }

    private static AssayException refusal(HttpURLConnection http, URI base) throws IOException {
        int status = http.getResponseCode();
        // The JDK drops the body of a 401 to a streamed request.
        if (status == HttpURLConnection.HTTP_UNAUTHORIZED) {
            return new AssayException(
                    ErrorCode.UNAUTHENTICATED,
                    base + " does not accept this token. Check ASSAY_TOKEN, or unset it to use the local stack's.");
        }
        try (InputStream in = http.getErrorStream()) {
            if (in != null && String.valueOf(http.getContentType()).startsWith(Problem.MEDIA_TYPE)) {
                AssayException refusal =
                        Json.MAPPER.readValue(in, Problem.class).toException();
                return refusal.code() == ErrorCode.BUSY
                        ? new Busy(
                                refusal.getMessage(),
                                Duration.ofSeconds(Math.max(1, http.getHeaderFieldInt(Busy.RETRY_AFTER, 1))))
                        : refusal;
            }
        }
        // With these a proxy says that the service behind it is away.
        boolean away = status >= HttpURLConnection.HTTP_BAD_GATEWAY && status <= HttpURLConnection.HTTP_GATEWAY_TIMEOUT;
        return new AssayException(
                away ? ErrorCode.UNREACHABLE : ErrorCode.BAD_REPLY,
                base + " answered HTTP " + status + ", and not as Assay does. Check ASSAY_URL.");
    }
}
