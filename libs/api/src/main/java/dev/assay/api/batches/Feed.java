package dev.assay.api.batches;

import dev.assay.core.Labelled;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a batch came. The ledger holds it, and so does the batch's snapshot in bronze.
 *
 * @param source its name in assay.yaml
 * @param cursor how far a PostgreSQL source had read with this batch
 * @param offsets the Kafka records that this batch holds
 * @param again its sender asked for it even if it repeats another, or its source knows the rows to be new
 * @param delivery the id that it shares with the batches of other datasets that are accepted only with it
 * @param shared it has the events of several requests
 */
public record Feed(
        Kind kind,
        @Nullable String source,
        @Nullable String cursor,
        List<Offsets> offsets,
        boolean again,
        @Nullable String delivery,
        boolean shared) {
    public static final Feed UPLOAD = new Feed(Kind.UPLOAD, null, null, List.of());
    public static final Feed HTTP = new Feed(Kind.HTTP, null, null, List.of());

    public static final Feed HTTP_SHARED = new Feed(Kind.HTTP, null, null, List.of(), false, null, true);
    public static final Feed SEED = new Feed(Kind.SEED, null, null, List.of(), true);
    public static final Feed AGAIN = new Feed(Kind.UPLOAD, null, null, List.of(), true);

    public Feed(Kind kind, @Nullable String source, @Nullable String cursor, List<Offsets> offsets) {
        this(kind, source, cursor, offsets, false);
    }

    public Feed(Kind kind, @Nullable String source, @Nullable String cursor, List<Offsets> offsets, boolean again) {
        this(kind, source, cursor, offsets, again, null, false);
    }

    public Feed inDelivery(@Nullable String id) {
        return new Feed(kind, source, cursor, offsets, again, id, shared);
    }

    public enum Kind implements Labelled {
        UPLOAD,
        FOLDER,
        POSTGRES,
        /** From PostgreSQL's log. Its file is of Assay's own making. */
        CHANGES,
        KAFKA,
        HTTP,
        /** A file in a project's seeds/. */
        SEED
    }

    /** @param until the offset after the last */
    public record Offsets(String topic, int partition, long from, long until) {}

    /** Events share a batch by chance, so each is judged alone: there is no budget, and no header to lack a column. */
    public boolean carriesEvents() {
        return kind == Kind.KAFKA || kind == Kind.HTTP;
    }
}
