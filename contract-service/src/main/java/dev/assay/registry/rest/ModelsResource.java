package dev.assay.registry.rest;

import dev.assay.api.Page;
import dev.assay.api.registry.Done;
import dev.assay.api.registry.Model;
import dev.assay.api.registry.Revision;
import dev.assay.api.registry.TableEntry;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.core.TableName;
import dev.assay.engine.EngineSettings;
import dev.assay.kit.access.Access;
import dev.assay.kit.access.Allowed;
import dev.assay.kit.access.Allowed.Who;
import dev.assay.kit.rest.Paging;
import dev.assay.registry.lifecycle.Removals;
import dev.assay.registry.lineage.Analyses;
import dev.assay.registry.lineage.PersonalColumns;
import dev.assay.registry.state.Graph;
import dev.assay.registry.state.ModelDefinitions;
import dev.assay.registry.state.Registry;
import dev.assay.registry.state.StoredModel;
import dev.assay.registry.store.RegistryStore;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import java.util.stream.Stream;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.jboss.resteasy.reactive.RestQuery;

@Path("/v1")
public class ModelsResource {
    private final RegistryStore store;
    private final Changes changes;
    private final Analyses analyses;
    private final Access access;

    ModelsResource(RegistryStore store, Changes changes, EngineSettings engine, Access access) {
        this.access = access;
        this.analyses = new Analyses(engine);
        this.store = store;
        this.changes = changes;
    }

    @GET
    @Path("models")
    @Allowed(Who.ENGINEERS)
    @Operation(summary = "The models")
    public Page<Model> list(@BeanParam Paging paging) {
        Registry registry = store.read();
        Graph graph = registry.graph();
        return paging.byName(
                registry.models().stream().map(model -> shown(ModelDefinitions.of(registry, model, graph::tableOf))),
                model -> model.table().toString());
    }

    @GET
    @Path("models/{table}")
    @Allowed(Who.ENGINEERS)
    @Operation(summary = "One model, such as gold.daily_revenue; refused if a table that it reads is retired")
    public Model get(String table) {
        Registry registry = store.read();
        Graph graph = registry.graph();
        StoredModel model = registry.model(graph.liveTableOf(TableName.parse(table)))
                .orElseThrow(() -> new AssayException(
                        ErrorCode.UNKNOWN_TABLE,
                        table + " is not a model's table. To take a batch out of a dataset, use `assay revert`."));
        Model defined = shown(ModelDefinitions.of(registry, model, graph::liveTableOf));
        registry.renames()
                .requireFinished(rename -> rename.concerns(model.table())
                        || Stream.concat(
                                        defined.inputs().stream(),
                                        Stream.ofNullable(defined.contract()).flatMap(own -> own.ruleInputs().stream()))
                                .map(Model.Input::table)
                                .anyMatch(rename::concerns));
        return new PersonalColumns(registry, analyses)
                .of(model.table())
                .map(defined::carrying)
                .orElse(defined);
    }

    @DELETE
    @Path("models/{table}")
    @Allowed(Who.ENGINEERS)
    @Operation(summary = "Remove a model that nothing reads; with `purge`, its table too")
    public Done remove(String table, @RestQuery boolean purge) {
        return changes.make(edit -> new Removals(edit).model(table, purge));
    }

    @GET
    @Path("directory")
    @Allowed(Who.ENGINEERS)
    @Operation(summary = "Every table's name, alias and contract")
    public Page<TableEntry> directory(@BeanParam Paging paging) {
        return paging.byName(
                store.read().graph().directory().entries().stream(),
                entry -> entry.table().toString());
    }

    @GET
    @Path("directory/revision")
    @Allowed(Who.ENGINEERS)
    @Operation(summary = "A number that rises with every change to the registry")
    public Revision revision() {
        return new Revision(store.revision());
    }

    private Model shown(Model model) {
        return new ShownSources(access.caller()).of(model);
    }
}
