package dev.assay.registry.rest;

import dev.assay.api.Page;
import dev.assay.api.checks.Acceptance;
import dev.assay.api.registry.ContractVersion;
import dev.assay.api.registry.HistoryEntry;
import dev.assay.api.registry.Plan;
import dev.assay.api.registry.Project;
import dev.assay.contracts.model.Version;
import dev.assay.contracts.read.ContractReader;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.kit.access.Access;
import dev.assay.kit.access.Allowed;
import dev.assay.kit.access.Allowed.Who;
import dev.assay.kit.rest.Paging;
import dev.assay.registry.state.Registry;
import dev.assay.registry.state.StoredContract;
import dev.assay.registry.store.RegistryStore;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.Consumes;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.MediaType;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

@Path("/v1")
public class ContractsResource {
    private final RegistryStore store;
    private final Changes changes;
    private final Access access;

    ContractsResource(RegistryStore store, Changes changes, Access access) {
        this.store = store;
        this.changes = changes;
        this.access = access;
    }

    @POST
    @Path("contracts")
    @Consumes(MediaType.WILDCARD)
    @Allowed(Who.PRODUCERS)
    @Operation(summary = "Publish the contract in the body, through the same gate as an apply")
    public Plan publish(InputStream body, @RestQuery List<String> accept, @RestQuery @Nullable String reason)
            throws IOException {
        String source = ContractReader.decode(body.readAllBytes());
        return changes.apply(new Project(List.of(new Project.File("contracts/request.yaml", source)))
                .accepting(accept.isEmpty() ? null : new Acceptance(accept, Objects.requireNonNullElse(reason, ""))));
    }

    @GET
    @Path("contracts")
    @Allowed(Who.ENGINEERS)
    @Operation(summary = "The newest version of each contract")
    public Page<ContractVersion> contracts(@BeanParam Paging paging) {
        Registry registry = store.read();
        return paging.byName(
                registry.contracts().stream()
                        .map(StoredContract::id)
                        .distinct()
                        .map(registry::versionsOf)
                        .map(versions -> shown(versions.get(versions.size() - 1))),
                ContractVersion::id);
    }

    /** The id is a parameter and not a path segment, since ids such as URLs have slashes. */
    @GET
    @Path("contracts/versions")
    @Allowed(Who.ENGINEERS)
    @Operation(summary = "The versions of the contract `id`, oldest first; with `version`, just that one")
    public Page<ContractVersion> versions(
            @RestQuery String id, @RestQuery @Nullable String version, @BeanParam Paging paging) {
        List<StoredContract> versions = store.read().versionsOf(id).stream()
                .filter(stored -> version == null || stored.version().equals(Version.parse(version)))
                .toList();
        if (versions.isEmpty()) {
            throw new AssayException(
                    ErrorCode.NOT_FOUND, "There is no contract " + id + (version == null ? "" : " " + version) + ".");
        }
        String after = paging.after;
        return Page.of(
                versions.stream()
                        .filter(stored -> after == null || stored.version().compareTo(Version.parse(after)) > 0)
                        .map(this::shown)
                        .toList(),
                paging.size(),
                ContractVersion::version);
    }

    @GET
    @Path("contracts/outlines")
    @Allowed(Who.ENGINEERS)
    @Operation(summary = "The versions of the contract `id` in words, oldest first, each with what it changed")
    public Page<ContractOutline> outlines(@RestQuery String id, @BeanParam Paging paging) {
        Page<ContractVersion> page = versions(id, null, paging);
        List<StoredContract> all = store.read().versionsOf(id);
        return new Page<>(
                IntStream.range(0, all.size())
                        .filter(i -> page.items().contains(shown(all.get(i))))
                        .mapToObj(i ->
                                ContractOutline.of(all.get(i), i == 0 ? Optional.empty() : Optional.of(all.get(i - 1))))
                        .toList(),
                page.next());
    }

    @GET
    @Path("history")
    @Allowed(Who.ENGINEERS)
    @Operation(summary = "What was done to the registry, newest first")
    public Page<HistoryEntry> history(@RestQuery @Nullable String subject, @BeanParam Paging paging) {
        return Page.of(
                store.history(subject, paging.below(), paging.size() + 1),
                paging.size(),
                entry -> Long.toString(entry.id()));
    }

    private ContractVersion shown(StoredContract contract) {
        return new ShownSources(access.caller()).of(contract);
    }
}
