package dev.assay.silver.app;

import static dev.assay.kit.rest.Problems.required;

import dev.assay.api.Page;
import dev.assay.api.access.AccessRole;
import dev.assay.api.batches.Preview;
import dev.assay.api.batches.Reliance;
import dev.assay.api.batches.Verdict;
import dev.assay.api.registry.Proposal;
import dev.assay.contracts.model.Contract;
import dev.assay.contracts.model.RenamedDatasets;
import dev.assay.contracts.read.ContractReader;
import dev.assay.core.AssayException;
import dev.assay.core.Cancellation;
import dev.assay.core.ErrorCode;
import dev.assay.core.Service;
import dev.assay.engine.Engine;
import dev.assay.kit.access.Access;
import dev.assay.kit.access.Allowed;
import dev.assay.kit.access.Allowed.Who;
import dev.assay.kit.rest.Paging;
import dev.assay.silver.LiveMajor;
import dev.assay.silver.Order;
import dev.assay.silver.SilverTables;
import dev.assay.silver.anomaly.Baseline;
import dev.assay.silver.anomaly.ProfileComparison;
import dev.assay.tables.Lake;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.jboss.resteasy.reactive.RestQuery;

@Path("/v1")
public class SilverResource {
    private final Lake lake;
    private final Access access;
    private final PostgresLedger ledger;
    private final SilverTables silver;
    private final RegisteredRelatives datasets;

    SilverResource(Lake lake, Engine engine, PostgresLedger ledger, RegisteredRelatives datasets, Access access) {
        this.access = access;
        this.lake = lake;
        this.ledger = ledger;
        this.datasets = datasets;
        this.silver = new SilverTables(lake, engine, ledger, datasets.forPreviews());
    }

    @GET
    @Path("verdicts")
    @Allowed(Who.ENGINEERS)
    @Operation(summary = "For each major of each dataset, how its newest batch fared")
    public Page<Verdict> newestVerdicts(@BeanParam Paging paging) {
        return paging.byName(
                ledger.newest().stream(), verdict -> verdict.table().toString());
    }

    @GET
    @Path("verdicts/{dataset}")
    @Allowed(Who.PRODUCERS)
    @Operation(summary = "How a dataset's batches stand now, or each `batch`; the last to be judged first")
    public Page<Verdict> verdicts(String dataset, @RestQuery("batch") List<Long> batchIds, @BeanParam Paging paging) {
        access.caller().requireFeed(dataset);
        return ledger.list(dataset, batchIds, paging.below(), paging.size());
    }

    @GET
    @Path("verdicts/{dataset}/{batchId}/profile/{major}")
    @Allowed(Who.PRODUCERS)
    @Operation(summary = "What was measured of a batch, beside the accepted batches before it")
    public ProfileComparison profile(String dataset, long batchId, int major) {
        access.caller().requireFeed(dataset);
        return ledger.profile(dataset, major, batchId)
                .map(profile -> ProfileComparison.of(
                        profile,
                        new Baseline(
                                ledger.profilesBefore(batchId, dataset, major, true, Baseline.BATCHES),
                                ledger.profilesBefore(batchId, dataset, major, false, Baseline.BATCHES))))
                .orElse(ProfileComparison.NONE);
    }

    @GET
    @Path("verdicts/{dataset}/{batchId}")
    @Allowed(value = Who.ONLY_SERVICES, services = Service.INGEST)
    @Operation(summary = "How a batch stands now in each `major`; one that has not judged it is left out")
    public List<Verdict> verdictsOn(String dataset, long batchId, @RestQuery("major") List<Integer> majors) {
        return majors.stream()
                .flatMap(major -> ledger.find(dataset, major, batchId).stream())
                .toList();
    }

    @POST
    @Path("previews")
    @Allowed(value = Who.ENGINEERS, services = Service.CONTRACT, audited = false)
    @Operation(summary = "What an unpublished contract would do to the rows that silver holds")
    public Preview preview(Proposal proposal) {
        String text = required(required(proposal, "a body").source(), "source");
        // A withdrawal goes back to a stored version, which an earlier release may have let through.
        Contract contract = proposal.since() == null && !proposal.follows()
                ? ContractReader.read("source", text).orThrow()
                : ContractReader.readStored("source", text);
        Contract named = new RenamedDatasets(Objects.requireNonNullElse(proposal.renamed(), Map.of())).in(contract);
        LiveMajor proposed = majorsOf(named).stream()
                .filter(major -> major.dataset().name().equals(proposal.dataset()))
                .findFirst()
                .orElseThrow(() -> new AssayException(
                        ErrorCode.UNKNOWN_DATASET, "The contract has no dataset " + proposal.dataset() + "."));
        List<LiveMajor> others = Stream.ofNullable(proposal.others())
                .flatMap(List::stream)
                .flatMap(source ->
                        majorsOf(source.equals(text) ? named : ContractReader.readStored("source", source)).stream())
                .filter(other -> !other.silver().equals(proposed.silver()))
                .toList();
        Order order = new Order("preview", proposal.accept(), new Cancellation());
        String trial = proposal.trial();
        if (trial == null) {
            return silver.preview(proposed, others, proposal.since(), order);
        }
        if (access.caller().role() != AccessRole.SERVICE) {
            throw access.caller().refusal("write to a trial");
        }
        return lake.writingEnvironment(
                trial,
                order.cancellation(),
                () -> proposal.follows()
                        ? silver.follow(proposed, others, trial, order)
                        : silver.preview(proposed, others, proposal.since(), trial, order));
    }

    @GET
    @Path("previews/{dataset}/{major}/reliance")
    @Allowed(value = Who.ENGINEERS, services = Service.CONTRACT)
    @Operation(summary = "The batches that only this major has, and the rows whose parents only it has")
    public Reliance reliance(String dataset, int major) {
        return silver.reliance(
                datasets.liveMajorsAmong(dataset, List.of(major)).get(0),
                new Order("preview", null, new Cancellation()));
    }

    /** Later than any revision that a table is under. */
    private static List<LiveMajor> majorsOf(Contract contract) {
        return LiveMajor.allOf(contract, Long.MAX_VALUE);
    }
}
