package dev.assay.query.freshness;

import dev.assay.api.Page;
import dev.assay.api.freshness.Freshness;
import dev.assay.api.freshness.Sla;
import dev.assay.client.ApiClient;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.core.TableName;
import dev.assay.kit.access.Access;
import dev.assay.kit.access.Allowed;
import dev.assay.kit.access.Allowed.Who;
import dev.assay.kit.registry.RegistryClient;
import dev.assay.kit.rest.Paging;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import java.util.List;
import java.util.stream.Stream;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.jboss.resteasy.reactive.RestQuery;

@Path("/v1/freshness")
public class FreshnessResource {
    private final Access access;
    private final ApiClient services;
    private final RegistryClient registry;
    private final FreshnessJudges judges;

    FreshnessResource(ApiClient services, RegistryClient registry, FreshnessJudges judges, Access access) {
        this.access = access;
        this.services = services;
        this.registry = registry;
        this.judges = judges;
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
        FreshnessJudge judge = tables.isEmpty() ? judges.ofAll(slas) : judges.ofSome();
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
