package dev.assay.client;

import dev.assay.api.Page;
import dev.assay.api.batches.Batch;
import dev.assay.api.batches.DeliveryRequest;
import dev.assay.api.batches.DismissRequest;
import dev.assay.api.batches.FixRequest;
import dev.assay.api.batches.LoadRequest;
import dev.assay.api.batches.SeedRequest;
import dev.assay.api.batches.SeedState;
import dev.assay.api.batches.Upload;
import dev.assay.api.batches.UploadLimit;
import dev.assay.api.freshness.Arrival;
import dev.assay.api.runs.Run;
import dev.assay.api.runs.Settling;
import dev.assay.api.sources.EventReceipt;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Uploads, and ingest-service's ledger of batches. */
public final class IngestApi {
    private final Transport http;

    IngestApi(Transport http) {
        this.http = http;
    }

    public UploadLimit uploadLimit() {
        return http.at("/v1/uploads/limit").get(UploadLimit.class);
    }

    /** Streams the content, which may be of any size, and so is not sent again to a busy service. */
    public Upload upload(String dataset, String name, ApiClient.Body content) {
        return http.at("/v1/uploads")
                .with("name", name)
                .with("dataset", dataset)
                .upload(content, Upload.class);
    }

    public Run load(LoadRequest request, @Nullable String idempotencyKey) {
        return http.withKey(idempotencyKey).at("/v1/batches").post(request, Run.class);
    }

    /** @param lines a JSON object on each; it is written again if the service is busy */
    public EventReceipt events(String dataset, ApiClient.Body lines, int waitSeconds, @Nullable String idempotencyKey) {
        return http.withKey(idempotencyKey)
                .at("/v1/events/%s", dataset)
                .with("wait", waitSeconds)
                .postLines(lines, EventReceipt.class);
    }

    public Run deliver(DeliveryRequest request, @Nullable String idempotencyKey) {
        return http.withKey(idempotencyKey).at("/v1/deliveries").post(request, Run.class);
    }

    public SeedState seedState(String dataset) {
        return http.at("/v1/seeds/%s", dataset).get(SeedState.class);
    }

    public Run seed(SeedRequest request) {
        return http.at("/v1/seeds").post(request, Run.class);
    }

    /** By dataset, and then oldest first. */
    public List<Batch> delivery(String id) {
        return http.at("/v1/deliveries/%s", id).page(Batch.class).items();
    }

    public Optional<Batch> batch(String dataset, long batchId) {
        return http.at("/v1/batches/%s", dataset).with("after", batchId + 1).first(1, Batch.class).stream()
                .filter(batch -> batch.batchId() == batchId)
                .findFirst();
    }

    public Settling fix(String dataset, FixRequest request) {
        return http.at("/v1/quarantine/%s/fix", dataset).post(request, Settling.class);
    }

    public Settling dismiss(String dataset, DismissRequest request) {
        return http.at("/v1/quarantine/%s/dismiss", dataset).post(request, Settling.class);
    }

    /** The batch of each dataset that was sent last. */
    public List<Arrival> lastArrivals() {
        return http.at("/v1/arrivals").all(Arrival.class);
    }

    public Page<Arrival> arrivals(String dataset, int limit, @Nullable String after) {
        return http.at("/v1/arrivals/%s", dataset)
                .with("limit", limit)
                .with("after", after)
                .page(Arrival.class);
    }
}
