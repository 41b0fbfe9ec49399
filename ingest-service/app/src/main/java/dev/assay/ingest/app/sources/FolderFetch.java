package dev.assay.ingest.app.sources;

import dev.assay.api.batches.Feed;
import dev.assay.api.batches.Upload;
import dev.assay.api.sources.Source;
import dev.assay.core.AssayException;
import dev.assay.core.Cancellation;
import dev.assay.core.ErrorCode;
import dev.assay.core.Sha256;
import dev.assay.ingest.app.landing.Uploads;
import dev.assay.ingest.sources.folder.Drop;
import dev.assay.ingest.sources.folder.DropFolder;
import dev.assay.ingest.sources.folder.DroppedFile;
import dev.assay.ingest.sources.folder.MarkedFolder;
import dev.assay.sources.Interval;
import java.nio.file.Files;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Lands each finished file as a batch of its own, oldest first, so that a bad one holds up no other. The files of a
 * subfolder that is marked complete are one batch.
 *
 * @param isSnapshot whether a subfolder that has gained a file is read whole again, and not only that file
 * @param keepsOrder whether a marked subfolder is refused once a newer one has landed
 */
record FolderFetch(
        Source source,
        boolean isSnapshot,
        boolean keepsOrder,
        DropFolder folder,
        SourceLedger ledger,
        Uploads uploads,
        Clock clock) {
    private static final int MOST_BATCHES = 50;
    private static final int MOST_LISTED = 10;

    /** @param news those of its files that have not landed */
    private record Waiting(Drop drop, List<DroppedFile> news) {}

    Remarks fetch(Interval interval, Cancellation cancellation) {
        List<Waiting> waiting = waiting(interval);
        if (new SettleWait(folder, clock).await(filesOf(waiting))) {
            waiting = waiting(interval);
        }
        Set<DroppedFile> settled = Set.copyOf(folder.finished(filesOf(waiting), clock.instant()));
        List<String> notes = new ArrayList<>();
        List<String> faults = new ArrayList<>();
        int landed = 0;
        boolean more = false;
        for (Waiting next : waiting) {
            cancellation.throwIfCancelled();
            boolean finished = !next.drop().isBeingWritten() && settled.containsAll(next.news());
            try {
                if (finished && landed == MOST_BATCHES) {
                    more = true;
                } else if (finished && land(next, notes)) {
                    landed++;
                } else {
                    notes.add(next.news().get(0).name() + " may still be being written"
                            + (next.drop().isBeingWritten() ? " (its folder has _temporary and no _SUCCESS)" : "")
                            + ", and is left for a later run.");
                }
            } catch (AssayException e) {
                if (e.code() != ErrorCode.TOO_LARGE && e.code() != ErrorCode.SOURCE_FAILED) {
                    throw e;
                }
                faults.add(e.getMessage());
            }
        }
        return new Remarks(
                more,
                notes.stream().limit(MOST_LISTED).toList(),
                faults.stream().limit(MOST_LISTED).toList());
    }

    private List<Waiting> waiting(Interval interval) {
        List<Drop> drops = folder.drops().stream()
                .filter(drop -> interval.contains(drop.modifiedAt()))
                .toList();
        Set<String> landed = ledger.landedFiles(
                source,
                drops.stream()
                        .flatMap(drop -> drop.files().stream())
                        .map(DroppedFile::id)
                        .toList());
        return drops.stream()
                .map(drop -> new Waiting(
                        drop,
                        drop.files().stream()
                                .filter(file -> !landed.contains(file.id()))
                                .toList()))
                .filter(each -> !each.news().isEmpty())
                .toList();
    }

    private static List<DroppedFile> filesOf(List<Waiting> waiting) {
        return waiting.stream().flatMap(each -> each.news().stream()).toList();
    }

    /** False if a file changed while they were copied. */
    private boolean land(Waiting waiting, List<String> notes) {
        List<DroppedFile> files = isSnapshot ? waiting.drop().files() : waiting.news();
        Optional<String> outOfOrder = waiting.drop()
                .marked()
                .filter(marked -> keepsOrder)
                .flatMap(marked -> checkOrder(marked, waiting.drop().modifiedAt()));
        List<Upload> copies = new ArrayList<>();
        try {
            files.forEach(file -> uploads.limit().check(file.name(), file.bytes()));
            files.forEach(file -> copy(file).ifPresent(copies::add));
            if (copies.size() < files.size() || !files.stream().allMatch(DroppedFile::isUnchanged)) {
                return false;
            }
            // A file that was only touched, or copied over itself, repeats its batch.
            String key = ledger.keyOfSameFiles(source, copies)
                    .orElse("folder:"
                            + Sha256.of(files.get(0).id()
                                    + copies.stream().map(Upload::sha256).collect(Collectors.joining(" ", " ", ""))));
            List<String> ids = waiting.news().stream().map(DroppedFile::id).toList();
            SourceLedger.Delivery batch = new SourceLedger.Delivery(
                    copies, key, false, new Feed(Feed.Kind.FOLDER, source.name(), null, List.of()));
            waiting.drop()
                    .marked()
                    .ifPresentOrElse(
                            marked -> ledger.landFolder(
                                    source,
                                    LandedFolder.of(
                                            marked.name(), waiting.drop().modifiedAt(), clock.instant()),
                                    ids,
                                    batch),
                            () -> ledger.landFiles(source, ids, batch));
            outOfOrder.ifPresent(note -> notes.add(0, note));
            return true;
        } finally {
            copies.forEach(uploads::drop);
        }
    }

    /** Refuses a subfolder that a newer one has overtaken. If it was marked after that one was written, gives a note. */
    private Optional<String> checkOrder(MarkedFolder marked, Instant writtenAt) {
        Optional<LandedFolder> newest = ledger.landedBeyond(source, marked.name(), writtenAt).stream()
                .filter(other -> writtenAt.isBefore(other.madeAt()))
                .max(Comparator.comparing(LandedFolder::madeAt));
        if (newest.isPresent()
                && marked.marker().modifiedAt().isBefore(newest.get().madeAt())) {
            throw new AssayException(
                    ErrorCode.SOURCE_FAILED, marked.name() + ": " + newest.get().refusalOf(marked.name()));
        }
        return newest.map(other -> other.noteOn(marked.name()));
    }

    private Optional<Upload> copy(DroppedFile file) {
        if (!Files.isReadable(file.path())) {
            if (file.isUnchanged()) {
                throw new AssayException(
                        ErrorCode.SOURCE_FAILED, "Assay may not read " + file.path() + ". Check its permissions.");
            }
            return Optional.empty();
        }
        Upload upload = uploads.write(file.name(), file::copyTo);
        if (upload.bytes() != file.bytes()) {
            uploads.drop(upload);
            return Optional.empty();
        }
        return Optional.of(upload);
    }
}
