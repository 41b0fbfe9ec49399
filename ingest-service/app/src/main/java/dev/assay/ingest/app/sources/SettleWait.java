package dev.assay.ingest.app.sources;

import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.ingest.sources.folder.DropFolder;
import dev.assay.ingest.sources.folder.DroppedFile;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Whoever drops a file and runs the source expects that file, so a run waits for one that is about to settle. */
record SettleWait(DropFolder folder, Clock clock) {
    private static final Duration LONGEST = Duration.ofSeconds(15);

    /** Returns whether it waited. */
    boolean await(List<DroppedFile> files) {
        Instant now = clock.instant();
        Optional<Duration> wait = files.stream()
                .map(file -> Duration.between(now, folder.settlesAt(file)))
                .filter(left -> !left.isNegative() && left.compareTo(LONGEST) <= 0)
                .max(Comparator.naturalOrder());
        try {
            Thread.sleep(wait.map(left -> left.toMillis() + 1).orElse(0L));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new AssayException(ErrorCode.INTERRUPTED, "The wait for a file was interrupted.", e);
        }
        return wait.isPresent();
    }
}
