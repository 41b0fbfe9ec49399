package dev.assay.ingest.app.sources;

import dev.assay.api.sources.Source;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.ingest.sources.folder.DatedName;
import dev.assay.ingest.sources.folder.Drop;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;

/** Keeps a drop folder's older data from overwriting newer. */
record DropOrder(Source source, boolean isSnapshot, SourceLedger ledger) {
    /** Refuses what is surely older than something that has landed, and gives a note if it may be. */
    Optional<String> check(Drop drop) {
        String name = drop.name();
        String prefix = DatedName.of(name).map(DatedName::before).orElse(name);
        List<LandedFolder> newer = ledger.landedBeyond(source, drop.modifiedAt(), name, prefix).stream()
                .filter(other -> other.isNewerThan(
                        name,
                        drop.modifiedAt(),
                        drop.isNamedLike(other.name()) && !other.name().equals(name)))
                .toList();
        for (LandedFolder other : newer) {
            // What is merged may come from several senders, each in an order of its own.
            if (isSnapshot || drop.isNamedLike(other.name())) {
                throw refusal(drop, other);
            }
        }
        return newer.stream().findFirst().map(other -> other.noteOn(name));
    }

    private AssayException refusal(Drop drop, LandedFolder newer) {
        Instant from = drop.modifiedAt().truncatedTo(ChronoUnit.MILLIS);
        return new AssayException(
                ErrorCode.SOURCE_FAILED,
                "%s: %s Remove it, or if its rows are to win: `assay source backfill %s --from %s --to %s`.%s"
                        .formatted(
                                drop.name(),
                                newer.refusalOf(drop.name()),
                                source.name(),
                                from,
                                from.plusMillis(1),
                                isSnapshot ? "" : " With sequenceBy in the contract, files may come in any order."));
    }
}
