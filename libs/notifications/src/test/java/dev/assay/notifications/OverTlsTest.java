package dev.assay.notifications;

import static dev.assay.notifications.Samples.attempt;
import static dev.assay.notifications.Samples.event;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import dev.assay.core.Certificates;
import dev.assay.stack.TestCertificate;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(120)
class OverTlsTest {
    /** What the mail server has read over TLS. */
    private final List<String> lines = new CopyOnWriteArrayList<>();

    @BeforeAll
    static void trustThePrivateAuthority() {
        Certificates.trustInThisProcess(TestCertificate.ca());
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "slack+"})
    void aHookIsDeliveredOverHttps(String kind) throws Exception {
        try (Receiver receiver = new Receiver(TestCertificate.GOOD.httpsServer())) {
            new Channels(Samples.settings(), Clock.systemUTC())
                    .send(attempt(kind + receiver.url("/hook"), event("all is well")));

            assertThat(receiver.requests.get(0).body()).contains("all is well");
        }
    }

    @ParameterizedTest
    @MethodSource(TestCertificate.WRONG)
    void aHookWithAWrongCertificateGetsNothing(TestCertificate wrong) {
        try (Receiver receiver = new Receiver(wrong.httpsServer())) {
            assertThat(Failures.of(Samples.settings(), Clock.systemUTC(), receiver.url("/hook"))
                            .reason())
                    .contains(wrong.cause);
            assertThat(receiver.requests).isEmpty();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"starttls", "implicit"})
    void aMailGoesOnlyToTheRightCertificate(String tls) throws Exception {
        for (TestCertificate wrong : TestCertificate.wrong()) {
            assertThat(mail(wrong, tls).orElseThrow()).contains(wrong.cause);
        }
        assertThat(lines).isEmpty();

        assertThat(mail(TestCertificate.GOOD, tls)).isEmpty();
        assertThat(lines).contains("RCPT TO:<finance@example.com>", "Subject: all is well");
    }

    /** Gives the reason, if it fails. */
    private Optional<String> mail(TestCertificate certificate, String tls) throws Exception {
        try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            Thread talk = new Thread(() -> serveMail(server, certificate, tls.equals("implicit")));
            talk.start();
            NotifySettings settings = Samples.settings(
                    "ASSAY_SMTP_HOST",
                    "127.0.0.1",
                    "ASSAY_SMTP_PORT",
                    Integer.toString(server.getLocalPort()),
                    "ASSAY_SMTP_TLS",
                    tls,
                    "ASSAY_SMTP_FROM",
                    "assay@example.com");
            try {
                new Channels(settings, Clock.systemUTC())
                        .send(attempt("mailto:finance@example.com", event("all is well")));
                return Optional.empty();
            } catch (SendFailure failure) {
                return Optional.of(failure.reason());
            } finally {
                talk.join();
            }
        }
    }

    /** GreenMail has no STARTTLS, and one certificate for a whole process. */
    private void serveMail(ServerSocket server, TestCertificate certificate, boolean implicit) {
        try (Socket plain = server.accept()) {
            if (!implicit) {
                BufferedReader in = reader(plain);
                say(plain, "220 ready");
                in.readLine();
                say(plain, "250-hello\r\n250 STARTTLS");
                in.readLine();
                say(plain, "220 go on");
            }
            Socket secure = certificate.context().getSocketFactory().createSocket(plain, null, true);
            if (implicit) {
                say(secure, "220 ready");
            }
            BufferedReader in = reader(secure);
            boolean inMail = false;
            for (String line = in.readLine(); line != null; line = in.readLine()) {
                lines.add(line);
                if (!inMail || line.equals(".")) {
                    inMail = line.equals("DATA");
                    say(secure, inMail ? "354 go on" : "250 ok");
                }
            }
        } catch (IOException e) {
            // The client has refused the certificate, or has hung up.
        }
    }

    private static BufferedReader reader(Socket socket) throws IOException {
        return new BufferedReader(new InputStreamReader(socket.getInputStream(), US_ASCII));
    }

    private static void say(Socket socket, String reply) throws IOException {
        socket.getOutputStream().write((reply + "\r\n").getBytes(US_ASCII));
    }
}
