package dev.assay.workflows.openlineage;

import io.openlineage.client.OpenLineageClientException;
import io.openlineage.client.OpenLineageClientUtils;
import io.openlineage.client.transports.ApiKeyTokenProvider;
import io.openlineage.client.transports.HttpConfig;
import io.openlineage.client.transports.HttpTransport;
import io.openlineage.client.transports.HttpTransportResponseException;
import java.io.IOException;
import java.util.Set;
import org.apache.hc.client5.http.config.ConnectionConfig;
import org.apache.hc.client5.http.impl.classic.CloseableHttpClient;
import org.apache.hc.client5.http.impl.classic.HttpClients;
import org.apache.hc.client5.http.impl.io.PoolingHttpClientConnectionManagerBuilder;
import org.apache.hc.core5.io.CloseMode;
import org.apache.hc.core5.util.Timeout;

/** The server that takes the events. */
final class Endpoint implements AutoCloseable {
    private static final Timeout PATIENCE = Timeout.ofSeconds(10);
    private static final Set<Integer> ABOUT_THE_EVENT = Set.of(400, 409, 413, 422);

    private final CloseableHttpClient http;
    private final HttpTransport transport;

    enum Fate {
        TAKEN,
        /** It will never take this event. */
        REFUSED,
        /** HTTP 500, which may be about this event or about the server. */
        FAILED,
        UNAVAILABLE
    }

    record Reply(Fate fate, String reason) {}

    Endpoint(OpenLineageSettings settings) {
        // The library's own client follows a redirect with a GET, and takes that for a delivery.
        this.http = HttpClients.custom()
                .disableRedirectHandling()
                .disableAutomaticRetries()
                .addResponseInterceptorLast((response, entity, context) -> {
                    if (response.getCode() / 100 == 3) {
                        throw new IOException("HTTP " + response.getCode() + "; set the URL that it redirects to");
                    }
                })
                .setConnectionManager(PoolingHttpClientConnectionManagerBuilder.create()
                        .setDefaultConnectionConfig(ConnectionConfig.custom()
                                .setConnectTimeout(PATIENCE)
                                .setSocketTimeout(PATIENCE)
                                .setValidateAfterInactivity(Timeout.ofSeconds(1))
                                .build())
                        .build())
                .build();
        HttpConfig config = new HttpConfig();
        config.setUrl(settings.url());
        if (settings.apiKey() != null) {
            ApiKeyTokenProvider key = new ApiKeyTokenProvider();
            key.setApiKey(settings.apiKey());
            config.setAuth(key);
        }
        this.transport = new HttpTransport(http, config);
    }

    Reply send(String event) {
        try {
            transport.emit(OpenLineageClientUtils.runEventFromJson(event));
            return new Reply(Fate.TAKEN, "");
        } catch (HttpTransportResponseException e) {
            int status = e.getStatusCode();
            Fate passing = status == 500 ? Fate.FAILED : Fate.UNAVAILABLE;
            return new Reply(ABOUT_THE_EVENT.contains(status) ? Fate.REFUSED : passing, "HTTP " + status);
        } catch (OpenLineageClientException e) {
            return new Reply(Fate.UNAVAILABLE, String.valueOf(e.getMessage()));
        }
    }

    @Override
    public void close() {
        http.close(CloseMode.IMMEDIATE);
    }
}
