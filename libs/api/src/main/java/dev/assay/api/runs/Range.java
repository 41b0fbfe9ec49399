package dev.assay.api.runs;

import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a backfill reads: times, or values of a cursor.
 *
 * @param to the first that is left out; null for no end
 */
public record Range(String from, @Nullable String to) {
    public static final String TIME_FORMS = "a date such as 2026-05-01, or a time such as 2026-05-01T06:00:00Z";

    /** In UTC, unless it has an offset. */
    public static Optional<Instant> time(String text) {
        String iso = text.strip().replace(' ', 'T');
        String dated = iso.contains("T") ? iso : iso + "T00:00";
        try {
            return Optional.of(OffsetDateTime.parse(dated.matches(".*T.*[Z+-].*") ? dated : dated + "Z")
                            .toInstant())
                    .filter(instant -> iso.matches("[0-9]{4}-.*"));
        } catch (DateTimeException e) {
            return Optional.empty();
        }
    }

    public static Instant requireTime(String text) {
        return time(text)
                .orElseThrow(
                        () -> new AssayException(ErrorCode.BAD_REQUEST, "\"" + text + "\" is not " + TIME_FORMS + "."));
    }
}
