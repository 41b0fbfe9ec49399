package dev.assay.kit.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.assay.core.PostgresTls;
import dev.assay.stack.TestCertificate;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Nothing here opens a port. */
class TlsSettingsTest {
    private static final String HOST = "ASSAY_HTTP_HOST";
    private static final String PROVIDED_BY = "ASSAY_TLS_PROVIDED_BY";
    private static final String DATABASE = "jdbc:postgresql://db.invalid/assay";

    @ParameterizedTest
    @ValueSource(strings = {"0.0.0.0", "::", "192.0.2.1", "assay.invalid", "127.0.0.1.invalid"})
    void beyondLoopbackSomethingMustProvideTls(String host) {
        assertThatThrownBy(() -> properties(Map.of(HOST, host, PROVIDED_BY, "")))
                .hasMessageContainingAll(host, "ASSAY_TLS_CERTIFICATE", PROVIDED_BY);
        assertThat(properties(Map.of(HOST, host, PROVIDED_BY, "proxy"))).isEqualTo(Map.of("quarkus.http.host", host));
        assertThat(properties(Map.of(HOST, host, PROVIDED_BY, "network"))).containsValue(host);
        assertThat(withTls(Map.of(HOST, host))).containsEntry("quarkus.http.insecure-requests", "disabled");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "127.0.0.1", "localhost", "::1"})
    void loopbackNeedsNothing(String host) {
        assertThat(properties(Map.of(HOST, host))).containsOnlyKeys("quarkus.http.host");
    }

    @Test
    void halfASettingIsRefused() {
        assertThatThrownBy(() -> properties(Map.of(PROVIDED_BY, "false"))).hasMessageContaining("proxy or network");
        assertThatThrownBy(() -> properties(Map.of("ASSAY_TLS_KEY", "a.key"))).hasMessageContaining("Set both");
    }

    @Test
    void aServiceWithTlsCallsNothingInTheClearUnlessItIsTold() {
        assertThat(withTls(Map.of("ASSAY_DB_URL", DATABASE, "ASSAY_TLS_CA", "")))
                .containsValue(DATABASE + "?sslmode=verify-full&sslfactory=" + PostgresTls.JAVAS_TRUST);
        assertThatThrownBy(() -> withTls(Map.of("ASSAY_URLS_INGEST", "http://ingest.invalid:8080")))
                .hasMessageContainingAll("ASSAY_URLS_INGEST", "https://");
        assertThat(withTls(Map.of(
                        "ASSAY_DB_URL",
                        DATABASE,
                        "ASSAY_URLS_INGEST",
                        "http://ingest.invalid",
                        PROVIDED_BY,
                        "network")))
                .doesNotContainKey("quarkus.datasource.jdbc.url");
    }

    private static Map<String, String> withTls(Map<String, String> more) {
        Map<String, String> variables = new HashMap<>(TestCertificate.GOOD.settings());
        variables.putAll(more);
        return properties(variables);
    }

    private static Map<String, String> properties(Map<String, String> variables) {
        return new TlsSettings(variables).quarkusProperties();
    }
}
