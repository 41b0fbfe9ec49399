package dev.assay.silver.app;

import dev.assay.api.batches.Batch;
import dev.assay.api.batches.BronzeBatch;
import dev.assay.client.ApiClient;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import jakarta.inject.Singleton;

/** Asks ingest-service's ledger for what is too large to pass through a workflow. */
@Singleton
public class IngestedBatches {
    private final ApiClient services;

    IngestedBatches(ApiClient services) {
        this.services = services;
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
