package dev.assay.ingest.app.landing;

import dev.assay.api.batches.Batch;
import dev.assay.api.batches.Feed;
import dev.assay.api.batches.SeedRequest;
import dev.assay.api.batches.SeedState;
import dev.assay.api.batches.Substitution;
import dev.assay.api.batches.Verdict;
import dev.assay.api.registry.ContractVersion;
import dev.assay.api.registry.DatasetEntry;
import dev.assay.api.runs.DeliverRequest;
import dev.assay.client.ApiClient;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.kit.registry.RegistryClient;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jdbi.v3.core.Jdbi;

/** Lands seeds. All the seeds of a dataset have one place in its order, so each takes out the one before it. */
@Singleton
public class SeedLanding {
    private final Jdbi jdbi;
    private final BatchLedger ledger;
    private final Uploads uploads;
    private final Landing landing;
    private final RegistryClient registry;
    private final ApiClient services;

    SeedLanding(
            Jdbi jdbi,
            BatchLedger ledger,
            Uploads uploads,
            Landing landing,
            RegistryClient registry,
            ApiClient services) {
        this.jdbi = jdbi;
        this.ledger = ledger;
        this.uploads = uploads;
        this.landing = landing;
        this.registry = registry;
        this.services = services;
    }

    SeedState stateOf(String name) {
        DatasetEntry dataset = registry.dataset(name);
        if (dataset.liveMajors().isEmpty()) {
            return SeedState.NONE;
        }
        String version =
                dataset.liveMajors().get(dataset.liveMajors().size() - 1).version();
        ContractVersion contract = services.registry().version(dataset.contract(), version);
        Optional<Batch> newest = jdbi.withHandle(handle -> BatchLedger.newestSeed(handle, dataset.name()));
        return new SeedState(
                true,
                // A developer may ask, and may not read a contract that someone wrote.
                contract.file().endsWith(SeedState.INFERRED) ? contract.source() : null,
                newest.map(Batch::batchId).orElse(null),
                newest.filter(batch -> majorsWith(batch, dataset)
                                == dataset.liveMajors().size())
                        .map(batch -> batch.files().get(0).sha256())
                        .orElse(null),
                otherBatch(dataset).orElse(null));
    }

    /** A new delivery each time: one that joined the old seed's would be judged, and reverted, with that one's others. */
    DeliverRequest land(SeedRequest request, String by) {
        Map<String, String> uploadsByDataset = new TreeMap<>();
        for (SeedRequest.Seed seed : request.seeds()) {
            String name = registry.dataset(seed.dataset()).name();
            if (uploadsByDataset.put(name, seed.upload()) != null) {
                throw refusal(name + " is named twice, and has only one seed.");
            }
            stateOf(name).refusal(name).ifPresent(why -> {
                throw refusal(why);
            });
        }
        String id = DeliveryLanding.newId();
        jdbi.useTransaction(transaction -> {
            // In the order of their names, so that no two deliveries wait for each other.
            uploadsByDataset.keySet().forEach(name -> BatchLedger.lock(transaction, name));
            uploadsByDataset.forEach((name, upload) -> landing.first(
                    transaction,
                    registry.dataset(name),
                    "seed:" + id,
                    List.of(uploads.take(transaction, upload)),
                    List.of(),
                    Feed.SEED.inDelivery(id),
                    BatchLedger.newestSeed(transaction, name)
                            .map(old -> old.yieldTo(Substitution.Kind.REPLACEMENT, List.of(), by, null))
                            .orElse(null)));
        });
        uploadsByDataset.values().forEach(uploads::discard);
        return new DeliverRequest(id, List.copyOf(uploadsByDataset.keySet()), null, false, request.accept(), false);
    }

    private Optional<Long> otherBatch(DatasetEntry dataset) {
        return ledger.all(dataset.name())
                .filter(batch ->
                        batch.feed().kind() != Feed.Kind.SEED && !batch.amends() && majorsWith(batch, dataset) > 0)
                .map(Batch::batchId)
                .findFirst();
    }

    private long majorsWith(Batch batch, DatasetEntry dataset) {
        List<Integer> live =
                dataset.liveMajors().stream().map(DatasetEntry.Major::major).toList();
        return services.silver().verdicts(dataset.name(), batch.batchId(), live).stream()
                .filter(Verdict::accepted)
                .count();
    }

    private static AssayException refusal(String why) {
        return new AssayException(ErrorCode.BAD_REQUEST, "No seed was loaded. " + why);
    }
}
