package dev.assay.stack;

import dev.assay.core.Certificates;
import dev.assay.core.Json;
import dev.assay.core.TlsFault;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.util.Optional;
import javax.net.ssl.HttpsURLConnection;

/** Health checks. Each returns what is wrong, or nothing. */
final class Probes {
    private static final int TIMEOUT_MILLIS = 5000;

    private Probes() {}

    /** @param refusal why a server that the service needs turns it away, as its health checks say */
    record Trouble(String text, boolean ofTls, Optional<String> refusal) {}

    static Optional<String> http(URI url) {
        return http(url, Optional.empty()).map(Trouble::text);
    }

    static Optional<Trouble> http(URI url, Optional<Path> ca) {
        try {
            HttpURLConnection connection = (HttpURLConnection) url.toURL().openConnection(Proxy.NO_PROXY);
            if (ca.isPresent() && connection instanceof HttpsURLConnection https) {
                try (InputStream pem = Files.newInputStream(ca.get())) {
                    https.setSSLSocketFactory(Certificates.trusting(pem).getSocketFactory());
                }
            }
            connection.setConnectTimeout(TIMEOUT_MILLIS);
            connection.setReadTimeout(TIMEOUT_MILLIS);
            connection.setInstanceFollowRedirects(false);
            try {
                int status = connection.getResponseCode();
                return status == HttpURLConnection.HTTP_OK
                        ? Optional.empty()
                        : Optional.of(new Trouble(url + " answers " + status, false, refusal(connection)));
            } finally {
                connection.disconnect();
            }
        } catch (IOException | GeneralSecurityException e) {
            Optional<String> tls = TlsFault.behind(e).map(TlsFault::advice);
            return Optional.of(new Trouble(url + ": " + tls.orElse(e.getMessage()), tls.isPresent(), Optional.empty()));
        }
    }

    private static Optional<String> refusal(HttpURLConnection connection) throws IOException {
        try (InputStream body = connection.getErrorStream()) {
            return body == null || !String.valueOf(connection.getContentType()).startsWith("application/json")
                    ? Optional.empty()
                    : Json.MAPPER.readTree(body).findValuesAsText("refusal").stream()
                            .findFirst();
        }
    }

    static Optional<String> tcp(URI url) {
        int port = url.getPort() >= 0 ? url.getPort() : url.getScheme().equals("https") ? 443 : 80;
        try (Socket socket = new Socket(Proxy.NO_PROXY)) {
            socket.connect(new InetSocketAddress(url.getHost(), port), TIMEOUT_MILLIS);
            return Optional.empty();
        } catch (IOException e) {
            return Optional.of(e.toString());
        }
    }
}
