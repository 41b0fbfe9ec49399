package dev.assay.ingest.sources.postgres;

import static dev.assay.stored.Codec.LONG;
import static dev.assay.stored.Codec.TEXT;
import static dev.assay.stored.Codec.object;

import dev.assay.stored.Codec;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The least value of a cursor that a row yet to be committed can have. A transaction that began after a read takes no
 * value below that read's greatest; one that was open then may, so it holds the watermark back until it ends.
 *
 * @param reached the greatest value at the last read, less the look-back; null for none
 * @param holds oldest first
 */
public record Watermark(@Nullable String reached, List<Hold> holds) {
    private static final Codec<OpenTransactions> OPEN = object(in -> new OpenTransactions(
            in.get("ids", OpenTransactions::ids, TEXT.list()),
            in.get("xmin", OpenTransactions::xmin, LONG),
            in.get("xmax", OpenTransactions::xmax, LONG)));

    private static final Codec<Hold> HOLD =
            object(in -> new Hold(in.optional("floor", Hold::floor, TEXT), in.get("by", Hold::by, OPEN)));

    public static final Codec<Watermark> CODEC = object(in -> new Watermark(
            in.optional("reached", Watermark::reached, TEXT), in.get("holds", Watermark::holds, HOLD.list())));

    /** @param floor what had been reached before any of the transactions began */
    public record Hold(@Nullable String floor, OpenTransactions by) {}

    /** @param open as found after {@code greatest} was */
    Watermark after(@Nullable String greatest, OpenTransactions open) {
        List<Hold> next = new ArrayList<>(
                holds.stream().filter(hold -> open.includeAnyOf(hold.by())).toList());
        if (open.any()) {
            // Two are enough: the second takes in all newcomers until the first ends, so the watermark moves on.
            String floor = next.size() < 2 ? reached : next.remove(1).floor();
            next.add(new Hold(floor, open));
        }
        return new Watermark(greatest, List.copyOf(next));
    }

    /** Null for any value. */
    @Nullable
    String value() {
        return holds.isEmpty() ? reached : holds.get(0).floor();
    }
}
