package dev.assay.query.freshness;

import dev.assay.api.Page;
import dev.assay.api.freshness.Freshness;
import dev.assay.api.freshness.Sla;
import dev.assay.client.ApiClient;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.core.TableName;
import dev.assay.engine.EngineSettings;
import dev.assay.kit.access.Access;
import dev.assay.kit.access.Allowed;
import dev.assay.kit.access.Allowed.Who;
import dev.assay.kit.registry.RegistryClient;
import dev.assay.kit.rest.Paging;
import dev.assay.tables.Lake;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import java.time.Clock;
import java.util.List;
import java.util.stream.Stream;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.jboss.resteasy.reactive.RestQuery;

@Path("/v1/freshness")
public class FreshnessResource {
    private final Access access;
    private final Lake lake;
    private final NewestValues newest;
    private final ApiClient services;
    private final RegistryClient registry;
    private final Clock clock;

    FreshnessResource(
            Lake lake,
            EngineSettings settings,
            ApiClient services,
            RegistryClient registry,
            Clock clock,
            Access access) {
        this.access = access;
        this.lake = lake;
        this.newest = new NewestValues(settings);
        this.services = services;
        this.registry = registry;
        this.clock = clock;
    }

    @GET
    @Allowed(Who.ANALYSTS)
    @Operation(summary = "Hold each table of which freshness is promised, or each `table`, against its promises now")
    public Page<Freshness> list(@RestQuery("table") List<String> tables, @BeanParam Paging paging) {
        List<Sla> slas = services.tables().slas(tables);
        Stream<Sla> wanted = tables.isEmpty()
                ? slas.stream().filter(sla -> access.caller().mayRead(sla.table()))
                : tables.stream().map(name -> find(TableName.parse(name), slas)).distinct();
        Page<Sla> page = paging.byName(wanted, sla -> sla.table().toString());
        Deliveries deliveries = tables.isEmpty() ? new LatestDeliveries(services) : new LedgerDeliveries(services);
        FreshnessJudge judge = new FreshnessJudge(
                lake, deliveries, newest, tables.isEmpty() ? slas : registry.promises(), clock.instant());
        return new Page<>(page.items().stream().map(judge::judge).toList(), page.next());
    }

    private Sla find(TableName name, List<Sla> slas) {
        access.caller().requireRead(name);
        return slas.stream()
                .filter(sla -> name.equals(sla.table()) || name.equals(sla.alias()))
                .findFirst()
                .orElseThrow(() -> new AssayException(
                        ErrorCode.NOT_FOUND,
                        "No contract promises anything of the freshness of "
                                + registry.directory().resolve(name).table()
                                + ". Give it a `latency` in slaProperties, or the setting expectedBy."));
    }
}
