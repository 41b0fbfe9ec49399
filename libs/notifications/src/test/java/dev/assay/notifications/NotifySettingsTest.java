package dev.assay.notifications;

import static dev.assay.notifications.Samples.settings;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.assay.core.AssayException;
import dev.assay.notifications.NotifySettings.Smtp;
import dev.assay.notifications.NotifySettings.Tls;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NotifySettingsTest {

    @Test
    void nothingIsAllowedOrSetUpByDefault() {
        NotifySettings settings = NotifySettings.fromEnvironment(Map.of("ASSAY_NOTIFY_SECRET", Samples.SECRET));

        assertThat(settings.allowedHosts()).isEmpty();
        assertThat(settings.smtp()).isEmpty();
        assertThat(settings.github()).isEmpty();
    }

    @Test
    void mailIsEncryptedByDefaultAndSecretsAreNotPrinted() {
        NotifySettings settings = settings(
                "ASSAY_SMTP_HOST", "mail.example.com",
                "ASSAY_SMTP_FROM", "assay@example.com",
                "ASSAY_SMTP_USER", "assay",
                "ASSAY_SMTP_PASSWORD", "s3cret",
                "ASSAY_GITHUB_TOKEN", "s3cret");

        assertThat(settings.smtp().orElseThrow())
                .extracting(Smtp::port, Smtp::tls)
                .containsExactly(587, Tls.STARTTLS);
        assertThat(settings.toString()).contains("mail.example.com").doesNotContain("s3cret", Samples.SECRET);
    }

    @ParameterizedTest
    @CsvSource({
        "ASSAY_NOTIFY_SECRET, s3cret",
        "ASSAY_NOTIFY_SECRET, s3cret that is long enough but is not in base64",
        "ASSAY_NOTIFY_ALLOWED_HOSTS, https://example.com/s3cret",
        "ASSAY_NOTIFY_ALLOWED_HOSTS, *",
        "ASSAY_NOTIFY_TIMEOUT, 10",
        "ASSAY_NOTIFY_FIRST_RETRY, PT0S",
        "ASSAY_NOTIFY_MAX_ATTEMPTS, 0",
        "ASSAY_SMTP_HOST, mail.example.com:25",
        "ASSAY_SMTP_PORT, 65536",
        "ASSAY_SMTP_TLS, yes",
        "ASSAY_SMTP_PASSWORD, s3cret",
        "ASSAY_GITHUB_TOKEN, Bearer s3cret",
        "ASSAY_GITHUB_API_URL, https://user:s3cret@example.com"
    })
    void everyWrongVariableIsNamedAndNotQuoted(String name, String value) {
        assertThatThrownBy(() -> settings("ASSAY_SMTP_HOST", "mail.example.com", name, value))
                .isInstanceOf(AssayException.class)
                .hasMessageContainingAll(name, "ASSAY_SMTP_FROM")
                .hasMessageNotContaining("s3cret");
    }
}
