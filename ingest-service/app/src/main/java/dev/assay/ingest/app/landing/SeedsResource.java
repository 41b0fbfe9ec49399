package dev.assay.ingest.app.landing;

import static dev.assay.kit.rest.Problems.required;

import dev.assay.api.batches.SeedRequest;
import dev.assay.api.batches.SeedState;
import dev.assay.api.runs.DeliverRequest;
import dev.assay.api.runs.Run;
import dev.assay.client.ApiClient;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.kit.access.Acceptances;
import dev.assay.kit.access.Access;
import dev.assay.kit.access.Allowed;
import dev.assay.kit.access.Allowed.Who;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.jboss.resteasy.reactive.ResponseStatus;

@Path("/v1/seeds")
public class SeedsResource {
    private final Access access;
    private final Admission admission;
    private final Uploads uploads;
    private final SeedLanding landing;
    private final ApiClient services;

    SeedsResource(Access access, Admission admission, Uploads uploads, SeedLanding landing, ApiClient services) {
        this.access = access;
        this.admission = admission;
        this.uploads = uploads;
        this.landing = landing;
        this.services = services;
    }

    @GET
    @Path("{dataset}")
    @Allowed(value = Who.ENGINEERS, developers = true)
    @Operation(summary = "Which seed a dataset holds, and whether it may take one")
    public SeedState state(String dataset) {
        return landing.stateOf(dataset);
    }

    @POST
    @ResponseStatus(202)
    @Allowed(Who.ENGINEERS)
    @Operation(summary = "Make uploads the whole content of their datasets, in place of their last seeds, all or none")
    public Run load(SeedRequest request) {
        List<SeedRequest.Seed> seeds = required(required(request, "a body").seeds(), "seeds");
        for (SeedRequest.Seed seed : seeds) {
            required(required(seed, "an object for each of the seeds").dataset(), "dataset");
            required(seed.upload(), "upload");
        }
        if (seeds.isEmpty()) {
            throw new AssayException(ErrorCode.BAD_REQUEST, "Give at least one seed.");
        }
        Acceptances.noted(request.accept(), access);
        return admission.admit(
                seeds.stream().map(SeedRequest.Seed::dataset).toList(),
                () -> services.runs().deliver(land(request)));
    }

    private DeliverRequest land(SeedRequest request) {
        try {
            return landing.land(request, access.caller().name());
        } catch (AssayException e) {
            request.seeds().forEach(seed -> uploads.drop(seed.upload()));
            throw e;
        }
    }
}
