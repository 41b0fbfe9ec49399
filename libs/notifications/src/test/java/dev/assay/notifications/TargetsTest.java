package dev.assay.notifications;

import static dev.assay.notifications.Samples.settings;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TargetsTest {
    private final Targets targets =
            new Targets(settings("ASSAY_NOTIFY_ALLOWED_HOSTS", "Hooks.example.org, *.example.com,[::1]"));

    @ParameterizedTest
    @CsvSource({
        "https://example.com/a/s3cret?key=s3cret, Webhook, https://example.com/…",
        "HTTP://example.com:8080, Webhook, http://example.com:8080",
        "https://hooks.slack.com/services/T/B/s3cret, Slack, https://hooks.slack.com/…",
        "slack+https://chat.example.com/hooks/s3cret, Slack, slack+https://chat.example.com/…",
        "mailto:o'neil+data@example.com, Mailbox, mailto:o'neil+data@example.com",
        "github://team-checkout/orders.api/, Repository, github://team-checkout/orders.api"
    })
    void aTargetIsReadAndShownWithoutItsSecret(String target, String kind, String shown) {
        assertThat(targets.malformed(target)).isEmpty();
        assertThat(Target.parse(target).getClass().getSimpleName()).isEqualTo(kind);
        assertThat(Targets.redacted(target)).isEqualTo(shown);
        assertThat(new Recipient("finance", List.of(target))).hasToString("finance[" + shown + "]");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "#orders",
                "example.com/s3cret",
                "ftp://example.com/s3cret",
                "https:///s3cret",
                "https://example.com/s3cret x",
                "https://example.com:99999/s3cret",
                "https://user:s3cret@example.com/",
                "https://a.example.com\\@example.net/s3cret",
                "mailto:",
                "mailto:a@example.com,b@example.com",
                "mailto:a@example.com?bcc=b@example.com",
                "mailto:a@example.com\r\nBcc: b@example.com",
                "github://team",
                "github://team/..",
                "github://team/orders/issues",
                "github://s3cret@team/orders"
            })
    void aMalformedTargetHasAReasonAndIsNotQuoted(String target) {
        assertThat(targets.malformed(target).orElseThrow()).doesNotContain("s3cret");
        assertThat(targets.undeliverable(target)).isEqualTo(targets.malformed(target));
        assertThat(Targets.redacted(target)).doesNotContain("s3cret");
    }

    @ParameterizedTest
    @CsvSource({
        "https://hooks.EXAMPLE.org:8443/x, true",
        "https://a.b.example.com/x, true",
        "http://[::1]:8080/x, true",
        "https://example.com/x, false",
        "https://notexample.com/x, false",
        "https://a.hooks.example.org/x, false",
        "https://a.example.com.example.net/x, false",
        "slack+https://example.net/a.example.com, false"
    })
    void onlyListedHostsAreAllowed(String target, boolean allowed) {
        assertThat(targets.undeliverable(target)
                        .map(reason -> reason.contains("ASSAY_NOTIFY_ALLOWED_HOSTS"))
                        .orElse(null))
                .isEqualTo(allowed ? null : Boolean.TRUE);
    }

    @Test
    void mailAndGitHubNeedSettingUp() {
        assertThat(targets.undeliverable("mailto:a@example.com").orElseThrow()).contains("ASSAY_SMTP_HOST");
        assertThat(targets.undeliverable("github://a/b").orElseThrow()).contains("ASSAY_GITHUB_TOKEN");
        assertThat(new Targets(settings("ASSAY_GITHUB_TOKEN", "t"))
                        .undeliverable("github://a/b")
                        .orElseThrow())
                .contains("api.github.com", "ASSAY_NOTIFY_ALLOWED_HOSTS");
    }
}
