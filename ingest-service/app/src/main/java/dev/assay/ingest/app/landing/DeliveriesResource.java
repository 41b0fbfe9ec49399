package dev.assay.ingest.app.landing;

import static dev.assay.kit.rest.Problems.required;

import dev.assay.api.Page;
import dev.assay.api.batches.Batch;
import dev.assay.api.batches.DeliveryPart;
import dev.assay.api.batches.DeliveryRequest;
import dev.assay.api.batches.Feed;
import dev.assay.api.runs.DeliverRequest;
import dev.assay.api.runs.Run;
import dev.assay.client.ApiClient;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.core.Fault;
import dev.assay.kit.access.Access;
import dev.assay.kit.access.Allowed;
import dev.assay.kit.access.Allowed.Who;
import io.opentelemetry.api.trace.Span;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.jboss.resteasy.reactive.ResponseStatus;
import org.jboss.resteasy.reactive.RestHeader;
import org.jspecify.annotations.Nullable;

@Path("/v1/deliveries")
public class DeliveriesResource {
    private final Access access;
    private final Admission admission;
    private final Uploads uploads;
    private final DeliveryLanding landing;
    private final BatchLedger ledger;
    private final ApiClient services;

    DeliveriesResource(
            Access access,
            Admission admission,
            Uploads uploads,
            DeliveryLanding landing,
            BatchLedger ledger,
            ApiClient services) {
        this.access = access;
        this.admission = admission;
        this.uploads = uploads;
        this.landing = landing;
        this.ledger = ledger;
        this.services = services;
    }

    @POST
    @ResponseStatus(202)
    @Allowed(Who.PRODUCERS)
    @Operation(summary = "Land uploads as batches of several datasets, and start the run that accepts all or none")
    public Run deliver(DeliveryRequest request, @RestHeader(ApiClient.IDEMPOTENCY_KEY) @Nullable String key) {
        List<DeliveryPart> parts = required(required(request, "a body").batches(), "batches");
        for (DeliveryPart part : parts) {
            access.caller()
                    .requireFeed(required(
                            required(part, "an object for each of the batches").dataset(), "dataset"));
            required(part.uploads(), "uploads");
        }
        if (parts.isEmpty() || parts.stream().anyMatch(part -> part.uploads().isEmpty())) {
            throw new AssayException(
                    ErrorCode.BAD_REQUEST, "A delivery needs at least one batch, and a batch at least one upload.");
        }
        String plainKey = key == null ? null : LandingResource.plain(key, "An idempotency key");
        return admission.admit(
                parts.stream().map(DeliveryPart::dataset).toList(), () -> start(land(request, plainKey)));
    }

    @GET
    @Path("{id}")
    @Allowed(Who.PRODUCERS)
    @Operation(summary = "A delivery's batches, with any that have replaced one; all on one page")
    public Page<Batch> batches(String id) {
        List<Batch> batches = ledger.ofDelivery(id);
        batches.forEach(batch -> access.caller().requireFeed(batch.dataset()));
        return new Page<>(batches, null);
    }

    private DeliverRequest land(DeliveryRequest request, @Nullable String key) {
        try {
            return landing.land(request, key, request.again() ? Feed.AGAIN : Feed.UPLOAD);
        } catch (AssayException e) {
            // They may hold personal data that nothing has sealed. With one upload lost, the others are still of use.
            if (e.code().fault() == Fault.CALL && e.code() != ErrorCode.NOT_FOUND) {
                request.batches().forEach(part -> part.uploads().forEach(uploads::drop));
            }
            throw e;
        }
    }

    private Run start(DeliverRequest delivery) {
        Span.current().setAttribute("assay.delivery", delivery.delivery());
        try {
            return services.runs().deliver(delivery);
        } catch (AssayException e) {
            throw new AssayException(
                    e.code(),
                    e.getMessage() + " The files are kept as delivery " + delivery.delivery()
                            + "; the same command again finishes it.",
                    e);
        }
    }
}
