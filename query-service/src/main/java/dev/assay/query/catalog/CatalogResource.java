package dev.assay.query.catalog;

import dev.assay.api.IcebergError;
import dev.assay.api.Page;
import dev.assay.api.Routes;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.core.Layer;
import dev.assay.core.Sha256;
import dev.assay.kit.access.Access;
import dev.assay.kit.access.Allowed;
import dev.assay.kit.access.Allowed.Who;
import dev.assay.kit.registry.RegistryClient;
import dev.assay.tables.Lake;
import dev.assay.tables.PublishedMetadata;
import dev.assay.tables.TableVersion;
import io.quarkus.vertx.http.runtime.CurrentVertxRequest;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.HEAD;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.EntityTag;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Request;
import jakarta.ws.rs.core.Response;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.exceptions.NoSuchViewException;
import org.apache.iceberg.rest.Endpoint;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.jboss.resteasy.reactive.RestQuery;
import org.jboss.resteasy.reactive.server.ServerExceptionMapper;
import org.jspecify.annotations.Nullable;

/** The reading half of Iceberg's REST catalog. Each layer is a namespace. */
@Path(Routes.CATALOG + "v1")
@Produces(MediaType.APPLICATION_JSON)
public class CatalogResource {
    private static final List<String> ENDPOINTS = Stream.of(
                    Endpoint.V1_LIST_NAMESPACES,
                    Endpoint.V1_LOAD_NAMESPACE,
                    Endpoint.V1_NAMESPACE_EXISTS,
                    Endpoint.V1_LIST_TABLES,
                    Endpoint.V1_LOAD_TABLE,
                    Endpoint.V1_TABLE_EXISTS,
                    Endpoint.V1_LIST_VIEWS,
                    Endpoint.V1_LOAD_VIEW,
                    Endpoint.V1_VIEW_EXISTS)
            .map(Endpoint::toString)
            .toList();

    private final Access access;
    private final Lake lake;
    private final RegistryClient registry;
    private final ReleasePins pins;
    private final CurrentVertxRequest http;

    CatalogResource(Access access, Lake lake, RegistryClient registry, ReleasePins pins, CurrentVertxRequest http) {
        this.pins = pins;
        this.http = http;
        this.access = access;
        this.lake = lake;
        this.registry = registry;
    }

    @GET
    @Path("config")
    @Allowed(Who.EVERYONE)
    @Operation(
            summary =
                    "Iceberg REST: what this catalog can do, and where its files are; a release as `warehouse` pins every table")
    public Replies.CatalogConfig config(@RestQuery @Nullable String warehouse) {
        return new Replies.CatalogConfig(ClientDefaults.of(System.getenv()), pins.overridesFor(warehouse), ENDPOINTS);
    }

    @GET
    @Path("namespaces")
    @Allowed(Who.EVERYONE)
    @Operation(summary = "Iceberg REST: the layers that the caller may read")
    public Replies.Namespaces namespaces(@RestQuery @Nullable String parent, @BeanParam CatalogPaging paging) {
        if (parent != null && !parent.isEmpty()) {
            offered().layer(parent);
            return new Replies.Namespaces(List.of(), null);
        }
        Page<String> page = paging.of(offered().namespaces(), name -> true);
        return new Replies.Namespaces(page.items().stream().map(List::of).toList(), page.next());
    }

    @GET
    @Path("namespaces/{namespace}")
    @Allowed(Who.EVERYONE)
    @Operation(summary = "Iceberg REST: one layer")
    public Replies.Namespace namespace(String namespace) {
        return new Replies.Namespace(List.of(offered().layer(namespace).label()), Map.of());
    }

    @HEAD
    @Path("namespaces/{namespace}")
    @Allowed(Who.EVERYONE)
    @Operation(summary = "Iceberg REST: whether there is such a layer")
    public void namespaceExists(String namespace) {
        offered().layer(namespace);
    }

    @GET
    @Path("namespaces/{namespace}/tables")
    @Allowed(Who.EVERYONE)
    @Operation(summary = "Iceberg REST: a layer's tables, and their aliases")
    public Replies.Identifiers tables(String namespace, @BeanParam CatalogPaging paging) {
        Layer layer = offered().layer(namespace);
        Page<String> page = offered().names(layer, paging);
        return new Replies.Identifiers(
                page.items().stream()
                        .map(name -> new Replies.Identifier(List.of(layer.label()), name))
                        .toList(),
                page.next());
    }

    @GET
    @Path("namespaces/{namespace}/tables/{table}")
    @Allowed(Who.EVERYONE)
    @Operation(summary = "Iceberg REST: a table's published metadata; `snapshots` is `all` or `refs`")
    public Response table(
            String namespace,
            String table,
            @RestQuery @DefaultValue("all") String snapshots,
            @Context Request request) {
        if (!List.of("all", "refs").contains(snapshots)) {
            throw new AssayException(ErrorCode.BAD_REQUEST, "snapshots must be all or refs.");
        }
        TableVersion found = offered().table(namespace, table);
        EntityTag tag = new EntityTag(Sha256.of(snapshots + " "
                + Objects.requireNonNullElseGet(
                        found.metadataLocation(),
                        () -> found.snapshotId() + " " + found.files().data())));
        Response.ResponseBuilder unchanged = request.evaluatePreconditions(tag);
        Response.ResponseBuilder reply = unchanged != null
                ? unchanged
                : Response.ok(new Replies.LoadedTable(
                        found.metadataLocation(), PublishedMetadata.of(found, snapshots.equals("all")), Map.of()));
        return reply.tag(tag).build();
    }

    @HEAD
    @Path("namespaces/{namespace}/tables/{table}")
    @Allowed(Who.EVERYONE)
    @Operation(summary = "Iceberg REST: whether there is such a table")
    public void tableExists(String namespace, String table) {
        offered().table(namespace, table);
    }

    @GET
    @Path("namespaces/{namespace}/views")
    @Allowed(Who.EVERYONE)
    @Operation(summary = "Iceberg REST: always empty, since another engine could misread a view's SQL")
    public Replies.Identifiers views(String namespace) {
        offered().layer(namespace);
        return new Replies.Identifiers(List.of(), null);
    }

    /** Engines ask this of every name, to learn that it is a table's. HEAD comes here too. */
    @GET
    @Path("namespaces/{namespace}/views/{view}")
    @Allowed(Who.EVERYONE)
    @Operation(summary = "Iceberg REST: always 404")
    public Response view(String view) {
        return error(404, NoSuchViewException.class, "There is no view " + view + ": this catalog offers only tables.");
    }

    @GET
    @Path("{rest:.+}")
    @Allowed(Who.EVERYONE)
    @Operation(hidden = true)
    public Response unsupported(String rest) {
        return error(
                406,
                UnsupportedOperationException.class,
                "This catalog does not answer " + rest
                        + ". Its config lists the endpoints, and it gives out no credentials.");
    }

    @POST
    @Path("{rest:.+}")
    @Allowed(value = Who.EVERYONE, audited = false)
    @Operation(hidden = true)
    public void change() {
        throw readOnly();
    }

    @DELETE
    @Path("{rest:.+}")
    @Allowed(value = Who.EVERYONE, audited = false)
    @Operation(hidden = true)
    public void drop() {
        throw readOnly();
    }

    @ServerExceptionMapper
    Response noSuchNamespace(NoSuchNamespaceException unknown) {
        return error(404, NoSuchNamespaceException.class, String.valueOf(unknown.getMessage()));
    }

    private OfferedTables offered() {
        return new OfferedTables(access.caller(), lake, registry, pins.of(http.getCurrent()));
    }

    private static AssayException readOnly() {
        return new AssayException(
                ErrorCode.FORBIDDEN,
                "This catalog is read-only, for every role: a table changes only through its contract's checks."
                        + " Use `assay load` and `assay apply`.");
    }

    private static Response error(int status, Class<? extends RuntimeException> type, String message) {
        return Response.status(status)
                .type(MediaType.APPLICATION_JSON)
                .entity(new IcebergError(new IcebergError.Detail(message, type.getSimpleName(), status)))
                .build();
    }
}
