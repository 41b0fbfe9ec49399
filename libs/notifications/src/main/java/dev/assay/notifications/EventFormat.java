package dev.assay.notifications;

import static dev.assay.stored.Codec.INSTANT;
import static dev.assay.stored.Codec.INT;
import static dev.assay.stored.Codec.LONG;
import static dev.assay.stored.Codec.TEXT;
import static dev.assay.stored.Codec.object;

import dev.assay.stored.Codec;
import dev.assay.stored.StoredFormat;

/** How the outbox stores an event. */
final class EventFormat {
    private static final Codec<Details> DETAILS = object(in -> new Details(
            in.optional("version", Details::version, TEXT),
            in.optional("major", Details::major, INT),
            in.optional("batch_id", Details::batchId, LONG),
            in.optional("run_id", Details::runId, TEXT),
            in.optional("retires_at", Details::retiresAt, INSTANT)));

    static final StoredFormat<Event> EVENT = new StoredFormat<>(
            "event",
            1,
            object(in -> new Event(
                    in.get("id", Event::id, TEXT),
                    in.get("type", Event::type, TEXT),
                    in.get("at", Event::at, INSTANT),
                    in.optional("dataset", Event::dataset, TEXT),
                    in.get("subject", Event::subject, TEXT),
                    in.get("lines", Event::lines, TEXT.list()),
                    in.get("details", Event::details, DETAILS))));

    private EventFormat() {}
}
