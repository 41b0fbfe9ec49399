package dev.assay.kit.config;

import static dev.assay.core.Certificates.CA;
import static dev.assay.core.Certificates.CERTIFICATE;
import static dev.assay.core.Certificates.KEY;
import static dev.assay.core.Certificates.PROVIDED_BY;

import dev.assay.core.AssayException;
import dev.assay.core.Certificates;
import dev.assay.core.ErrorCode;
import dev.assay.core.PostgresTls;
import dev.assay.core.Service;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** What a service's variables say of TLS. Quarkus's own settings for it cannot be written as optional expressions. */
record TlsSettings(Map<String, String> variables) {
    Optional<Path> ca() {
        return value(CA).map(Path::of);
    }

    /** Refuses settings under which tokens and keys would cross a network in the clear, unknown to the operator. */
    Map<String, String> quarkusProperties() {
        Optional<String> provider = value(PROVIDED_BY);
        if (provider.filter(word -> !word.matches("proxy|network")).isPresent()) {
            throw invalid(PROVIDED_BY + " must be proxy or network.");
        }
        if (value(CERTIFICATE).isPresent() != value(KEY).isPresent()) {
            throw invalid("Set both " + CERTIFICATE + " and " + KEY + ", or neither.");
        }
        String host = value("ASSAY_HTTP_HOST").orElse("127.0.0.1");
        Map<String, String> properties = new HashMap<>(Map.of("quarkus.http.host", host));
        if (value(CERTIFICATE).isPresent()) {
            properties.putAll(onlyHttps(value(CERTIFICATE).get(), value(KEY).orElseThrow()));
            if (provider.isEmpty()) {
                refusePlainCalls();
                value("ASSAY_DB_URL")
                        .ifPresent(
                                url -> properties.put("quarkus.datasource.jdbc.url", PostgresTls.verified(url, ca())));
            }
        } else if (provider.isEmpty() && !Loopback.is(host)) {
            throw invalid(
                    ("ASSAY_HTTP_HOST is %s, beyond loopback, and without TLS tokens and keys would cross the network in the clear. "
                                    + "Set %s and %s. If a proxy or a private network protects this port, set %s to proxy or network.")
                            .formatted(host, CERTIFICATE, KEY, PROVIDED_BY));
        }
        return properties;
    }

    private static Map<String, String> onlyHttps(String certificate, String key) {
        Certificates.read(CERTIFICATE, Path.of(certificate));
        Certificates.readKey(KEY, Path.of(key));
        return Map.of(
                "quarkus.tls.key-store.pem.own.cert",
                certificate,
                "quarkus.tls.key-store.pem.own.key",
                key,
                "quarkus.http.insecure-requests",
                "disabled");
    }

    private void refusePlainCalls() {
        for (Service service : Service.values()) {
            String name = "ASSAY_URLS_" + service.name();
            if (value(name)
                    .filter(url -> url.startsWith("http://") && !Loopback.is(url.split("/", -1)[2]))
                    .isPresent()) {
                throw invalid(
                        "%s starts with http://, and this service has TLS. Write https://, or if the services share a private network, set %s=network."
                                .formatted(name, PROVIDED_BY));
            }
        }
    }

    private Optional<String> value(String name) {
        return Optional.ofNullable(variables.get(name)).map(String::strip).filter(text -> !text.isEmpty());
    }

    private static AssayException invalid(String message) {
        return new AssayException(ErrorCode.SETTING_INVALID, message);
    }

    @Override
    public String toString() {
        return "TlsSettings";
    }
}
