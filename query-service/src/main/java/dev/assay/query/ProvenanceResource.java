package dev.assay.query;

import dev.assay.api.lineage.Provenance;
import dev.assay.api.registry.TableDirectory;
import dev.assay.api.registry.TableEntry;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.core.TableName;
import dev.assay.kit.access.Allowed;
import dev.assay.kit.access.Allowed.Who;
import dev.assay.kit.registry.RegistryClient;
import dev.assay.tables.Lake;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import java.math.BigInteger;
import org.eclipse.microprofile.openapi.annotations.Operation;

@Path("/v1")
public class ProvenanceResource {
    private static final String LATEST = "latest";

    private final Lake lake;
    private final RegistryClient registry;

    ProvenanceResource(Lake lake, RegistryClient registry) {
        this.lake = lake;
        this.registry = registry;
    }

    @GET
    @Path("tables/{table}/versions/{version}")
    @Allowed(Who.ENGINEERS)
    @Operation(summary = "The input snapshots, batches and contract versions behind a version, or behind the `latest`")
    public Provenance provenance(String table, String version) {
        boolean isNumber = version.matches("[0-9]{1,19}") && new BigInteger(version).bitLength() < Long.SIZE;
        if (!isNumber && !version.equals(LATEST)) {
            throw new AssayException(
                    ErrorCode.BAD_REQUEST,
                    "\"" + version + "\" is no version. Give its number, its snapshot's id, or " + LATEST + ".");
        }
        TableName name = TableName.parse(table);
        TableDirectory directory = registry.directory();
        // A retired table's past is still true.
        TableEntry entry = directory.find(name).orElseGet(() -> directory.resolve(name));
        if (entry.view()) {
            throw new AssayException(
                    ErrorCode.UNKNOWN_VERSION,
                    name + " is a view, and has no versions. `assay lineage " + name
                            + "` shows the tables that it reads.");
        }
        return Provenances.of(lake, entry.table(), isNumber ? Long.valueOf(version) : null);
    }
}
