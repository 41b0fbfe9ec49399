package dev.assay.registry.rest;

import dev.assay.api.Page;
import dev.assay.api.registry.TableEntry;
import dev.assay.api.serving.ServedName;
import dev.assay.core.TableName;
import dev.assay.kit.access.Allowed;
import dev.assay.kit.access.Allowed.Who;
import dev.assay.kit.rest.Paging;
import dev.assay.models.ModelContract;
import dev.assay.registry.state.Derived;
import dev.assay.registry.state.Registry;
import dev.assay.registry.store.RegistryStore;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.eclipse.microprofile.openapi.annotations.Operation;

@Path("/v1/served")
public class ServedResource {
    private static final Derived<List<ServedName>> NAMES = new Derived<>(ServedResource::namesIn);

    private final RegistryStore store;

    ServedResource(RegistryStore store) {
        this.store = store;
    }

    @GET
    @Allowed(Who.ENGINEERS)
    @Operation(summary = "The names and aliases that are to be tables in PostgreSQL")
    public Page<ServedName> list(@BeanParam Paging paging) {
        return paging.byName(
                NAMES.of(store.read()).stream(), each -> each.name().toString());
    }

    private static List<ServedName> namesIn(Registry registry) {
        List<TableEntry> served = registry.graph().directory().entries().stream()
                .filter(entry -> isServed(registry, entry.table()))
                .toList();
        Map<TableName, ServedName> names = new HashMap<>();
        // Until its table has moved, a copy stays under the old name. It would be dropped otherwise.
        served.stream().flatMap(entry -> Stream.ofNullable(entry.movingFrom())).forEach(old -> {
            names.put(old, new ServedName(old, old, null, null));
            TableName alias = old.unversioned();
            names.putIfAbsent(alias, new ServedName(alias, old, null, null));
        });
        served.forEach(entry -> Stream.concat(Stream.of(entry.table()), Stream.ofNullable(entry.alias()))
                .forEach(name -> names.put(
                        name,
                        new ServedName(
                                name,
                                entry.table(),
                                registry.model(entry.table())
                                        .flatMap(registry::groupOf)
                                        .orElse(null),
                                names.containsKey(name) ? entry.movingFrom() : null))));
        return List.copyOf(names.values());
    }

    private static boolean isServed(Registry registry, TableName table) {
        TableName decides =
                registry.model(table).map(model -> model.overlay().historyOf()).orElse(table);
        return table.layer().holdsModels()
                && registry.model(decides)
                        .flatMap(registry::datasetOf)
                        .map(dataset -> dataset.table().serve() && !ModelContract.isView(dataset))
                        .orElse(true);
    }
}
