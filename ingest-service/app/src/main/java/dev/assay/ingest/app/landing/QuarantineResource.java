package dev.assay.ingest.app.landing;

import static dev.assay.kit.rest.Problems.required;

import dev.assay.api.batches.Batch;
import dev.assay.api.batches.DismissRequest;
import dev.assay.api.batches.FixRequest;
import dev.assay.api.batches.Substitution;
import dev.assay.api.registry.DatasetEntry;
import dev.assay.api.runs.PromoteRequest;
import dev.assay.api.runs.Run;
import dev.assay.api.runs.Settling;
import dev.assay.client.ApiClient;
import dev.assay.contracts.model.Dataset;
import dev.assay.core.AssayException;
import dev.assay.core.Cancellation;
import dev.assay.core.TableName;
import dev.assay.engine.Engine;
import dev.assay.engine.EngineSettings;
import dev.assay.ingest.bronze.AmendmentFile;
import dev.assay.ingest.bronze.RejectsSheet;
import dev.assay.ingest.corrections.Amendments;
import dev.assay.kit.access.Access;
import dev.assay.kit.access.Allowed;
import dev.assay.kit.access.Allowed.Who;
import dev.assay.kit.registry.RegistryClient;
import dev.assay.tables.Lake;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import java.util.ArrayList;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.jboss.resteasy.reactive.ResponseStatus;
import org.jspecify.annotations.Nullable;

/** Settles rejects for good, by batches that go the way of any other. */
@Path("/v1/quarantine/{dataset}")
public class QuarantineResource {
    private final Access access;
    private final Admission admission;
    private final Uploads uploads;
    private final Landing landing;
    private final BatchLedger ledger;
    private final RegistryClient registry;
    private final ApiClient services;
    private final Lake lake;
    private final Engine engine;
    private final EngineSettings settings;

    QuarantineResource(
            Access access,
            Admission admission,
            Uploads uploads,
            Landing landing,
            BatchLedger ledger,
            RegistryClient registry,
            ApiClient services,
            Lake lake,
            Engine engine,
            EngineSettings settings) {
        this.access = access;
        this.admission = admission;
        this.uploads = uploads;
        this.landing = landing;
        this.ledger = ledger;
        this.registry = registry;
        this.services = services;
        this.lake = lake;
        this.engine = engine;
        this.settings = settings;
    }

    @POST
    @Path("fix")
    @ResponseStatus(202)
    @Allowed(Who.ENGINEERS)
    @Operation(summary = "Put the edited rows of an uploaded export of rejects in the place of those")
    public Settling fix(String dataset, FixRequest request) {
        String upload = required(required(request, "a body").upload(), "upload");
        String reason = request.reason() == null ? null : reason(request.reason());
        DatasetEntry entry = registry.dataset(dataset);
        List<Dataset> majors = entry.liveMajorsAmong(List.of()).stream()
                .map(major -> registry.declared(entry, major))
                .toList();
        return admission.admit(entry.name(), () -> {
            RejectsSheet sheet = uploads.consume(
                    upload,
                    settings.scratch(),
                    file -> RejectsSheet.read(file, majors.get(0), engine, settings.scratch(), new Cancellation()));
            return settle(
                    entry,
                    amendments(entry)
                            .correct(
                                    sheet,
                                    majors,
                                    request.exact() ? Amendments.Reading.EXACT : Amendments.Reading.FROM_SPREADSHEET),
                    Substitution.Kind.CORRECTIONS,
                    sheet.name(),
                    reason);
        });
    }

    @POST
    @Path("dismiss")
    @ResponseStatus(202)
    @Allowed(Who.ENGINEERS)
    @Operation(summary = "Take rejects out of the quarantine, and keep them out of silver under any contract")
    public Settling dismiss(String dataset, DismissRequest request) {
        String reason = reason(required(required(request, "a body").reason(), "reason"));
        List<Long> rows = request.rows() == null ? List.of() : request.rows();
        rows.forEach(row -> required(row, "a number for each of the rows"));
        DatasetEntry entry = registry.dataset(dataset);
        Batch batch = ledger.get(entry.name(), request.batchId());
        return admission.admit(
                entry.name(),
                () -> settle(
                        entry,
                        amendments(entry).dismiss(batch.batchId(), rows),
                        Substitution.Kind.DISMISSALS,
                        "dismissed",
                        reason));
    }

    private Amendments amendments(DatasetEntry dataset) {
        return new Amendments(
                engine.rejects(new Cancellation()),
                lake.get(TableName.bronze(dataset.name())),
                batchId -> services.silver().rejects(dataset.name(), batchId));
    }

    private Settling settle(
            DatasetEntry dataset, Amendments amendments, Substitution.Kind kind, String name, @Nullable String reason) {
        access.note(kind.label() + ": " + amendments.counts().rows() + (reason == null ? "" : "; " + reason));
        List<Run> runs = new ArrayList<>();
        amendments.byBase().forEach((base, lines) -> {
            Substitution what = ledger.get(dataset.name(), base)
                    .yieldTo(kind, List.of(), access.caller().name(), reason);
            long batchId = landing.amend(dataset, what, name, out -> AmendmentFile.write(lines, out));
            try {
                runs.add(services.runs().promote(new PromoteRequest(dataset.name(), batchId)));
            } catch (AssayException e) {
                throw new AssayException(e.code(), e.getMessage() + " The same command again finishes the work.", e);
            }
        });
        return amendments.counts().by(runs);
    }

    private static String reason(String text) {
        return LandingResource.plain(text.strip(), "The reason");
    }
}
