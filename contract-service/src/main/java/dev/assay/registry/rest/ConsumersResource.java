package dev.assay.registry.rest;

import static dev.assay.kit.rest.Problems.required;

import dev.assay.api.Page;
import dev.assay.api.notifications.Delivery;
import dev.assay.api.registry.Consumer;
import dev.assay.api.registry.Done;
import dev.assay.api.registry.Plan;
import dev.assay.api.registry.Project;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.core.Json;
import dev.assay.kit.access.Allowed;
import dev.assay.kit.access.Allowed.Who;
import dev.assay.kit.rest.Paging;
import dev.assay.notifications.DeliveryLog;
import dev.assay.notifications.Dispatcher;
import dev.assay.notifications.Targets;
import dev.assay.registry.lifecycle.Removals;
import dev.assay.registry.store.RegistryStore;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

/** The consumers, and what they and the owners were told. */
@Path("/v1")
public class ConsumersResource {
    private final RegistryStore store;
    private final Changes changes;
    private final DeliveryLog deliveries;
    private final Dispatcher dispatcher;

    record Settings(List<Consumer> consumers) {}

    ConsumersResource(RegistryStore store, Changes changes, DeliveryLog deliveries, Dispatcher dispatcher) {
        this.store = store;
        this.changes = changes;
        this.deliveries = deliveries;
        this.dispatcher = dispatcher;
    }

    @GET
    @Path("consumers")
    @Allowed(Who.ENGINEERS)
    @Operation(summary = "The consumers and what they read; the secret parts of their targets are left out")
    public Page<Consumer> list(@BeanParam Paging paging) {
        return paging.byName(
                store.read().consumers().stream()
                        .map(consumer -> new Consumer(
                                consumer.name(),
                                consumer.reads(),
                                consumer.targets().stream()
                                        .map(Targets::redacted)
                                        .toList())),
                Consumer::name);
    }

    @POST
    @Path("consumers")
    @Allowed(Who.ENGINEERS)
    @Operation(summary = "Add or update a consumer, as an entry of assay.yaml would")
    public Plan put(Consumer consumer) {
        String settings = Json.write(new Settings(List.of(required(consumer, "a body"))));
        return changes.apply(new Project(List.of(new Project.File("assay.yaml", settings))));
    }

    @DELETE
    @Path("consumers/{name}")
    @Allowed(Who.ENGINEERS)
    @Operation(summary = "Remove a consumer")
    public Done remove(String name) {
        return changes.make(edit -> new Removals(edit).consumer(name));
    }

    @GET
    @Path("notifications")
    @Allowed(Who.ENGINEERS)
    @Operation(summary = "The delivery log, newest first; with `run`, only what is about that run")
    public Page<Delivery> notifications(@RestQuery @Nullable String run, @BeanParam Paging paging) {
        return deliveries.list(run, paging.size(), paging.after);
    }

    @POST
    @Path("notifications/{id}/retry")
    @Allowed(Who.ENGINEERS)
    @Operation(summary = "Try again a delivery that was given up")
    public Done retry(long id) {
        if (!deliveries.retry(id)) {
            throw new AssayException(
                    ErrorCode.NOT_FOUND, "No delivery " + id + " was given up. `assay notifications` lists them.");
        }
        dispatcher.wake();
        return new Done("Delivery " + id + " will be tried again.", null);
    }
}
