package dev.assay.notifications;

import static dev.assay.notifications.Samples.attempt;
import static dev.assay.notifications.Samples.event;
import static dev.assay.notifications.Samples.settings;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.standardwebhooks.Webhook;
import com.standardwebhooks.exceptions.WebhookVerificationException;
import dev.assay.core.Json;
import dev.assay.notifications.Receiver.Answer;
import dev.assay.notifications.Receiver.Request;
import java.net.http.HttpHeaders;
import java.time.Duration;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class HooksTest {
    @AutoClose
    private final Receiver receiver = new Receiver();

    private final String hook = receiver.url("/hook/secret_path");
    private final ManualClock clock = new ManualClock();

    @ParameterizedTest
    @ValueSource(strings = {Samples.SECRET, "whsec_YSBzZWNyZXQgZm9yIHRoZSB0ZXN0cyBvZiBBc3NheSE="})
    void theSpecificationsOwnLibraryVerifiesAWebhook(String secret) throws Exception {
        Event event = event("Größe \"📦\"", "one", "two");
        new Channels(settings("ASSAY_NOTIFY_SECRET", secret), clock).send(attempt(hook, event));

        Request request = receiver.requests.get(0);
        HttpHeaders headers = HttpHeaders.of(request.headers(), (name, value) -> true);
        Webhook verifier = new Webhook(secret);
        verifier.verify(request.body(), headers);
        assertThatThrownBy(() -> verifier.verify(request.body() + " ", headers))
                .isInstanceOf(WebhookVerificationException.class);
        assertThat(request.json()).isEqualTo(Json.read("""
                {"id": "%s", "type": "batch.blocked", "timestamp": "2026-03-01T08:00:00Z",
                 "data": {"recipient": "finance", "dataset": "orders", "subject": "Größe \\"📦\\"", "lines": ["one", "two"],
                  "details": {"version": "2.1.0", "major": 2, "batch_id": 42, "run_id": "01JF3", "retires_at": null}}}
                """.formatted(event.id()), JsonNode.class));
    }

    @Test
    void eachRecipientAtOneUrlHasAnIdOfItsOwnInEveryAttempt() throws Exception {
        Event event = event("blocked");
        Channels channels = new Channels(settings(), clock);
        for (String recipient : List.of("finance", "sales", "finance")) {
            channels.send(new Attempt(1, 1, 1, event, event.at(), recipient, Target.parse(hook), "hash"));
        }

        List<String> ids = receiver.requests.stream()
                .map(request -> request.headers().getFirst("webhook-id"))
                .toList();
        assertThat(ids.get(0)).startsWith(event.id()).isNotEqualTo(ids.get(1)).isEqualTo(ids.get(2));
    }

    @ParameterizedTest
    @CsvSource({"400, true", "404, true", "410, true", "408, false", "429, false", "500, false", "503, false"})
    void theStatusDecidesOnARetryAndAnEchoedUrlIsNotKept(int status, boolean permanent) {
        receiver.answer(status, "Cannot POST " + hook);

        assertThat(Failures.of(settings(), clock, hook))
                .extracting(SendFailure::reason, SendFailure::isPermanent)
                .containsExactly("HTTP " + status, permanent);
    }

    @Test
    void aRedirectIsNotFollowed() {
        receiver.answer(307, "", "Location", receiver.url("/elsewhere"));

        SendFailure failure = Failures.of(settings(), clock, hook);

        assertThat(failure.isPermanent()).isTrue();
        assertThat(failure.reason()).contains("redirects are not followed");
        assertThat(receiver.requests).hasSize(1);
    }

    @Test
    void retryAfterMayBeADateOrNonsense() {
        String date = DateTimeFormatter.RFC_1123_DATE_TIME.format(
                clock.instant().plusSeconds(90).atZone(ZoneOffset.UTC));
        receiver.answer(503, "", "Retry-After", date);
        assertThat(Failures.of(settings(), clock, hook).retryAfter()).isEqualTo(Duration.ofSeconds(90));

        receiver.answer(503, "", "Retry-After", "soon");
        assertThat(Failures.of(settings(), clock, hook).retryAfter()).isZero();
    }

    @Test
    void silenceIsAPassingFault() {
        receiver.follow(request -> {
            new CountDownLatch(1).await();
            return Answer.of(200, "");
        });

        SendFailure failure = Failures.of(settings("ASSAY_NOTIFY_TIMEOUT", "PT0.2S"), clock, hook);

        assertThat(failure.isPermanent()).isFalse();
        assertThat(failure.reason()).contains("no answer within PT0.2S");
    }

    @Test
    void slackGetsTextThatCallsNobody() throws Exception {
        new Channels(settings(), clock)
                .send(attempt(
                        "slack+" + hook, event("<!channel> *a* & b", "<https://example.com|click> &lt;", "@here")));

        assertThat(receiver.requests.get(0).json()).isEqualTo(Json.read("""
                {"text": "&lt;!channel&gt; *a* &amp; b\\n\\n&lt;https://example.com|click&gt; &amp;lt;\\n@here",
                 "mrkdwn": false, "link_names": false, "unfurl_links": false, "unfurl_media": false}
                """, JsonNode.class));
    }

    @ParameterizedTest
    @CsvSource({
        "channel_is_archived, HTTP 410: channel_is_archived",
        "secret_path, HTTP 410",
        "Cannot POST /hook/secret_path, HTTP 410"
    })
    void onlySlacksErrorCodesAreKept(String body, String reason) {
        receiver.answer(410, body);

        assertThat(Failures.of(settings(), clock, "slack+" + hook).reason()).isEqualTo(reason);
    }
}
