package dev.assay.ingest.app.sources;

import dev.assay.api.sources.Source;
import dev.assay.core.AssayException;
import dev.assay.core.Sha256;
import dev.assay.ingest.sources.folder.DatedName;
import dev.assay.ingest.sources.folder.Drop;
import dev.assay.ingest.sources.folder.DroppedFile;
import dev.assay.ingest.sources.folder.MarkedFolder;
import java.util.List;
import java.util.Optional;

/** Keeps a drop folder's older data from overwriting newer. */
record DropOrder(Source source, boolean isSnapshot, SourceLedger ledger) {
    /** Refuses what is surely older than something that has landed. Gives a note if it may be, or is wanted all the same. */
    Optional<String> check(Drop drop) {
        String name = drop.name();
        List<LandedFolder> newer = ledger
                .landedBeyond(
                        source,
                        drop.modifiedAt(),
                        name,
                        DatedName.of(name).map(DatedName::before).orElse(name))
                .stream()
                .filter(other ->
                        (drop.isNamedLike(other.name()) && !other.name().equals(name))
                                ? other.name().compareTo(name) > 0
                                : other.madeAt().isAfter(drop.modifiedAt()))
                .toList();
        newer.stream().filter(other -> overwrites(drop, other)).findFirst().ifPresent(other -> {
            try {
                ledger.refusals(source).requireTouched(name, contentId(drop), toTouch(drop), other);
            } catch (AssayException e) {
                throw new AssayException(
                        e.code(),
                        name + ": " + e.getMessage()
                                + (isSnapshot ? "" : " With sequenceBy in the contract, files may come in any order."),
                        e);
            }
        });
        return newer.stream().findFirst().map(other -> other.noteOn(name));
    }

    /** What is merged may come from several senders, each in an order of its own. */
    private boolean overwrites(Drop drop, LandedFolder newer) {
        return isSnapshot
                || drop.isNamedLike(newer.name())
                || (drop.marked().isPresent()
                        && newer.marked()
                        && toTouch(drop).modifiedAt().isBefore(newer.madeAt()));
    }

    private static DroppedFile toTouch(Drop drop) {
        return drop.marked().map(MarkedFolder::marker).orElse(drop.files().get(0));
    }

    private static String contentId(Drop drop) {
        DroppedFile first = drop.files().get(0);
        return drop.marked()
                .map(marked -> marked.contentId(drop.files()))
                .orElseGet(() -> Sha256.of(first.location() + " " + first.bytes()));
    }
}
