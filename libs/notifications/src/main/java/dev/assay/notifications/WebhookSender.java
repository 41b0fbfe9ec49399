package dev.assay.notifications;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.core.Json;
import dev.assay.core.Sha256;
import java.net.URI;
import java.security.GeneralSecurityException;
import java.time.Clock;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/** Posts an event as JSON, signed as the Standard Webhooks specification says. */
final class WebhookSender {
    static final String SECRET_FORM = "24 or more random bytes in base64, such as `openssl rand -base64 32` prints";

    private static final String ALGORITHM = "HmacSHA256";
    private static final int SHORTEST_KEY = 24;

    record Body(String id, String type, Instant timestamp, Data data) {}

    record Data(String recipient, @Nullable String dataset, String subject, List<String> lines, Details details) {}

    private final Http http;
    private final SecretKeySpec key;
    private final Clock clock;

    WebhookSender(Http http, String secret, Clock clock) {
        this.http = http;
        this.clock = clock;
        this.key = key(secret)
                .orElseThrow(() -> new AssayException(
                        ErrorCode.SETTING_INVALID, SettingsReader.SECRET + " must be " + SECRET_FORM + "."));
    }

    /** Reads a secret as the specification's libraries do, so that a receiver can hand them the same text. */
    static Optional<SecretKeySpec> key(String secret) {
        try {
            byte[] bytes = Base64.getDecoder().decode(secret.replaceFirst("^whsec_", ""));
            return bytes.length < SHORTEST_KEY ? Optional.empty() : Optional.of(new SecretKeySpec(bytes, ALGORITHM));
        } catch (IllegalArgumentException e) {
            return Optional.empty();
        }
    }

    void send(URI url, Event event, String recipient) throws SendFailure, InterruptedException {
        Data data = new Data(recipient, event.dataset(), event.subject(), event.lines(), event.details());
        String body = Json.write(new Body(event.id(), event.type(), event.at(), data));
        String sentAt = Long.toString(clock.instant().getEpochSecond());
        // A receiver drops an id that it has seen, and may serve several recipients.
        String id = event.id() + "_" + Sha256.of(recipient).substring(0, 16);
        Reply reply = http.send(
                Http.post(url, body)
                        .header("webhook-id", id)
                        .header("webhook-timestamp", sentAt)
                        .header("webhook-signature", "v1," + sign(id + "." + sentAt + "." + body)),
                0);
        if (!reply.isSuccess()) {
            throw reply.failure("");
        }
    }

    private String sign(String content) {
        try {
            Mac mac = Mac.getInstance(ALGORITHM);
            mac.init(key);
            return Base64.getEncoder().encodeToString(mac.doFinal(content.getBytes(UTF_8)));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("Every JDK has " + ALGORITHM, e);
        }
    }
}
