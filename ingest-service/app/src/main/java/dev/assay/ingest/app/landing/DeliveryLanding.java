package dev.assay.ingest.app.landing;

import dev.assay.api.batches.Batch;
import dev.assay.api.batches.DeliveryPart;
import dev.assay.api.batches.DeliveryRequest;
import dev.assay.api.batches.Feed;
import dev.assay.api.batches.Upload;
import dev.assay.api.registry.DatasetEntry;
import dev.assay.api.runs.DeliverRequest;
import dev.assay.client.ApiClient;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.core.Json;
import dev.assay.core.Sha256;
import dev.assay.kit.registry.RegistryClient;
import jakarta.inject.Singleton;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.jspecify.annotations.Nullable;

/** Makes a delivery of uploads, all its batches in one transaction, or finds the delivery that they repeat. */
@Singleton
public class DeliveryLanding {
    private static final int ID_LENGTH = 12;

    private final Jdbi jdbi;
    private final Clock clock;
    private final Uploads uploads;
    private final Landing landing;
    private final RegistryClient registry;

    private record Target(DatasetEntry dataset, List<Integer> majors, List<String> uploads) {}

    private record Taken(DatasetEntry dataset, List<Integer> majors, List<Upload> files) {
        boolean isContentOf(Batch batch) {
            return batch.dataset().equals(dataset.name())
                    && batch.majors().equals(majors)
                    && batch.files().stream()
                            .map(Batch.Original::sha256)
                            .sorted()
                            .toList()
                            .equals(files.stream().map(Upload::sha256).sorted().toList());
        }
    }

    DeliveryLanding(Jdbi jdbi, Clock clock, Uploads uploads, Landing landing, RegistryClient registry) {
        this.jdbi = jdbi;
        this.clock = clock;
        this.uploads = uploads;
        this.landing = landing;
        this.registry = registry;
    }

    /** Sealed as it is written, if the dataset has personal data. */
    public Upload upload(String dataset, String name, ApiClient.Body content) {
        return uploads.write(name, landing.isPersonal(dataset), content);
    }

    /** It joins the caller's transaction, if there is one. A source's key names a folder, which may be filled anew. */
    public DeliverRequest land(DeliveryRequest request, @Nullable String givenKey, Feed feed) {
        List<Target> targets = targets(request);
        String id = jdbi.inTransaction(transaction -> {
            // In the order of their names, so that no two deliveries wait for each other.
            targets.forEach(
                    target -> BatchLedger.lock(transaction, target.dataset().name()));
            List<Taken> parts = targets.stream()
                    .map(target -> new Taken(
                            target.dataset(),
                            target.majors(),
                            target.uploads().stream()
                                    .map(upload -> uploads.take(transaction, upload))
                                    .toList()))
                    .toList();
            String key = "delivery:" + (givenKey == null ? defaultKey(parts) : givenKey);
            List<Batch> earlier = request.again() ? List.of() : withKey(transaction, parts, key);
            if (!earlier.isEmpty() && !isSame(parts, earlier) && feed.source() == null) {
                throw new AssayException(
                        ErrorCode.KEY_REUSED,
                        "The key \"%s\" is that of delivery %s, which has other content. Nothing was delivered: use another key, or --again."
                                .formatted(givenKey, idOf(earlier)));
            }
            return isSame(parts, earlier) && (givenKey != null || !isOvertaken(transaction, earlier))
                    ? repeat(transaction, earlier)
                    : first(transaction, parts, key, feed);
        });
        targets.forEach(target -> target.uploads().forEach(uploads::discard));
        return DeliverRequest.first(
                id, targets.stream().map(target -> target.dataset().name()).toList(), feed.source());
    }

    private List<Target> targets(DeliveryRequest request) {
        Set<String> seen = new HashSet<>();
        List<Target> targets = new ArrayList<>();
        for (DeliveryPart part : request.batches()) {
            DatasetEntry dataset = registry.dataset(part.dataset().toLowerCase(Locale.ROOT));
            List<Integer> majors = Stream.ofNullable(part.major()).toList();
            dataset.liveMajorsAmong(majors);
            if (!seen.add(dataset.name())) {
                throw new AssayException(
                        ErrorCode.BAD_REQUEST,
                        dataset.name()
                                + " is named twice, so nothing was delivered. List all its uploads in one batch.");
            }
            targets.add(new Target(dataset, majors, part.uploads()));
        }
        targets.sort(Comparator.comparing(target -> target.dataset().name()));
        return targets;
    }

    /** The newest delivery to any of these datasets under the key, with the batches that it first had. */
    private static List<Batch> withKey(Handle transaction, List<Taken> parts, String key) {
        return parts.stream()
                .flatMap(part -> BatchLedger.withKey(transaction, part.dataset().name(), key).stream())
                .max(Comparator.comparing(Batch::deliveredAt))
                .flatMap(batch -> Optional.ofNullable(batch.feed().delivery()))
                .stream()
                .flatMap(id -> BatchLedger.ofDelivery(transaction, id).stream())
                .filter(batch -> batch.substitution() == null)
                .toList();
    }

    private static boolean isSame(List<Taken> parts, List<Batch> batches) {
        return parts.size() == batches.size()
                && parts.stream().allMatch(part -> batches.stream().anyMatch(part::isContentOf));
    }

    /** A snapshot that comes back after another one is news: A, B, A must end on A. */
    private boolean isOvertaken(Handle transaction, List<Batch> batches) {
        return batches.stream()
                .anyMatch(batch -> registry.isSnapshot(registry.dataset(batch.dataset()), batch.majors())
                        && BatchLedger.hasLaterPlace(transaction, batch));
    }

    private String repeat(Handle transaction, List<Batch> batches) {
        batches.forEach(batch -> BatchLedger.recordRepeat(transaction, batch, batch.majors(), clock.instant()));
        return idOf(batches);
    }

    private String first(Handle transaction, List<Taken> parts, String key, Feed feed) {
        String id = newId();
        parts.forEach(part -> landing.first(
                transaction, part.dataset(), key, part.files(), part.majors(), feed.inDelivery(id), null));
        return id;
    }

    static String newId() {
        return Sha256.of(UUID.randomUUID().toString()).substring(0, ID_LENGTH);
    }

    private static String idOf(List<Batch> batches) {
        return String.valueOf(batches.get(0).feed().delivery());
    }

    private static String defaultKey(List<Taken> parts) {
        return "sha256:"
                + Sha256.of(Json.write(parts.stream()
                        .map(part -> List.of(
                                part.dataset().name(),
                                part.majors(),
                                part.files().stream()
                                        .map(file -> List.of(file.name(), file.sha256()))
                                        .toList()))
                        .toList()));
    }
}
