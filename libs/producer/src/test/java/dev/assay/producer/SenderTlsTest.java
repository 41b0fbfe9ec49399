package dev.assay.producer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import dev.assay.client.TlsRefusal;
import dev.assay.stack.TestCertificate;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

@Timeout(120)
class SenderTlsTest {
    private final List<String> tokens = new CopyOnWriteArrayList<>();

    @Test
    void eventsGoToAStackWithAPrivateAuthority() {
        assertThat(sendTo(TestCertificate.GOOD)).isEqualTo("r");
        assertThat(tokens).containsExactly("Bearer token");
    }

    @ParameterizedTest
    @MethodSource(TestCertificate.WRONG)
    void aWrongCertificateIsNotTriedAgainAndLeavesNoDoubt(TestCertificate wrong) {
        assertThatThrownBy(() -> sendTo(wrong)).isInstanceOf(TlsRefusal.class).hasMessageContaining(wrong.cause);
        assertThat(tokens).isEmpty();
    }

    private String sendTo(TestCertificate certificate) {
        HttpServer stack = certificate.httpsServer();
        stack.createContext("/", exchange -> {
            try (exchange) {
                tokens.add(exchange.getRequestHeaders().getFirst("Authorization"));
                exchange.getRequestBody().readAllBytes();
                exchange.sendResponseHeaders(200, 0);
                exchange.getResponseBody().write("{\"run_id\": \"r\", \"status\": \"published\"}".getBytes(UTF_8));
            }
        });
        stack.start();
        try {
            return Sender.to(
                            URI.create("https://127.0.0.1:" + stack.getAddress().getPort()), "token")
                    .trusting(TestCertificate.ca())
                    .withPatience(Duration.ofDays(1))
                    .sendEvents("clicks", List.of("{}"))
                    .runId();
        } finally {
            stack.stop(0);
        }
    }
}
