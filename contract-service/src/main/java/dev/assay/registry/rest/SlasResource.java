package dev.assay.registry.rest;

import dev.assay.api.Page;
import dev.assay.api.freshness.Sla;
import dev.assay.api.freshness.SlaHistory;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.core.TableName;
import dev.assay.kit.access.Access;
import dev.assay.kit.access.Allowed;
import dev.assay.kit.access.Allowed.Who;
import dev.assay.kit.rest.Paging;
import dev.assay.registry.freshness.SlaPeriods;
import dev.assay.registry.freshness.Slas;
import dev.assay.registry.state.Registry;
import dev.assay.registry.store.RegistryStore;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.jboss.resteasy.reactive.RestQuery;
import org.jdbi.v3.core.Jdbi;

@Path("/v1/slas")
public class SlasResource {
    private static final int USUAL_DAYS = 30;
    private static final int MOST_DAYS = 3660;

    private final RegistryStore store;
    private final Jdbi jdbi;
    private final Clock clock;
    private final Access access;

    SlasResource(RegistryStore store, Jdbi jdbi, Clock clock, Access access) {
        this.access = access;
        this.store = store;
        this.jdbi = jdbi;
        this.clock = clock;
    }

    @GET
    @Allowed(Who.ENGINEERS)
    @Operation(
            summary =
                    "What is promised of the freshness of all tables, or of each `table`, and its share of the last 30 days in SLA")
    public Page<Sla> list(@RestQuery("table") List<String> tables, @BeanParam Paging paging) {
        // A table that is on its way to another name would be measured as empty, and so would all that is built from
        // it.
        Registry registry = store.read();
        registry.renames().requireFinished(rename -> true);
        Map<TableName, Sla> all = Slas.of(registry);
        List<Sla> wanted = tables.isEmpty()
                ? List.copyOf(all.values())
                : registry.graph().resolve(tables.stream().map(TableName::parse).toList()).stream()
                        .flatMap(table -> Stream.ofNullable(all.get(table)))
                        .toList();
        Map<TableName, Double> shares = jdbi.withHandle(handle ->
                new SlaPeriods(handle).shares(wanted.stream().map(Sla::table).toList(), USUAL_DAYS, clock.instant()));
        return paging.byName(
                wanted.stream().map(sla -> sla.withShare(shares.get(sla.table()))),
                sla -> sla.table().toString());
    }

    @GET
    @Path("{name}/history")
    @Allowed(Who.ANALYSTS)
    @Operation(summary = "A table's periods in and out of SLA over the last `days`, newest first, and its share in SLA")
    public SlaHistory history(
            String name, @RestQuery @DefaultValue("" + USUAL_DAYS) int days, @BeanParam Paging paging) {
        access.caller().requireRead(TableName.parse(name));
        if (days < 1 || days > MOST_DAYS) {
            throw new AssayException(ErrorCode.BAD_REQUEST, "days must be from 1 to " + MOST_DAYS + ".");
        }
        TableName table =
                store.read().graph().directory().resolve(TableName.parse(name)).table();
        Instant now = clock.instant();
        return jdbi.withHandle(handle -> {
            SlaPeriods periods = new SlaPeriods(handle);
            Page<SlaHistory.Period> page = Page.of(
                    periods.list(table, now.minus(Duration.ofDays(days)), paging.below(), paging.size() + 1),
                    paging.size(),
                    period -> Long.toString(period.id()));
            return new SlaHistory(
                    table, days, periods.shares(List.of(table), days, now).get(table), page.items(), page.next());
        });
    }
}
