package dev.assay.ingest.app.sources;

import dev.assay.api.batches.DeliveryPart;
import dev.assay.api.batches.DeliveryRequest;
import dev.assay.api.batches.Upload;
import dev.assay.api.sources.Source;
import dev.assay.core.AssayException;
import dev.assay.core.Cancellation;
import dev.assay.core.ErrorCode;
import dev.assay.core.Fault;
import dev.assay.ingest.app.landing.DeliveryLanding;
import dev.assay.ingest.app.landing.Uploads;
import dev.assay.ingest.sources.folder.DeliveryFiles;
import dev.assay.ingest.sources.folder.DropFolder;
import dev.assay.ingest.sources.folder.DroppedFile;
import dev.assay.ingest.sources.folder.MarkedFolder;
import dev.assay.kit.registry.RegistryClient;
import dev.assay.sources.Interval;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Lands each subfolder that is marked complete as a delivery. One that is refused holds up no other. */
final class DeliveriesFetch {
    private static final int MOST_DELIVERIES = 20;
    private static final int MOST_LISTED = 10;

    private final Source source;
    private final DropFolder folder;
    private final DeliveryLedger ledger;
    private final DeliveryLanding landing;
    private final Uploads uploads;
    private final RegistryClient registry;
    private final Clock clock;
    private final List<String> notes = new ArrayList<>();
    private final List<String> faults = new ArrayList<>();
    private final Set<String> named = new TreeSet<>();

    private enum Step {
        LANDED,
        PASSED_OVER,
        UNFINISHED
    }

    DeliveriesFetch(
            Source source,
            DropFolder folder,
            DeliveryLedger ledger,
            DeliveryLanding landing,
            Uploads uploads,
            RegistryClient registry,
            Clock clock) {
        this.source = source;
        this.folder = folder;
        this.ledger = ledger;
        this.landing = landing;
        this.uploads = uploads;
        this.registry = registry;
        this.clock = clock;
    }

    Remarks fetch(Interval interval, Cancellation cancellation) {
        List<MarkedFolder> marked = folder.deliveries().stream()
                .filter(each -> interval.contains(each.marker().modifiedAt()))
                .toList();
        int landed = 0;
        for (MarkedFolder next : marked) {
            cancellation.throwIfCancelled();
            if (landed == MOST_DELIVERIES) {
                return remarks(true);
            }
            Step step = tryToLand(next);
            if (step == Step.UNFINISHED) {
                // Those after it wait too, so that they land in their order.
                notes.add(0, next.name() + " may still be being written, and is left for a later run.");
                break;
            }
            landed += step == Step.LANDED ? 1 : 0;
        }
        return remarks(false);
    }

    /** Those that the source has fed, and those that a refused folder names. */
    List<String> datasets() {
        return Stream.concat(ledger.datasetsFedBy(source).stream(), named.stream())
                .distinct()
                .toList();
    }

    private Remarks remarks(boolean more) {
        return new Remarks(
                more,
                notes.stream().limit(MOST_LISTED).toList(),
                faults.stream().limit(MOST_LISTED).toList());
    }

    private Step tryToLand(MarkedFolder marked) {
        try {
            return land(marked);
        } catch (AssayException e) {
            if (e.code().fault() != Fault.CALL) {
                throw e;
            }
            faults.add(marked.name() + ": " + e.getMessage());
            return Step.PASSED_OVER;
        }
    }

    private Step land(MarkedFolder marked) {
        List<DroppedFile> files = marked.everyFile();
        String markerId = marked.marker().id();
        String contentId = marked.contentId(files);
        Set<String> seen = ledger.seen(source, List.of(markerId, contentId));
        if (seen.contains(markerId)) {
            // Until it is marked again, nothing says that its writer has finished.
            if (!seen.contains(contentId) && !files.isEmpty()) {
                // Once it is at rest, what was published may have been only a part.
                (folder.finished(files, clock.instant()).equals(files) ? faults : notes)
                        .add(
                                marked.name()
                                        + " has changed since it was delivered. Touch its _SUCCESS to deliver it as it is now, or move it away.");
            }
            return Step.PASSED_OVER;
        }
        new SettleWait(folder, clock).await(files);
        if (!files.contains(marked.marker())
                || !folder.finished(files, clock.instant()).equals(files)
                || !marked.everyFile().equals(files)) {
            return Step.UNFINISHED;
        }
        if (seen.contains(contentId)) {
            ledger.remember(source, markerId);
            return Step.PASSED_OVER;
        }
        return copy(marked, files);
    }

    private Step copy(MarkedFolder marked, List<DroppedFile> files) {
        DeliveryFiles sorted =
                new DeliveryFiles(DeliveryFiles.Links.REFUSED, registry::nameNow).addFolder(marked.path());
        named.addAll(sorted.datasets());
        List<DeliveryFiles.Part> parts = sorted.parts(registry::dataset);
        Instant markedAt = marked.marker().modifiedAt();
        List<LandedFolder> beyond = ledger.landedBeyond(source, sorted.datasets(), marked.name(), markedAt);
        for (LandedFolder other : beyond) {
            if (other.isNewerThan(marked.name(), markedAt, marked.isDatedLike(other.name()))) {
                throw new AssayException(
                        ErrorCode.SOURCE_FAILED,
                        other.refusalOf(marked.name())
                                + " Move it out of the source's folder. If its rows are to win, then run `assay deliver` on it.");
            }
        }
        Map<Path, DroppedFile> listed = files.stream().collect(Collectors.toMap(DroppedFile::path, file -> file));
        if (!parts.stream().allMatch(part -> listed.keySet().containsAll(part.files()))) {
            return Step.UNFINISHED;
        }
        List<Upload> copies = new ArrayList<>();
        try {
            List<DeliveryPart> batches = new ArrayList<>();
            for (DeliveryFiles.Part part : parts) {
                int first = copies.size();
                for (DroppedFile file : part.files().stream().map(listed::get).toList()) {
                    uploads.limit().check(file.name(), file.bytes());
                    copies.add(landing.upload(part.dataset(), file.name(), file::copyTo));
                }
                batches.add(new DeliveryPart(
                        part.dataset(),
                        part.major(),
                        copies.stream().skip(first).map(Upload::uploadId).toList()));
            }
            if (!marked.everyFile().equals(files)) {
                return Step.UNFINISHED;
            }
            ledger.land(
                    source,
                    LandedFolder.of(marked.name(), true, markedAt, clock.instant()),
                    marked.marker().id(),
                    marked.contentId(files),
                    new DeliveryRequest(batches, false));
            beyond.stream()
                    .filter(other -> other.isDatedAfter(marked.name()))
                    .findFirst()
                    .ifPresent(other -> notes.add(0, other.noteOn(marked.name())));
            notes.addAll(sorted.notes());
            return Step.LANDED;
        } finally {
            copies.forEach(uploads::drop);
        }
    }
}
