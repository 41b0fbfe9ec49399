package dev.assay.gold.app;

import dev.assay.api.Page;
import dev.assay.api.serving.ServedCopy;
import dev.assay.core.Cancellation;
import dev.assay.core.TableName;
import dev.assay.kit.access.Access;
import dev.assay.kit.access.Allowed;
import dev.assay.kit.access.Allowed.Who;
import dev.assay.kit.rest.Paging;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.Operation;

@Path("/v1/copies")
public class CopiesResource {
    private final Access access;
    private final Serving serving;

    CopiesResource(Serving serving, Access access) {
        this.access = access;
        this.serving = serving;
    }

    @GET
    @Allowed(Who.ANALYSTS)
    @Operation(summary = "The copies in PostgreSQL, each with the version that it holds")
    public Page<ServedCopy> list(@BeanParam Paging paging) {
        return paging.byName(
                serving.all().stream().filter(copy -> access.caller().mayRead(copy.name())),
                copy -> copy.name().toString());
    }

    @POST
    @Path("{table}/sync")
    @Allowed(Who.ENGINEERS)
    @Operation(summary = "Make, refresh or remove a table's copy and its alias's now; gives those that are left")
    public List<ServedCopy> sync(String table) {
        return serving.sync(TableName.parse(table), new Cancellation());
    }
}
