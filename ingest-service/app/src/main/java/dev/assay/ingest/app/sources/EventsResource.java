package dev.assay.ingest.app.sources;

import dev.assay.api.runs.Run;
import dev.assay.api.sources.EventReceipt;
import dev.assay.client.ApiClient;
import dev.assay.ingest.app.landing.LandingResource;
import dev.assay.ingest.sources.EventBody;
import dev.assay.kit.access.Access;
import dev.assay.kit.access.Allowed;
import dev.assay.kit.access.Allowed.Who;
import io.smallrye.common.annotation.Blocking;
import jakarta.ws.rs.Consumes;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.MediaType;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.regex.Pattern;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.jboss.resteasy.reactive.RestHeader;
import org.jboss.resteasy.reactive.RestQuery;
import org.jboss.resteasy.reactive.RestResponse;
import org.jspecify.annotations.Nullable;

@Path("/v1/events")
public class EventsResource {
    private static final Pattern LINES = Pattern.compile("(?i)[^;]*(ndjson|jsonl|json-lines).*");

    private final EventRoom room = new EventRoom();
    private final Access access;
    private final EventIntake intake;

    EventsResource(Access access, EventIntake intake) {
        this.access = access;
        this.intake = intake;
    }

    @POST
    @Path("{dataset}")
    @Consumes(MediaType.WILDCARD)
    @Allowed(value = Who.PRODUCERS, audited = false)
    @Operation(
            summary =
                    "Store JSON events in a batch, and wait up to `wait` seconds to say which of them break the contract")
    @Blocking
    public CompletionStage<RestResponse<EventReceipt>> take(
            String dataset,
            @RestQuery @Nullable Integer major,
            @RestQuery("wait") @DefaultValue("30") int seconds,
            @RestHeader("Content-Type") @Nullable String type,
            @RestHeader("Content-Length") long length,
            @RestHeader(ApiClient.IDEMPOTENCY_KEY) @Nullable String key,
            InputStream body)
            throws IOException {
        access.caller().requireFeed(dataset);
        EventRoom.Seat seat = room.enter();
        CompletionStage<EventReceipt> receipt;
        try {
            List<byte[]> events = EventBody.split(
                    seat.read(body, length), type != null && LINES.matcher(type).matches());
            receipt = intake.take(
                    new EventRequest(
                            dataset,
                            major,
                            key == null ? null : LandingResource.plain(key, "An idempotency key"),
                            events),
                    Duration.ofSeconds(Math.min(seconds, EventReceipts.LONGEST_WAIT.toSeconds())));
        } catch (IOException | RuntimeException | Error e) {
            seat.leave();
            throw e;
        }
        return receipt.whenComplete((reply, failure) -> seat.leave())
                .thenApply(reply -> RestResponse.status(
                        reply.status() == Run.Status.RUNNING ? RestResponse.Status.ACCEPTED : RestResponse.Status.OK,
                        reply));
    }
}
