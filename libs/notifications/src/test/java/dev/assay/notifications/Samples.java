package dev.assay.notifications;

import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

final class Samples {
    /** In the form that the local stack makes. */
    static final String SECRET = "0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef";

    private Samples() {}

    /** Loopback is allowed; the arguments are further names and values. */
    static NotifySettings settings(String... variables) {
        Map<String, String> env =
                new HashMap<>(Map.of("ASSAY_NOTIFY_SECRET", SECRET, "ASSAY_NOTIFY_ALLOWED_HOSTS", "127.0.0.1"));
        for (int i = 0; i < variables.length; i += 2) {
            env.put(variables[i], variables[i + 1]);
        }
        return NotifySettings.fromEnvironment(env);
    }

    static Event event(String subject, String... lines) {
        return new Event(
                Event.idOf("batch.blocked", subject),
                "batch.blocked",
                Instant.parse("2026-03-01T08:00:00Z"),
                "orders",
                subject,
                List.of(lines),
                new Details("2.1.0", 2, 42L, "01JF3", null));
    }

    static Attempt attempt(String target, Event event) {
        return new Attempt(1, 1, 1, event, event.at(), "finance", Target.parse(target), "hash");
    }
}
