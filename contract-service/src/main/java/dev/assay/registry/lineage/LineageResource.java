package dev.assay.registry.lineage;

import dev.assay.api.access.AccessRole;
import dev.assay.api.access.Caller;
import dev.assay.api.lineage.DatasetOrigins;
import dev.assay.api.lineage.LineageGraph;
import dev.assay.api.lineage.LineageGraph.Direction;
import dev.assay.api.lineage.TableLineage;
import dev.assay.client.ApiClient;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.core.Labelled;
import dev.assay.core.TableName;
import dev.assay.engine.EngineSettings;
import dev.assay.kit.access.Access;
import dev.assay.kit.access.Allowed;
import dev.assay.kit.access.Allowed.Who;
import dev.assay.registry.store.RegistryStore;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.jboss.resteasy.reactive.RestQuery;

@Path("/v1/lineage")
public class LineageResource {
    private final Access access;
    private final RegistryStore store;
    private final Analyses analyses;
    private final ApiClient services;

    LineageResource(RegistryStore store, EngineSettings engine, ApiClient services, Access access) {
        this.access = access;
        this.store = store;
        this.analyses = new Analyses(engine);
        this.services = services;
    }

    @GET
    @Allowed(Who.ENGINEERS)
    @Operation(summary = "Every table, source and consumer, and what flows between them")
    public LineageGraph everyTable() {
        return answers().everyTable();
    }

    @GET
    @Path("{target}")
    @Allowed(Who.ANALYSTS)
    @Operation(
            summary = "What is `upstream` or `downstream` of a table or of `table.column`, or `both`;"
                    + " with `direct`, only what values are made from")
    public LineageGraph around(
            String target, @RestQuery @DefaultValue("upstream") String direction, @RestQuery boolean direct) {
        access.caller().requireRead(TableName.parse(target.replaceFirst("(?s)^([^.]*\\.[^.]*)\\..*", "$1")));
        Direction way = Labelled.find(Direction.class, direction)
                .orElseThrow(() ->
                        new AssayException(ErrorCode.BAD_REQUEST, "direction must be upstream, downstream or both."));
        return answers().around(target, way, direct);
    }

    @GET
    @Path("{target}/columns")
    @Allowed(Who.ANALYSTS)
    @Operation(summary = "A table's columns, each followed one step back; a model's SQL only for engineers")
    public TableLineage columns(String target) {
        Caller caller = access.caller();
        caller.requireRead(TableName.parse(target));
        TableLineage lineage = answers().columnsOf(target);
        return caller.role() == AccessRole.ANALYST || caller.role() == AccessRole.DEVELOPER
                ? lineage.withoutSql()
                : lineage;
    }

    @GET
    @Path("{target}/origins")
    @Allowed(Who.ENGINEERS)
    @Operation(summary = "The columns of datasets that reach `table.column`, as its value or only as a filter")
    public DatasetOrigins origins(String target) {
        return answers().originsOf(target);
    }

    private LineageAnswers answers() {
        return new LineageAnswers(store.read(), analyses, new AskedArrivals(services));
    }
}
