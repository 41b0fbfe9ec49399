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
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Lands each finished file as a batch of its own, oldest first, so that a bad one holds up no other. The files of a
 * subfolder that is marked complete are one batch.
 *
 * @param isSnapshot whether a subfolder that has gained a file is read whole again, and not only that file
 * @param keepsOrder whether what is older than something that has landed is refused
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
    private static final Duration MARKER_OVERDUE = Duration.ofHours(1);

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
            Drop.State state = next.drop().state();
            boolean finished =
                    (state == Drop.State.PLAIN || state == Drop.State.COMPLETE) && settled.containsAll(next.news());
            try {
                if (finished && landed == MOST_BATCHES) {
                    more = true;
                } else if (finished && land(next, notes)) {
                    landed++;
                } else {
                    notes.add(whyLeft(next));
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

    /** It throws for a marker that is overdue, or a job that writes none would starve the dataset unseen. */
    private String whyLeft(Waiting waiting) {
        String name = waiting.news().get(0).name();
        Instant overdue = clock.instant().minus(MARKER_OVERDUE);
        Drop.State state = waiting.drop().state();
        if (state == Drop.State.UNMARKED
                && waiting.drop().files().stream()
                        .allMatch(file -> file.changedAt().isBefore(overdue))) {
            throw new AssayException(
                    ErrorCode.SOURCE_FAILED,
                    name
                            + " may be only a part of a snapshot, and an hour after it came its folder has no new _SUCCESS."
                            + " Touch one there if the folder is whole, or move the folder away.");
        }
        String sign = switch (state) {
            case BEING_WRITTEN -> " (its folder has _temporary and no _SUCCESS)";
            case UNMARKED -> " (its folder has no new _SUCCESS)";
            case PLAIN, COMPLETE -> "";
        };
        return name + " may still be being written" + sign + ", and is left for a later run.";
    }

    private List<Waiting> waiting(Interval interval) {
        List<Drop> drops = folder.drops(unmarked()).stream()
                .filter(drop -> interval.contains(drop.modifiedAt()))
                .toList();
        Set<String> landed = ledger.landedFiles(
                source,
                drops.stream()
                        .flatMap(drop ->
                                Stream.concat(drop.files().stream(), drop.marked().map(MarkedFolder::marker).stream()))
                        .map(DroppedFile::id)
                        .toList());
        Optional<String> lastSingle = isSnapshot ? ledger.lastSingleFile(source) : Optional.empty();
        return drops.stream()
                .map(drop -> newsOf(drop, landed, lastSingle))
                .filter(each -> !each.news().isEmpty())
                .toList();
    }

    private Drop.Waiting unmarked() {
        if (!isSnapshot) {
            return Drop.Waiting.NONE;
        }
        return ledger.hasLandedMarked(source) ? Drop.Waiting.SUBFOLDERS : Drop.Waiting.PARTS;
    }

    /** A snapshot's marker lands with its files, and so speaks for no later change to them. */
    private Waiting newsOf(Drop drop, Set<String> landed, Optional<String> lastSingle) {
        List<DroppedFile> news = drop.files().stream()
                .filter(file -> !landed.contains(file.id()))
                .toList();
        if (!isSnapshot || drop.marked().isEmpty()) {
            return new Waiting(drop, news);
        }
        DroppedFile marker = drop.marked().get().marker();
        if (landed.contains(marker.id())) {
            return new Waiting(drop.unmarked(), news);
        }
        boolean lastWasOnePart = drop.files().size() > 1
                && drop.files().stream().anyMatch(file -> lastSingle.equals(Optional.of(file.name())));
        return new Waiting(
                drop,
                news.isEmpty() && !lastWasOnePart
                        ? news
                        : Stream.concat(news.stream(), Stream.of(marker)).toList());
    }

    private static List<DroppedFile> filesOf(List<Waiting> waiting) {
        return waiting.stream().flatMap(each -> each.news().stream()).toList();
    }

    /** False if a file changed while they were copied. */
    private boolean land(Waiting waiting, List<String> notes) {
        Drop drop = waiting.drop();
        List<DroppedFile> files = isSnapshot ? drop.files() : waiting.news();
        // Only its bytes tell whether a known one is older data. Any other is refused before it is copied.
        if (!ledger.hasLanded(source, drop.name())) {
            checkOrder(drop);
        }
        List<Upload> copies = new ArrayList<>();
        try {
            files.forEach(file -> uploads.limit().check(file.name(), file.bytes()));
            files.forEach(file -> copy(file).ifPresent(copies::add));
            if (copies.size() < files.size() || !files.stream().allMatch(DroppedFile::isUnchanged)) {
                return false;
            }
            // A file that was only touched, or copied over itself, repeats its batch.
            Optional<String> known = ledger.keyOfSameFiles(source, copies);
            String key = known.orElse("folder:"
                    + Sha256.of(files.get(0).id()
                            + copies.stream().map(Upload::sha256).collect(Collectors.joining(" ", " ", ""))));
            List<String> ids = waiting.news().stream().map(DroppedFile::id).toList();
            SourceLedger.Delivery batch = new SourceLedger.Delivery(
                    copies, key, false, new Feed(Feed.Kind.FOLDER, source.name(), null, List.of()));
            if (known.isPresent()) {
                ledger.landFiles(source, ids, batch);
            } else {
                Optional<String> outOfOrder = checkOrder(drop);
                ledger.landFolder(
                        source,
                        LandedFolder.of(drop.name(), drop.marked().isPresent(), drop.modifiedAt(), clock.instant()),
                        ids,
                        batch);
                outOfOrder.ifPresent(note -> notes.add(0, note));
            }
            return true;
        } finally {
            copies.forEach(uploads::drop);
        }
    }

    private Optional<String> checkOrder(Drop drop) {
        return keepsOrder ? new DropOrder(source, isSnapshot, ledger).check(drop) : Optional.empty();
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
