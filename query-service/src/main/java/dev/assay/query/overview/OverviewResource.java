package dev.assay.query.overview;

import dev.assay.api.batches.Verdict;
import dev.assay.api.freshness.Freshness;
import dev.assay.api.freshness.Sla;
import dev.assay.api.lineage.LineageGraph;
import dev.assay.api.query.TableDescription;
import dev.assay.api.registry.DatasetEntry;
import dev.assay.api.registry.TableEntry;
import dev.assay.api.runs.Run;
import dev.assay.api.serving.ServedCopy;
import dev.assay.client.ApiClient;
import dev.assay.core.AssayException;
import dev.assay.core.TableName;
import dev.assay.kit.access.Access;
import dev.assay.kit.access.Allowed;
import dev.assay.kit.access.Allowed.Who;
import dev.assay.kit.registry.RegistryClient;
import dev.assay.query.TableDescriptions;
import dev.assay.query.freshness.FreshnessJudges;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.eclipse.microprofile.openapi.annotations.Operation;

/** Asks the services under its own token, and gives each role its part. */
@Path("/v1/overview")
public class OverviewResource {
    private final Access access;
    private final ApiClient services;
    private final RegistryClient registry;
    private final TableDescriptions descriptions;
    private final FreshnessJudges judges;

    OverviewResource(
            Access access,
            ApiClient services,
            RegistryClient registry,
            TableDescriptions descriptions,
            FreshnessJudges judges) {
        this.access = access;
        this.services = services;
        this.registry = registry;
        this.descriptions = descriptions;
        this.judges = judges;
    }

    @GET
    @Allowed(Who.EVERYONE)
    @Operation(summary = "The health, owner and inputs of each table that the caller may read or feeds")
    public Overview overview() {
        return RoleView.of(gather(), access.caller());
    }

    private LakeState gather() {
        Set<String> gaps = new LinkedHashSet<>();
        Map<TableName, TableDescription> tables = by(
                TableDescription::table,
                registry.directory().entries().stream()
                        .filter(entry -> entry.state() != TableEntry.State.RETIRED)
                        .map(descriptions::of)
                        .toList());
        Map<TableName, ServedCopy> copies = by(ServedCopy::name, orGap(gaps, services.tables()::copies));
        for (TableDescription table : tables.values()) {
            ServedCopy underAlias = table.alias() == null ? null : copies.get(table.alias());
            if (underAlias != null) {
                copies.putIfAbsent(table.table(), underAlias);
            }
        }
        Map<String, Run> lastRuns = new HashMap<>();
        orGap(gaps, services.runs()::latest)
                .forEach(run -> run.datasets().forEach(dataset -> lastRuns.putIfAbsent(dataset, run)));
        return new LakeState(
                tables,
                services.lineage().everyTable().edges().stream().collect(Collectors.groupingBy(LineageGraph.Edge::to)),
                by(DatasetEntry::name, orGap(gaps, services.registry()::datasets)),
                registry.modelContracts(),
                orGap(gaps, services.sources()::list),
                by(Freshness::table, orGap(gaps, this::freshness)),
                by(Verdict::table, orGap(gaps, this::verdicts)),
                by(build -> build.outcome().table(), orGap(gaps, services.tables()::lastBuilds)),
                copies,
                lastRuns,
                List.copyOf(gaps));
    }

    /** Those that count come first. Settling a few rejects is a newer batch, but leaves a blocked load as it was. */
    private List<Verdict> verdicts() {
        List<Verdict> newest = services.silver().lastVerdicts();
        Map<String, Long> lastJudged =
                newest.stream().collect(Collectors.toMap(Verdict::dataset, Verdict::batchId, Math::max));
        Stream<Verdict> blockedLoads = services.ingest().lastArrivals().stream()
                .filter(load -> load.batchId() < lastJudged.getOrDefault(load.dataset(), 0L))
                .flatMap(load -> services.silver().verdicts(load.dataset(), load.batchId()).stream())
                .filter(Verdict::blocked);
        return Stream.concat(blockedLoads, newest.stream()).toList();
    }

    private List<Freshness> freshness() {
        List<Sla> slas = services.tables().slas(List.of());
        return slas.stream().map(judges.ofAll(slas)::judge).toList();
    }

    /** The overview is most wanted when something is down. */
    private static <T> List<T> orGap(Set<String> gaps, Supplier<List<T>> call) {
        try {
            return call.get();
        } catch (AssayException e) {
            gaps.add(e.getMessage());
            return List.of();
        }
    }

    private static <K, T> Map<K, T> by(Function<T, K> key, List<T> items) {
        return items.stream().collect(Collectors.toMap(key, item -> item, (first, second) -> first, HashMap::new));
    }
}
