package dev.assay.ingest.app.landing;

import dev.assay.api.Page;
import dev.assay.api.batches.Feed;
import dev.assay.api.lineage.DatasetFeed;
import dev.assay.api.lineage.RowOrigin;
import dev.assay.core.Labelled;
import dev.assay.core.Service;
import dev.assay.core.TableName;
import dev.assay.kit.access.Allowed;
import dev.assay.kit.access.Allowed.Who;
import dev.assay.kit.rest.Paging;
import dev.assay.tables.Lake;
import dev.assay.tables.Layouts;
import jakarta.ws.rs.BeanParam;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.jdbi.v3.core.Jdbi;

/** The far end of lineage: how batches came, and from which file a row did. */
@Path("/v1")
public class OriginsResource {
    /** Keeps the answer quick, however long a ledger grows. */
    private static final int NEWEST_BATCHES = 1000;

    private final Jdbi jdbi;
    private final BatchLedger ledger;
    private final Lake lake;

    OriginsResource(Jdbi jdbi, BatchLedger ledger, Lake lake) {
        this.jdbi = jdbi;
        this.ledger = ledger;
        this.lake = lake;
    }

    @GET
    @Path("feeds")
    @Allowed(Who.ENGINEERS)
    @Operation(summary = "The ways in which each dataset's newest 1,000 batches came")
    public Page<DatasetFeed> feeds(@BeanParam Paging paging) {
        List<DatasetFeed> feeds = jdbi.withHandle(handle -> handle.select("""
                        SELECT DISTINCT known.dataset, feed ->> 'kind', feed ->> 'source'
                        FROM last_batch_ids known, LATERAL (
                            SELECT feed FROM batches WHERE dataset = known.dataset ORDER BY batch_id DESC LIMIT ?) newest
                        """, NEWEST_BATCHES)
                .map((row, context) -> new DatasetFeed(
                        row.getString(1),
                        Labelled.find(Feed.Kind.class, row.getString(2)).orElseThrow(),
                        row.getString(3)))
                .list());
        return paging.byName(feeds.stream(), DatasetFeed::id);
    }

    /** Apart from the feeds, whose list would else open every bronze table. */
    @GET
    @Path("feeds/{dataset}/columns")
    @Allowed(value = Who.ONLY_SERVICES, services = Service.CONTRACT)
    @Operation(summary = "The columns that the dataset's batches have brought into bronze")
    public List<String> columns(String dataset) {
        return lake.find(TableName.bronze(dataset))
                .map(bronze -> Layouts.cells(bronze.schema()))
                .orElse(List.of());
    }

    @GET
    @Path("batches/{dataset}/{batchId}/rows/{row}")
    @Allowed(Who.ENGINEERS)
    @Operation(summary = "The file, and the record in it, of the row with this `_batch_id` and `_row`")
    public RowOrigin row(String dataset, long batchId, long row) {
        return RowOrigin.in(ledger.get(dataset, batchId), row);
    }
}
