package dev.assay.sources;

import dev.assay.api.runs.Range;
import dev.assay.api.sources.Source;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The times that a read of a folder or a topic is about; {@code to} is left out. */
public record Interval(Optional<Instant> from, Optional<Instant> to) {

    /** @param backfill null for all since the source's start */
    public static Interval of(Source source, @Nullable Range backfill) {
        return backfill == null
                ? new Interval(Optional.ofNullable(source.start()).map(Range::requireTime), Optional.empty())
                : new Interval(
                        Optional.of(Range.requireTime(backfill.from())),
                        Optional.ofNullable(backfill.to()).map(Range::requireTime));
    }

    public boolean contains(Instant time) {
        return from.filter(time::isBefore).isEmpty()
                && to.filter(end -> !time.isBefore(end)).isEmpty();
    }
}
