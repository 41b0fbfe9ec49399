package dev.assay.registry.rest;

import static dev.assay.kit.rest.Problems.required;

import dev.assay.api.Page;
import dev.assay.api.access.AccessRole;
import dev.assay.api.registry.Consumer;
import dev.assay.api.registry.ContractVersion;
import dev.assay.api.registry.DatasetEntry;
import dev.assay.api.registry.DatasetMajor;
import dev.assay.api.registry.Done;
import dev.assay.api.registry.MajorRequest;
import dev.assay.api.registry.Withdrawal;
import dev.assay.contracts.model.Contract;
import dev.assay.contracts.model.Version;
import dev.assay.kit.access.Access;
import dev.assay.kit.access.Allowed;
import dev.assay.kit.access.Allowed.Who;
import dev.assay.kit.rest.Paging;
import dev.assay.registry.lifecycle.Deprecations;
import dev.assay.registry.lifecycle.Removals;
import dev.assay.registry.state.Acknowledgement;
import dev.assay.registry.state.Families;
import dev.assay.registry.state.Graph;
import dev.assay.registry.state.Major;
import dev.assay.registry.state.Registry;
import dev.assay.registry.store.RegistryStore;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

@Path("/v1/datasets")
public class DatasetsResource {
    private final Access access;
    private final RegistryStore store;
    private final Changes changes;

    DatasetsResource(RegistryStore store, Changes changes, Access access) {
        this.access = access;
        this.store = store;
        this.changes = changes;
    }

    @GET
    @Allowed(Who.ENGINEERS)
    @Operation(summary = "The datasets, with their majors, owners and consumers")
    public Page<DatasetEntry> list(@BeanParam Paging paging) {
        Registry registry = store.read();
        // A person may see the list meanwhile; a service would go on to the tables.
        registry.renames()
                .requireFinished(rename -> rename.ofDataset() && access.caller().role() == AccessRole.SERVICE);
        Graph graph = registry.graph();
        return paging.byName(
                registry.datasetNames().stream().map(name -> entry(registry, graph, name)), DatasetEntry::name);
    }

    @GET
    @Path("{name}")
    @Allowed(Who.PRODUCERS)
    @Operation(summary = "One dataset")
    public DatasetEntry get(String name) {
        access.caller().requireFeed(name);
        Registry registry = store.read();
        registry.renames().requireFinished(rename -> name.equals(rename.oldName()) || name.equals(rename.newName()));
        return entry(registry, registry.graph(), name);
    }

    @DELETE
    @Path("{name}")
    @Allowed(Who.ENGINEERS)
    @Operation(summary = "Remove a dataset that nothing reads; with `purge`, its data too")
    public Done remove(String name, @RestQuery boolean purge) {
        return changes.make(edit -> new Removals(edit).dataset(name, purge));
    }

    @POST
    @Path("{name}/majors/{major}/acknowledge")
    @Allowed(Who.ENGINEERS)
    @Operation(summary = "A consumer acknowledges the major's deprecation, or its version in review")
    public Done acknowledge(String name, int major, MajorRequest.Acknowledge request) {
        String consumer = required(required(request, "a body").consumer(), "consumer");
        return changes.make(edit -> new Deprecations(edit).acknowledge(new DatasetMajor(name, major), consumer));
    }

    @POST
    @Path("{name}/majors/{major}/extend")
    @Allowed(Who.ENGINEERS)
    @Operation(summary = "Move a deprecated major's retirement to a later date")
    public Done extend(String name, int major, MajorRequest.Extend request) {
        return changes.make(
                edit -> new Deprecations(edit).extend(new DatasetMajor(name, major), required(request, "a body")));
    }

    @POST
    @Path("{name}/majors/{major}/reinstate")
    @Allowed(Who.ENGINEERS)
    @Operation(summary = "Cancel a deprecation")
    public Done reinstate(String name, int major) {
        return changes.make(edit -> new Deprecations(edit).reinstate(new DatasetMajor(name, major)));
    }

    @POST
    @Path("{name}/majors/{major}/retire")
    @Allowed(Who.ENGINEERS)
    @Operation(summary = "Retire a major now; one that is in use needs `force`, which goes on record")
    public Done retire(String name, int major, MajorRequest.Retire request) {
        if (required(request, "a body").force()) {
            if (access.caller().role() != AccessRole.ADMIN) {
                throw access.caller().refusal("force a retirement");
            }
            access.note("forced" + (request.reason() == null ? "" : ": " + request.reason()));
        }
        return changes.retire(new DatasetMajor(name, major), request);
    }

    @POST
    @Path("{name}/versions/{version}/withdraw")
    @Allowed(Who.ENGINEERS)
    @Operation(summary = "Take back the newest version of a dataset's contract; the one before it is in force again")
    public Done withdraw(String name, String version, @Nullable Withdrawal request) {
        return changes.withdraw(name, Version.parse(version), request == null ? new Withdrawal(null, null) : request);
    }

    private static DatasetEntry entry(Registry registry, Graph graph, String name) {
        List<Major> majors = registry.requireDataset(name);
        Contract newest = registry.contractOf(majors.get(majors.size() - 1)).contract();
        return new DatasetEntry(
                name,
                newest.id(),
                newest.domain(),
                newest.owner().name(),
                majors.stream().map(major -> entry(registry, graph, major)).toList(),
                new Families(registry).descendantsOf(name));
    }

    private static DatasetEntry.Major entry(Registry registry, Graph graph, Major major) {
        Optional<String> inReview =
                registry.inReview(major).map(stored -> stored.version().toString());
        Stream<String> topics = Stream.concat(
                inReview.stream(), Stream.ofNullable(major.notice()).map(notice -> Acknowledgement.DEPRECATION));
        return new DatasetEntry.Major(
                major.id().major(),
                major.version().toString(),
                registry.contractOf(major).stored().revision(),
                major.state(),
                registry.contractOf(major).is(ContractVersion.State.DRAFT),
                major.notice() == null ? null : major.notice().endsAt(),
                inReview.orElse(null),
                graph.consumersOf(List.of(major.id().silver())).stream()
                        .map(Consumer::name)
                        .toList(),
                topics.flatMap(topic -> graph.unacknowledged(major, topic).stream())
                        .map(Consumer::name)
                        .distinct()
                        .toList(),
                graph.readersOf(major.id().silver()).stream()
                        .map(model -> model.table().toString())
                        .toList());
    }
}
