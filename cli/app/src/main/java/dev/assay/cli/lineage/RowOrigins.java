package dev.assay.cli.lineage;

import dev.assay.api.batches.Feed;
import dev.assay.api.lineage.RowOrigin;
import dev.assay.api.query.QueryRequest;
import dev.assay.cli.shell.Terminal;
import dev.assay.cli.shell.TextTable;
import dev.assay.client.ApiClient;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.core.TableName;
import java.util.List;
import java.util.Set;

/** Finds rows of a dataset's table, and prints the file that each came from. */
record RowOrigins(ApiClient api, Terminal terminal) {
    private static final int MOST = 50;

    /** A query's answer: each row's batch, and its number in that. */
    record Found(List<List<Long>> rows) {}

    void print(TableName table, String condition) {
        String dataset = api.lineage().columns(table).dataset();
        if (dataset == null) {
            throw new AssayException(
                    ErrorCode.BAD_REQUEST,
                    table + " is a model, whose rows come from no one file. `assay lineage " + table
                            + " --version latest` shows its batches.");
        }
        // The line break ends a comment.
        String sql = "SELECT _batch_id::BIGINT, _row::BIGINT FROM (FROM %s WHERE %s\n) ORDER BY 1, 2 LIMIT %s"
                .formatted(table, condition, MOST + 1);
        List<List<Long>> rows =
                api.tables().query(new QueryRequest(sql, null), Found.class).rows();
        List<RowOrigin> origins = rows.stream()
                .limit(MOST)
                .map(row -> api.lineage().origin(dataset, row.get(0), row.get(1)))
                .toList();
        terminal.result(
                origins, () -> origins.isEmpty() ? List.of("No row of " + table + " matches.") : lines(origins));
        if (rows.size() > MOST) {
            terminal.note("These are the first " + MOST + ". Narrow the condition to see others.");
        }
    }

    private static List<String> lines(List<RowOrigin> origins) {
        TextTable text = new TextTable(Set.of(0, 1, 3))
                .add("_batch_id", "_row", "file", "row in file", "landed", "came by", "sha256");
        for (RowOrigin origin : origins) {
            Feed feed = origin.feed();
            text.add(
                    origin.batchId(),
                    origin.row(),
                    origin.file().name(),
                    origin.rowInFile(),
                    origin.landedAt(),
                    feed.kind().label() + (feed.source() == null ? "" : " " + feed.source()),
                    origin.file().sha256().substring(0, 12));
        }
        return text.lines();
    }
}
