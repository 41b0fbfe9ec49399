package dev.assay.notifications;

import static dev.assay.notifications.Samples.attempt;
import static dev.assay.notifications.Samples.event;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import com.icegreen.greenmail.configuration.GreenMailConfiguration;
import com.icegreen.greenmail.junit5.GreenMailExtension;
import com.icegreen.greenmail.util.ServerSetup;
import jakarta.mail.internet.MimeMessage;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Clock;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class MailTest {
    private static final String TARGET = "mailto:finance@example.com";

    @RegisterExtension
    static final GreenMailExtension SERVER = new GreenMailExtension(local())
            .withConfiguration(GreenMailConfiguration.aConfig().withUser("assay@example.com", "assay", "s3cret"));

    @Test
    void aMailKeepsItsIdAndItsHeaders() throws Exception {
        Event event = event("Größe\r\nBcc: other@example.com", "<b>📦</b>", ".", "last");
        send(event);
        send(event);

        MimeMessage[] mails = SERVER.getReceivedMessages();
        assertThat(mails).hasSize(2);
        assertThat(mails[0].getMessageID()).contains(event.id()).isEqualTo(mails[1].getMessageID());
        assertThat(mails[0].getSubject()).isEqualTo("Größe Bcc: other@example.com");
        assertThat(mails[0].getAllRecipients()).extracting(Object::toString).containsExactly("finance@example.com");
        assertThat(mails[0].getContentType()).startsWith("text/plain");
        assertThat(mails[0].getContent().toString().lines())
                .containsExactly("Größe", "Bcc: other@example.com", "", "<b>📦</b>", ".", "last");
    }

    @Test
    void aSubjectThatLooksEncodedIsReadAsWritten() throws Exception {
        send(event("a value =?UTF-8?B?b2s=?= was rejected"));

        assertThat(SERVER.getReceivedMessages()[0].getSubject()).isEqualTo("a value =?UTF-8?B?b2s=?= was rejected");
    }

    @Test
    void aWrongPasswordIsPermanentAndNotQuoted() {
        SendFailure failure = failure(SERVER.getSmtp().getPort(), "none", "mistyped");

        assertThat(failure.isPermanent()).isTrue();
        assertThat(failure.reason()).contains("ASSAY_SMTP_PASSWORD").doesNotContain("mistyped");
    }

    @ParameterizedTest
    @ValueSource(strings = {"starttls", "implicit"})
    void nothingIsSentInTheClear(String tls) {
        assertThat(failure(SERVER.getSmtp().getPort(), tls, "s3cret").reason()).contains("ASSAY_SMTP_TLS");
        assertThat(SERVER.getReceivedMessages()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"RCPT, 550, true", "RCPT, 451, false", "MAIL, 553, true", "MAIL, 452, false", "DATA, 554, true"})
    void theReplyCodeDecidesOnARetry(String command, int code, boolean permanent) throws Exception {
        try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            FutureTask<Void> talk = new FutureTask<>(() -> {
                refuse(server, command, code + " not this one");
                return null;
            });
            new Thread(talk).start();

            SendFailure failure = failure(server.getLocalPort(), "none", "s3cret");

            talk.get();
            assertThat(failure.isPermanent()).isEqualTo(permanent);
            assertThat(failure.reason()).contains(code + " not this one");
        }
    }

    private static void refuse(ServerSocket server, String command, String reply) throws Exception {
        try (Socket client = server.accept()) {
            BufferedReader in = new BufferedReader(new InputStreamReader(client.getInputStream(), US_ASCII));
            PrintStream out = new PrintStream(client.getOutputStream(), true, US_ASCII);
            out.print("220 ready\r\n");
            for (String line = in.readLine(); line != null; line = in.readLine()) {
                out.print((line.startsWith(command) ? reply : "250 ok") + "\r\n");
            }
        }
    }

    private static ServerSetup local() {
        ServerSetup setup = new ServerSetup(0, "127.0.0.1", "smtp");
        setup.setServerStartupTimeout(60_000);
        return setup;
    }

    private static void send(Event event) throws Exception {
        new Channels(settings(SERVER.getSmtp().getPort(), "none", "s3cret"), Clock.systemUTC())
                .send(attempt(TARGET, event));
    }

    private static SendFailure failure(int port, String tls, String password) {
        return Failures.of(settings(port, tls, password), Clock.systemUTC(), TARGET);
    }

    private static NotifySettings settings(int port, String tls, String password) {
        return Samples.settings(
                "ASSAY_SMTP_HOST",
                "127.0.0.1",
                "ASSAY_SMTP_PORT",
                Integer.toString(port),
                "ASSAY_SMTP_TLS",
                tls,
                "ASSAY_SMTP_FROM",
                "assay@example.com",
                "ASSAY_SMTP_USER",
                "assay",
                "ASSAY_SMTP_PASSWORD",
                password);
    }
}
