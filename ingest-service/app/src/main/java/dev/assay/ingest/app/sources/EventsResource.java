package dev.assay.ingest.app.sources;

import dev.assay.api.batches.Feed;
import dev.assay.api.registry.DatasetEntry;
import dev.assay.api.runs.PromoteRequest;
import dev.assay.api.runs.Run;
import dev.assay.api.sources.EventReceipt;
import dev.assay.client.ApiClient;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.ingest.app.landing.Admission;
import dev.assay.ingest.app.landing.LandingResource;
import dev.assay.ingest.app.landing.Uploads;
import dev.assay.ingest.sources.EventBody;
import dev.assay.kit.access.Access;
import dev.assay.kit.access.Allowed;
import dev.assay.kit.access.Allowed.Who;
import dev.assay.kit.registry.RegistryClient;
import jakarta.ws.rs.Consumes;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.MediaType;
import java.io.IOException;
import java.io.InputStream;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.jboss.resteasy.reactive.RestHeader;
import org.jboss.resteasy.reactive.RestQuery;
import org.jboss.resteasy.reactive.RestResponse;
import org.jspecify.annotations.Nullable;

@Path("/v1/events")
public class EventsResource {
    private static final int LONGEST_WAIT_SECONDS = 60;
    private static final Pattern LINES = Pattern.compile("(?i)[^;]*(ndjson|jsonl|json-lines).*");

    private final Admission admission;

    private final Access access;

    private final RegistryClient registry;
    private final Uploads uploads;
    private final SourceLedger ledger;

    private final EventReceipts receipts;

    EventsResource(
            RegistryClient registry,
            Uploads uploads,
            SourceLedger ledger,
            EventRuns runs,
            ApiClient services,
            Clock clock,
            Access access,
            Admission admission) {
        this.admission = admission;
        this.access = access;
        this.registry = registry;
        this.uploads = uploads;
        this.ledger = ledger;

        this.receipts = new EventReceipts(runs, services, clock);
    }

    @POST
    @Path("{dataset}")
    @Consumes(MediaType.WILDCARD)
    @Allowed(value = Who.PRODUCERS, audited = false)
    @Operation(
            summary =
                    "Store JSON events as a batch, and wait up to `wait` seconds to say which of them break the contract")
    public RestResponse<EventReceipt> take(
            String dataset,
            @RestQuery @Nullable Integer major,
            @RestQuery("wait") @DefaultValue("30") int seconds,
            @RestHeader("Content-Type") @Nullable String type,
            @RestHeader(ApiClient.IDEMPOTENCY_KEY) @Nullable String key,
            InputStream body)
            throws IOException {
        access.caller().requireFeed(dataset);
        List<byte[]> events = EventBody.split(
                body.readNBytes(EventBody.LARGEST + 1),
                type != null && LINES.matcher(type).matches());
        DatasetEntry entry = registry.dataset(dataset);
        if (registry.isSnapshot(entry, Stream.ofNullable(major).toList())) {
            throw new AssayException(
                    ErrorCode.BAD_REQUEST,
                    dataset
                            + " has loadMode snapshot, so these events would delete every other row. Nothing was stored; send whole tables with `assay load`.");
        }
        EventReceipt first = admission.admit(
                entry.name(),
                () -> receipts.start(
                        new PromoteRequest(entry.name(), store(entry.name(), major, events, key)), events.size()));
        EventReceipt receipt = receipts.await(first, Duration.ofSeconds(Math.min(seconds, LONGEST_WAIT_SECONDS)));
        return RestResponse.status(
                receipt.status() == Run.Status.RUNNING ? RestResponse.Status.ACCEPTED : RestResponse.Status.OK,
                receipt);
    }

    /** Equal events may happen twice, so only a key makes a request a repeat. */
    private long store(String dataset, @Nullable Integer major, List<byte[]> events, @Nullable String key) {
        try (Spooled<List<byte[]>> lines = Spooled.of(uploads, "events", out -> {
            for (byte[] event : events) {
                out.write(event);
            }
            return events;
        })) {
            return ledger.land(
                    dataset,
                    major,
                    key == null
                            ? lines.delivery(Feed.HTTP).orElseThrow()
                            : new SourceLedger.Delivery(
                                    lines.upload(),
                                    LandingResource.plain(key, "An idempotency key"),
                                    false,
                                    Feed.HTTP));
        }
    }
}
