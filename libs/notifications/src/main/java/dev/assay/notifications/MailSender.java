package dev.assay.notifications;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.assay.core.Sha256;
import dev.assay.core.TlsFault;
import dev.assay.notifications.NotifySettings.Login;
import dev.assay.notifications.NotifySettings.Smtp;
import dev.assay.notifications.NotifySettings.Tls;
import jakarta.mail.AuthenticationFailedException;
import jakarta.mail.Message;
import jakarta.mail.MessagingException;
import jakarta.mail.Session;
import jakarta.mail.internet.InternetAddress;
import jakarta.mail.internet.MimeMessage;
import java.time.Duration;
import java.util.Base64;
import java.util.Optional;
import java.util.Properties;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.eclipse.angus.mail.smtp.SMTPAddressFailedException;
import org.eclipse.angus.mail.smtp.SMTPSendFailedException;
import org.eclipse.angus.mail.smtp.SMTPTransport;

/** Hands an event to the operator's SMTP server as a plain-text mail. */
final class MailSender {
    private static final int LONGEST_SUBJECT = 250;
    /** Ten characters of four bytes each still fit on a header's line once encoded. */
    private static final Pattern ENCODED_WORD = Pattern.compile(".{1,10}");

    private final Smtp smtp;
    private final Session session;

    MailSender(Smtp smtp, Duration timeout) {
        this.smtp = smtp;
        Properties properties = new Properties();
        properties.setProperty("mail.from", smtp.from());
        properties.setProperty("mail.smtp.connectiontimeout", Long.toString(timeout.toMillis()));
        properties.setProperty("mail.smtp.timeout", Long.toString(timeout.toMillis()));
        properties.setProperty("mail.smtp.writetimeout", Long.toString(timeout.toMillis()));
        properties.setProperty("mail.smtp.starttls.enable", Boolean.toString(smtp.tls() == Tls.STARTTLS));
        properties.setProperty("mail.smtp.starttls.required", Boolean.toString(smtp.tls() == Tls.STARTTLS));
        properties.setProperty("mail.smtp.ssl.enable", Boolean.toString(smtp.tls() == Tls.IMPLICIT));
        properties.setProperty("mail.smtp.ssl.checkserveridentity", "true");
        this.session = Session.getInstance(properties);
    }

    void send(Target.Mailbox mailbox, Event event) throws SendFailure {
        boolean accepted = false;
        try (SMTPTransport transport = new SMTPTransport(session, null)) {
            MimeMessage message = compose(mailbox, event);
            transport.connect(
                    smtp.host(),
                    smtp.port(),
                    smtp.login().map(Login::user).orElse(null),
                    smtp.login().map(Login::password).orElse(null));
            transport.sendMessage(message, message.getAllRecipients());
            accepted = true;
        } catch (MessagingException e) {
            // A failed goodbye is no reason to send the mail twice.
            if (!accepted) {
                throw failure(e);
            }
        }
    }

    private MimeMessage compose(Target.Mailbox mailbox, Event event) throws MessagingException {
        MimeMessage message = new MimeMessage(session);
        message.setFrom(new InternetAddress(smtp.from()));
        message.setRecipient(Message.RecipientType.TO, new InternetAddress(mailbox.address()));
        String subject = PlainText.oneLine(event.subject(), LONGEST_SUBJECT);
        message.setSubject(subject.contains("=?") ? encoded(subject) : subject, UTF_8.name());
        message.setHeader("Auto-Submitted", "auto-generated");
        message.setText(PlainText.of(event) + "\n", UTF_8.name());
        // Saving makes up a Message-ID, so the stable one is set after it.
        message.saveChanges();
        String domain = smtp.from().substring(smtp.from().indexOf('@'));
        message.setHeader(
                "Message-ID",
                "<" + event.id() + "." + Sha256.of(mailbox.address()).substring(0, 8) + domain + ">");
        return message;
    }

    /** The library leaves ASCII alone, and a reader would decode text that only looks like an encoded word. */
    private static String encoded(String subject) {
        return ENCODED_WORD
                .matcher(subject)
                .results()
                .map(word -> "=?UTF-8?B?"
                        + Base64.getEncoder().encodeToString(word.group().getBytes(UTF_8)) + "?=")
                .collect(Collectors.joining(" "));
    }

    private SendFailure failure(MessagingException failure) {
        if (failure instanceof AuthenticationFailedException) {
            String reason = "the SMTP server refused the login; check %s and %s"
                    .formatted(SettingsReader.SMTP_USER, SettingsReader.SMTP_PASSWORD);
            boolean temporary = String.valueOf(failure.getMessage()).startsWith("4");
            return temporary ? SendFailure.passing(reason) : SendFailure.permanent(reason);
        }
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof SMTPAddressFailedException refusal) {
                return refusal(refusal.getReturnCode(), refusal);
            }
            if (cause instanceof SMTPSendFailedException refusal) {
                return refusal(refusal.getReturnCode(), refusal);
            }
        }
        Optional<TlsFault> fault = TlsFault.behind(failure).filter(found -> found != TlsFault.NO_TLS);
        if (fault.isPresent()) {
            return SendFailure.passing(
                    "the SMTP server is refused: " + fault.get().advice());
        }
        return SendFailure.passing("the SMTP server could not be used; check %s, %s and %s: %s"
                .formatted(SettingsReader.SMTP_HOST, SettingsReader.SMTP_PORT, SettingsReader.SMTP_TLS, said(failure)));
    }

    private SendFailure refusal(int code, MessagingException refusal) {
        String reason = "the SMTP server refused the mail: " + said(refusal);
        return code / 100 == 5 ? SendFailure.permanent(reason) : SendFailure.passing(reason);
    }

    private String said(MessagingException failure) {
        String text = String.valueOf(failure.getMessage());
        return smtp.login().map(login -> text.replace(login.password(), "…")).orElse(text);
    }
}
