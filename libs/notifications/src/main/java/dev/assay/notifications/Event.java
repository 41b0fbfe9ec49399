package dev.assay.notifications;

import dev.assay.core.Json;
import dev.assay.core.Sha256;
import java.time.Instant;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Something that owners or consumers should hear of. The subject and the lines may hold any text.
 *
 * @param id the same whenever the same thing is told again; see {@link #idOf}
 * @param type a dotted word, such as {@code batch.blocked}
 */
public record Event(
        String id,
        String type,
        Instant at,
        @Nullable String dataset,
        String subject,
        List<String> lines,
        Details details) {
    // The id goes into headers unescaped, and a dot would make the signed text of a webhook ambiguous.
    private static final Pattern ID = Pattern.compile("[A-Za-z0-9_-]{1,128}");

    public Event {
        if (!ID.matcher(id).matches()) {
            throw new IllegalArgumentException("An event's id must match " + ID + "; make it with Event.idOf");
        }
        lines = List.copyOf(lines);
    }

    public static String idOf(String... parts) {
        return "evt_" + Sha256.of(Json.write(parts)).substring(0, 32);
    }
}
