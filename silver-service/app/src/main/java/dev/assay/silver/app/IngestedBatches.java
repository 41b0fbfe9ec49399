package dev.assay.silver.app;

import dev.assay.api.batches.Batch;
import dev.assay.api.batches.BronzeBatch;
import dev.assay.client.ApiClient;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import jakarta.inject.Singleton;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** Asks ingest-service's ledger for what is too large to pass through a workflow. */
@Singleton
public class IngestedBatches {
    private final ApiClient services;

    IngestedBatches(ApiClient services) {
        this.services = services;
    }

    Optional<String> deliveryOf(String dataset, long batchId) {
        return services.ingest()
                .batch(dataset, batchId)
                .map(batch -> batch.feed().delivery());
    }

    /** For each dataset, oldest first. */
    Collection<List<Batch>> ofDelivery(String id) {
        return services.ingest().delivery(id).stream()
                .collect(Collectors.groupingBy(Batch::dataset))
                .values();
    }

    BronzeBatch unabridged(BronzeBatch batch) {
        if (!batch.mayBeAbridged()) {
            return batch;
        }
        return services.ingest()
                .batch(batch.dataset(), batch.batchId())
                .map(Batch::bronze)
                .orElseThrow(() -> new AssayException(
                        ErrorCode.NOT_FOUND, batch.dataset() + " has no batch " + batch.batchId() + " any more."));
    }
}
