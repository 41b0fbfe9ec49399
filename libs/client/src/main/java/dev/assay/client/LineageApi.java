package dev.assay.client;

import dev.assay.api.lineage.DatasetFeed;
import dev.assay.api.lineage.LineageGraph;
import dev.assay.api.lineage.Provenance;
import dev.assay.api.lineage.RowOrigin;
import dev.assay.api.lineage.TableLineage;
import dev.assay.core.TableName;
import java.util.List;

/** Where tables, columns and rows come from. */
public final class LineageApi {
    private final Transport http;

    LineageApi(Transport http) {
        this.http = http;
    }

    public LineageGraph everyTable() {
        return http.at("/v1/lineage").get(LineageGraph.class);
    }

    /** @param target a table, or {@code table.column} */
    public LineageGraph around(String target, LineageGraph.Direction direction, boolean direct) {
        return http.at("/v1/lineage/%s", target)
                .with("direction", direction.label())
                .with("direct", direct)
                .get(LineageGraph.class);
    }

    public TableLineage columns(TableName table) {
        return http.at("/v1/lineage/%s/columns", table).get(TableLineage.class);
    }

    public Provenance provenance(TableName table, String version) {
        return http.at("/v1/tables/%s/versions/%s", table, version).get(Provenance.class);
    }

    public RowOrigin origin(String dataset, long batchId, long row) {
        return http.at("/v1/batches/%s/%s/rows/%s", dataset, batchId, row).get(RowOrigin.class);
    }

    public List<DatasetFeed> feeds() {
        return http.at("/v1/feeds").all(DatasetFeed.class);
    }

    public List<String> bronzeColumns(String dataset) {
        return List.of(http.at("/v1/feeds/%s/columns", dataset).get(String[].class));
    }
}
