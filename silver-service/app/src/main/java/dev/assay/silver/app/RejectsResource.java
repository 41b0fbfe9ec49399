package dev.assay.silver.app;

import static java.util.Objects.requireNonNull;

import dev.assay.api.batches.QuarantinedRows;
import dev.assay.api.batches.RowReasons;
import dev.assay.core.Cancellation;
import dev.assay.core.Json;
import dev.assay.core.Layer;
import dev.assay.core.Service;
import dev.assay.core.TableName;
import dev.assay.engine.Engine;
import dev.assay.engine.EngineSettings;
import dev.assay.engine.duckdb.UserSql;
import dev.assay.kit.access.Allowed;
import dev.assay.kit.access.Allowed.Who;
import dev.assay.maintenance.FileCheck;
import dev.assay.silver.Quarantines;
import dev.assay.tables.Lake;
import dev.assay.tables.PlannedFiles;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import org.eclipse.microprofile.openapi.annotations.Operation;

/** ingest-service asks here and not with SQL, which would compete with users' queries for a slot. */
@Path("/v1/verdicts/{dataset}/{batchId}/rejects")
public class RejectsResource {
    /** Each look takes an engine's memory, and as many may come at once as there are requests of events. */
    private final Semaphore looks = new Semaphore(4, true);

    private final Lake lake;
    private final EngineSettings settings;
    private final Engine engine;
    private final RegisteredRelatives datasets;

    RejectsResource(Lake lake, EngineSettings settings, Engine engine, RegisteredRelatives datasets) {
        this.lake = lake;
        this.settings = settings;
        this.engine = engine;
        this.datasets = datasets;
    }

    @GET
    @Allowed(Who.ENGINEERS)
    @Operation(
            summary = "The numbers of the rows that any live major has in quarantine, of a batch and its corrections")
    public QuarantinedRows rejects(String dataset, long batchId) {
        return Quarantines.held(lake, engine, datasets.liveMajorsOf(dataset), batchId);
    }

    @GET
    @Path("{major}")
    @Allowed(value = Who.ONLY_SERVICES, services = Service.INGEST)
    @Operation(summary = "Why the major has rows of a batch in quarantine, row by row")
    public List<RowReasons> reasons(String dataset, long batchId, int major) {
        TableName quarantine = TableName.versioned(Layer.QUARANTINE, dataset, major);
        looks.acquireUninterruptibly();
        try {
            return new FileCheck(lake, engine, new Cancellation())
                    .reading(() -> List.of(quarantine), () -> read(quarantine, batchId));
        } finally {
            looks.release();
        }
    }

    private List<RowReasons> read(TableName quarantine, long batchId) {
        String sql = "SELECT _row, _reasons FROM %s WHERE _batch_id = %s ORDER BY _row".formatted(quarantine, batchId);
        PlannedFiles files = lake.get(quarantine).filesOf(List.of(batchId));
        List<RowReasons> rows = new ArrayList<>();
        try (UserSql select = UserSql.bind(settings, new Cancellation(), sql, Map.of(quarantine, files))) {
            select.forEachRow(cells -> rows.add(new RowReasons(
                    Long.parseLong(requireNonNull(cells.get(0))),
                    List.of(Json.read(requireNonNull(cells.get(1)), String[].class)))));
        }
        return rows;
    }
}
