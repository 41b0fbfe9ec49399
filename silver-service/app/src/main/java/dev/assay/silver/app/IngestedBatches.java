package dev.assay.silver.app;

import dev.assay.api.batches.Batch;
import dev.assay.api.batches.BronzeBatch;
import dev.assay.client.ApiClient;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import jakarta.inject.Singleton;
import java.util.stream.Stream;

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
        String route = ApiClient.path("/v1/batches/%s?limit=1&after=%s", batch.dataset(), batch.batchId() + 1);
        return services.page(route, Batch.class).items().stream()
                .filter(entry -> entry.batchId() == batch.batchId())
                .flatMap(entry -> Stream.ofNullable(entry.bronze()))
                .findFirst()
                .orElseThrow(() -> new AssayException(
                        ErrorCode.NOT_FOUND, batch.dataset() + " has no batch " + batch.batchId() + " any more."));
    }
}
