package dev.assay.notifications;

import dev.assay.core.Json;
import java.net.URI;

/** Posts an event in the format of Slack's incoming webhooks. */
final class SlackSender {
    /** Escaping makes a text up to five times as long, and Slack cuts at 40,000 characters. */
    private static final int LONGEST_TEXT = 7_000;

    private static final int KEPT_BYTES = 100;

    record Message(String text, boolean mrkdwn, boolean linkNames, boolean unfurlLinks, boolean unfurlMedia) {}

    private final Http http;

    SlackSender(Http http) {
        this.http = http;
    }

    void send(URI url, Event event) throws SendFailure, InterruptedException {
        // Mentions and disguised links are all written between angle brackets.
        String text = PlainText.clipped(PlainText.of(event), LONGEST_TEXT)
                .replace("&", "&amp;")
                .replace("<", "&lt;")
                .replace(">", "&gt;");
        Reply reply = http.send(Http.post(url, Json.write(new Message(text, false, false, false, false))), KEPT_BYTES);
        if (!reply.isSuccess()) {
            // Slack answers with a code such as channel_is_archived. Anything else may echo the secret URL.
            String code = reply.body().strip();
            throw reply.failure(code.matches("[a-z_]+") && !url.toString().contains(code) ? code : "");
        }
    }
}
