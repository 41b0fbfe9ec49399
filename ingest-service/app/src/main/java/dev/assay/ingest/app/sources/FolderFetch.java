package dev.assay.ingest.app.sources;

import dev.assay.api.batches.Feed;
import dev.assay.api.batches.Upload;
import dev.assay.api.sources.Source;
import dev.assay.core.AssayException;
import dev.assay.core.Cancellation;
import dev.assay.core.ErrorCode;
import dev.assay.core.Sha256;
import dev.assay.ingest.app.landing.Uploads;
import dev.assay.ingest.sources.folder.DropFolder;
import dev.assay.ingest.sources.folder.DroppedFile;
import dev.assay.sources.Interval;
import java.nio.file.Files;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Lands each finished file as a batch of its own, oldest first, so that a bad one holds up no other. */
record FolderFetch(Source source, DropFolder folder, SourceLedger ledger, Uploads uploads, Clock clock) {
    private static final int MOST_FILES = 50;
    private static final int MOST_LISTED = 10;
    private static final Duration LONGEST_WAIT = Duration.ofSeconds(15);

    Remarks fetch(Interval interval, Cancellation cancellation) {
        List<DroppedFile> waiting = waiting(interval);
        if (awaitSettling(waiting)) {
            waiting = waiting(interval);
        }
        List<DroppedFile> finished = folder.finished(waiting, clock.instant());
        Set<DroppedFile> unfinished = new LinkedHashSet<>(waiting);
        finished.forEach(unfinished::remove);
        List<String> faults = new ArrayList<>();
        int tried = 0;
        for (; tried < finished.size() && tried - faults.size() < MOST_FILES; tried++) {
            cancellation.throwIfCancelled();
            DroppedFile file = finished.get(tried);
            try {
                if (!land(file)) {
                    unfinished.add(file);
                }
            } catch (AssayException e) {
                if (e.code() != ErrorCode.TOO_LARGE && e.code() != ErrorCode.SOURCE_FAILED) {
                    throw e;
                }
                faults.add(e.getMessage());
            }
        }
        return new Remarks(
                tried < finished.size(),
                unfinished.stream()
                        .limit(MOST_LISTED)
                        .map(file -> file.name() + " may still be being written, and is left for a later run.")
                        .toList(),
                faults.stream().limit(MOST_LISTED).toList());
    }

    private List<DroppedFile> waiting(Interval interval) {
        List<DroppedFile> files = folder.files().stream()
                .filter(file -> interval.contains(file.modifiedAt()))
                .toList();
        Set<String> landed =
                ledger.landedFiles(source, files.stream().map(DroppedFile::id).toList());
        return files.stream().filter(file -> !landed.contains(file.id())).toList();
    }

    /** Whoever drops a file and runs the source expects that file. Returns whether it waited. */
    private boolean awaitSettling(List<DroppedFile> files) {
        Instant now = clock.instant();
        Optional<Duration> wait = files.stream()
                .map(file -> Duration.between(now, folder.settlesAt(file)))
                .filter(left -> !left.isNegative() && left.compareTo(LONGEST_WAIT) <= 0)
                .max(Comparator.naturalOrder());
        try {
            Thread.sleep(wait.map(left -> left.toMillis() + 1).orElse(0L));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new AssayException(ErrorCode.INTERRUPTED, "The wait for a file was interrupted.", e);
        }
        return wait.isPresent();
    }

    /** False if it changed while it was copied. */
    private boolean land(DroppedFile file) {
        uploads.limit().check(file.name(), file.bytes());
        if (!Files.isReadable(file.path())) {
            if (file.isUnchanged()) {
                throw new AssayException(
                        ErrorCode.SOURCE_FAILED, "Assay may not read " + file.path() + ". Check its permissions.");
            }
            return false;
        }
        Upload upload = uploads.write(file.name(), file::copyTo);
        try {
            if (upload.bytes() != file.bytes() || !file.isUnchanged()) {
                return false;
            }
            // A file that was only touched, or copied over itself, repeats its batch.
            String key = ledger.keyOfSameFile(source, upload)
                    .orElse("folder:" + Sha256.of(file.id() + " " + upload.sha256()));
            ledger.landFile(
                    source,
                    file.id(),
                    new SourceLedger.Delivery(
                            upload, key, false, new Feed(Feed.Kind.FOLDER, source.name(), null, List.of())));
            return true;
        } finally {
            uploads.drop(upload);
        }
    }
}
