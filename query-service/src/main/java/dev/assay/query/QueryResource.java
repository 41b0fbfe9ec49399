package dev.assay.query;

import static dev.assay.kit.rest.Problems.required;

import dev.assay.api.Page;
import dev.assay.api.access.Caller;
import dev.assay.api.query.PublishedVersion;
import dev.assay.api.query.QueryRequest;
import dev.assay.api.query.TableDescription;
import dev.assay.api.registry.TableEntry;
import dev.assay.core.AssayException;
import dev.assay.core.Cancellation;
import dev.assay.core.ErrorCode;
import dev.assay.core.TableName;
import dev.assay.kit.access.Access;
import dev.assay.kit.access.Allowed;
import dev.assay.kit.access.Allowed.Who;
import dev.assay.kit.registry.RegistryClient;
import dev.assay.kit.rest.HangUp;
import dev.assay.kit.rest.Paging;
import dev.assay.tables.Lake;
import dev.assay.tables.TableHistory;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.MediaType;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.Optional;
import java.util.function.Function;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.jboss.resteasy.reactive.RestQuery;
import org.jspecify.annotations.Nullable;

@Path("/v1")
public class QueryResource {
    private final QuerySlots slots;
    private final Access access;
    private final Queries queries;
    private final Lake lake;
    private final TableDescriptions descriptions;
    private final RegistryClient registry;

    QueryResource(
            Queries queries,
            Lake lake,
            RegistryClient registry,
            Access access,
            QuerySlots slots,
            TableDescriptions descriptions) {
        this.descriptions = descriptions;
        this.slots = slots;
        this.access = access;
        this.queries = queries;
        this.lake = lake;
        this.registry = registry;
    }

    @POST
    @Path("queries")
    @Produces(MediaType.APPLICATION_JSON)
    @Allowed(value = Who.EVERYONE, audited = false)
    @Operation(
            summary =
                    "Run one SELECT, now, `as_of` a time or in an `env`; the reply has `columns` (name and type) and `rows` (arrays of values), and with a `limit`, `truncated`")
    public InputStream query(QueryRequest request, @RestQuery @Nullable Integer limit, @Context RoutingContext http)
            throws IOException {
        if (limit != null && limit < 0) {
            throw new AssayException(ErrorCode.BAD_REQUEST, "limit must not be negative.");
        }
        return answer(request, http, callerLeft -> queries.run(access.caller(), request, limit, callerLeft));
    }

    @POST
    @Path("queries/parquet")
    @Produces(QueryRequest.PARQUET)
    @Allowed(value = Who.EVERYONE, audited = false)
    @Operation(summary = "Run one SELECT, as `queries` does; the reply is a Parquet file")
    public InputStream parquet(QueryRequest request, @Context RoutingContext http) throws IOException {
        return answer(request, http, callerLeft -> queries.runToParquet(access.caller(), request, callerLeft));
    }

    private InputStream answer(
            QueryRequest request, RoutingContext http, Function<Cancellation, java.nio.file.Path> run)
            throws IOException {
        Cancellation callerLeft = HangUp.of(http);
        required(required(request, "a body").sql(), "sql");
        return Files.newInputStream(slots.run(() -> run.apply(callerLeft)), StandardOpenOption.DELETE_ON_CLOSE);
    }

    @GET
    @Path("tables")
    @Allowed(Who.EVERYONE)
    @Operation(summary = "Every table that can be queried")
    public Page<TableDescription> tables(@BeanParam Paging paging) {
        Page<TableEntry> page = paging.byName(
                registry.directory().entries().stream()
                        .filter(entry -> entry.state() != TableEntry.State.RETIRED
                                && access.caller().mayRead(entry.table())),
                entry -> entry.table().toString());
        return new Page<>(page.items().stream().map(descriptions::of).toList(), page.next());
    }

    @GET
    @Path("tables/{table}")
    @Allowed(Who.EVERYONE)
    @Operation(summary = "One table, by its name or its alias")
    public TableDescription table(String table) {
        TableEntry entry = readable(table);
        Caller caller = access.caller();
        return descriptions.of(
                entry,
                Optional.of(entry)
                        .filter(TableEntry::view)
                        .map(view -> slots.run(() -> queries.measure(caller, view.table(), new Cancellation()))));
    }

    @GET
    @Path("tables/{table}/versions")
    @Allowed(Who.EVERYONE)
    @Operation(summary = "The versions that a table has had, newest first")
    public Page<PublishedVersion> versions(String table, @BeanParam Paging paging) {
        long below = paging.below();
        return Page.of(
                lake.find(readable(table).table()).stream()
                        .flatMap(found -> new TableHistory(found).newestFirst())
                        .filter(version -> version.version() < below)
                        .limit(paging.size() + 1L)
                        .toList(),
                paging.size(),
                version -> Long.toString(version.version()));
    }

    private TableEntry readable(String name) {
        TableName table = TableName.parse(name);
        access.caller().requireRead(table);
        return registry.directory().resolve(table);
    }
}
