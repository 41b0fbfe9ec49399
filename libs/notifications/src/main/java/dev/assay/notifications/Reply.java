package dev.assay.notifications;

import java.net.http.HttpHeaders;
import java.time.Duration;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.Optional;

/** An HTTP server's answer, and whether it is worth asking again. */
record Reply(int status, HttpHeaders headers, String body, Instant receivedAt) {

    boolean isSuccess() {
        return status / 100 == 2;
    }

    /** @param detail what the server said, if that is safe to record; else empty */
    SendFailure failure(String detail) {
        String reason = "HTTP " + status + (detail.isEmpty() ? "" : ": " + detail);
        if (status / 100 == 3) {
            return SendFailure.permanent(reason + "; redirects are not followed, so give the final address");
        }
        return status == 408 || status == 425 || status == 429 || status >= 500
                ? SendFailure.passing(reason, retryAfter().orElse(Duration.ZERO))
                : SendFailure.permanent(reason);
    }

    Optional<Duration> retryAfter() {
        return number("Retry-After")
                .map(Duration::ofSeconds)
                .or(() -> headers.firstValue("Retry-After").flatMap(this::timeUntil));
    }

    Optional<Long> number(String header) {
        return headers.firstValue(header)
                .filter(value -> value.matches("[0-9]{1,15}"))
                .map(Long::valueOf);
    }

    private Optional<Duration> timeUntil(String date) {
        try {
            return Optional.of(Duration.between(
                    receivedAt,
                    ZonedDateTime.parse(date, DateTimeFormatter.RFC_1123_DATE_TIME)
                            .toInstant()));
        } catch (DateTimeParseException e) {
            return Optional.empty();
        }
    }
}
