package dev.assay.ingest.app.landing;

import static dev.assay.kit.rest.Problems.required;

import dev.assay.api.Page;
import dev.assay.api.batches.Batch;
import dev.assay.api.batches.Feed;
import dev.assay.api.batches.LoadRequest;
import dev.assay.api.batches.Upload;
import dev.assay.api.batches.UploadLimit;
import dev.assay.api.runs.PromoteRequest;
import dev.assay.api.runs.Run;
import dev.assay.client.ApiClient;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.core.TableName;
import dev.assay.kit.access.Access;
import dev.assay.kit.access.Allowed;
import dev.assay.kit.access.Allowed.Who;
import dev.assay.kit.rest.Paging;
import io.opentelemetry.api.trace.Span;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.Consumes;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.MediaType;
import java.io.InputStream;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.jboss.resteasy.reactive.ResponseStatus;
import org.jboss.resteasy.reactive.RestHeader;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

@Path("/v1")
public class LandingResource {
    private final Admission admission;
    private final Access access;
    private final Uploads uploads;
    private final Landing landing;
    private final BatchLedger ledger;
    private final ApiClient services;

    LandingResource(
            Uploads uploads,
            Landing landing,
            BatchLedger ledger,
            ApiClient services,
            Access access,
            Admission admission) {
        this.admission = admission;
        this.access = access;
        this.uploads = uploads;
        this.landing = landing;
        this.ledger = ledger;
        this.services = services;
    }

    @POST
    @Path("uploads")
    @Consumes(MediaType.WILDCARD)
    @ResponseStatus(201)
    @Allowed(value = Who.PRODUCERS, audited = false)
    @Operation(
            summary =
                    "Send one file's bytes; a batch must take it within a day. If `dataset` has personal data, the file is sealed as it comes")
    public Upload upload(
            @RestQuery @Nullable String name,
            @RestQuery @Nullable String dataset,
            @RestHeader("Content-Type") @Nullable String type,
            @RestHeader("Content-Length") long length,
            InputStream body) {
        if (type != null && type.startsWith(MediaType.MULTIPART_FORM_DATA)) {
            throw new AssayException(
                    ErrorCode.BAD_REQUEST,
                    "Send the file's own bytes as the body, not a form: curl --data-binary @FILE.");
        }
        String file = plain(required(name, "the parameter name"), "A file's name");
        uploads.limit().check(file, length);
        if (dataset != null) {
            access.caller().requireFeed(dataset);
        }
        return uploads.receive(file, dataset != null && landing.isPersonal(dataset), body);
    }

    @GET
    @Path("uploads/limit")
    @Allowed(Who.PRODUCERS)
    @Operation(summary = "The size of the largest file that an upload may be")
    public UploadLimit limit() {
        return uploads.limit();
    }

    @POST
    @Path("batches")
    @ResponseStatus(202)
    @Allowed(Who.PRODUCERS)
    @Operation(summary = "Land uploads as one batch, and start the run that promotes it")
    public Run load(LoadRequest request, @RestHeader(ApiClient.IDEMPOTENCY_KEY) @Nullable String key) {
        access.caller().requireFeed(required(required(request, "a body").dataset(), "dataset"));
        if (required(request.uploads(), "uploads").isEmpty()) {
            throw new AssayException(ErrorCode.BAD_REQUEST, "A batch needs at least one upload.");
        }
        return admission.admit(request.dataset(), () -> start(request, key));
    }

    private Run start(LoadRequest request, @Nullable String key) {
        long batchId;
        try {
            batchId = land(request, key == null ? null : plain(key, "An idempotency key"));
        } catch (AssayException e) {
            // They may hold personal data, and nothing has sealed them.
            if (e.code() == ErrorCode.KEY_REUSED
                    || (request.replaces() != null && e.code().fault() == ErrorCode.BAD_REQUEST.fault())) {
                request.uploads().forEach(uploads::drop);
            }
            throw e;
        }
        Span.current().setAttribute("assay.dataset", request.dataset()).setAttribute("assay.batch_id", batchId);
        try {
            return services.runs().promote(new PromoteRequest(request.dataset(), batchId));
        } catch (AssayException e) {
            throw new AssayException(
                    e.code(),
                    e.getMessage() + " The files are kept as batch " + batchId + "; the same load again finishes it.",
                    e);
        }
    }

    private long land(LoadRequest request, @Nullable String key) {
        Feed feed = request.again() ? Feed.AGAIN : Feed.UPLOAD;
        if (request.replaces() == null) {
            return landing.land(request, key, feed);
        }
        access.note("replaces batch " + request.replaces());
        Batch old = ledger.get(TableName.bronze(request.dataset()).name(), request.replaces());
        return landing.replace(request, old, key, feed, access.caller().name());
    }

    @GET
    @Path("batches/{dataset}")
    @Allowed(Who.PRODUCERS)
    @Operation(summary = "A dataset's batches, newest first")
    public Page<Batch> batches(String dataset, @BeanParam Paging paging) {
        access.caller().requireFeed(dataset);
        return Page.of(
                ledger.list(dataset, paging.below(), paging.size() + 1),
                paging.size(),
                batch -> Long.toString(batch.batchId()));
    }

    public static String plain(String text, String what) {
        if (!text.matches("\\P{Cntrl}{1,255}")) {
            throw new AssayException(
                    ErrorCode.BAD_REQUEST, what + " must have 1 to 255 characters, and no control characters.");
        }
        return text;
    }
}
