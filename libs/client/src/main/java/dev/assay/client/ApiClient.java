package dev.assay.client;

import dev.assay.core.Certificates;
import dev.assay.core.Service;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/** Assay's REST APIs, by area. A refusal is thrown as an {@link dev.assay.core.AssayException} with the service's code. */
public final class ApiClient {
    public static final String IDEMPOTENCY_KEY = "Idempotency-Key";

    private final Transport http;

    @FunctionalInterface
    public interface Body {
        void writeTo(OutputStream out) throws IOException;
    }

    @FunctionalInterface
    public interface Reply<T> {
        T read(InputStream in) throws IOException;
    }

    /** @param patience how long a reply may be silent; zero for no limit */
    public ApiClient(
            Function<Service, URI> urls, String token, Duration patience, Supplier<Map<String, String>> extraHeaders) {
        this(new Transport(urls, token, patience, extraHeaders, BusyPolicy.GIVE_UP, Optional.empty()));
    }

    private ApiClient(Transport http) {
        this.http = http;
    }

    /** The value as one path segment or one parameter, whatever it holds. Also for links to other pages. */
    public static String escape(Object value) {
        return URLEncoder.encode(value.toString(), StandardCharsets.UTF_8).replace("+", "%20");
    }

    public ApiClient whenBusy(BusyPolicy policy) {
        return new ApiClient(
                new Transport(http.urls(), http.token(), http.patience(), http.extraHeaders(), policy, http.trust()));
    }

    /** @param ca a PEM file of authorities, to trust besides Java's */
    public ApiClient trusting(Path ca) {
        return new ApiClient(new Transport(
                http.urls(),
                http.token(),
                http.patience(),
                http.extraHeaders(),
                http.whenBusy(),
                Optional.of(Certificates.alsoTrusting(ca).getSocketFactory())));
    }

    public RegistryApi registry() {
        return new RegistryApi(http);
    }

    public EnvironmentsApi environments() {
        return new EnvironmentsApi(http);
    }

    public SourcesApi sources() {
        return new SourcesApi(http);
    }

    public IngestApi ingest() {
        return new IngestApi(http);
    }

    public SilverApi silver() {
        return new SilverApi(http);
    }

    public TablesApi tables() {
        return new TablesApi(http);
    }

    public LineageApi lineage() {
        return new LineageApi(http);
    }

    public RunsApi runs() {
        return new RunsApi(http);
    }

    public PrivacyApi privacy() {
        return new PrivacyApi(http);
    }

    public AccessApi access() {
        return new AccessApi(http);
    }
}
