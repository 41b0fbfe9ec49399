package dev.assay.query;

import static dev.assay.kit.rest.Problems.required;

import dev.assay.api.query.QueryRequest;
import dev.assay.core.Cancellation;
import dev.assay.kit.access.Access;
import dev.assay.kit.access.Allowed;
import dev.assay.kit.access.Allowed.Who;
import io.vertx.ext.web.RoutingContext;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Context;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import org.eclipse.microprofile.openapi.annotations.Operation;

@Path("/v1/queries/parquet")
public class ParquetResource {
    private final Queries queries;
    private final Access access;
    private final QuerySlots slots;

    ParquetResource(Queries queries, Access access, QuerySlots slots) {
        this.queries = queries;
        this.access = access;
        this.slots = slots;
    }

    @POST
    @Produces(QueryRequest.PARQUET)
    @Allowed(value = Who.EVERYONE, audited = false)
    @Operation(summary = "Run one SELECT, as `queries` does; the reply is a Parquet file")
    public InputStream query(QueryRequest request, @Context RoutingContext http) throws IOException {
        Cancellation callerLeft = new Cancellation();
        http.addEndHandler(ended -> callerLeft.cancel());
        required(required(request, "a body").sql(), "sql");
        return Files.newInputStream(
                slots.run(() -> queries.runToParquet(access.caller(), request, callerLeft)),
                StandardOpenOption.DELETE_ON_CLOSE);
    }
}
