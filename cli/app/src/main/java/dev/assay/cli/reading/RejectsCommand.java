package dev.assay.cli.reading;

import dev.assay.api.query.QueryRequest;
import dev.assay.cli.shell.DatasetArgument;
import dev.assay.cli.shell.Subcommand;
import dev.assay.client.ApiClient;
import dev.assay.core.Layer;
import dev.assay.core.TableName;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "rejects", description = "Show the rows in quarantine with their reasons, newest batch first.")
public final class RejectsCommand extends Subcommand {
    private static final long TABLE_ROWS = 50;

    @Parameters(paramLabel = "DATASET[@MAJOR]", description = "With no major, the oldest live one.")
    String dataset;

    @Option(names = "--batch", paramLabel = "ID", description = "Only this batch's rows.")
    @Nullable
    Long batch;

    @Option(names = "--limit", paramLabel = "N", description = "How many rows (50 on the screen, else all).")
    @Nullable
    Long limit;

    @Mixin
    FormatOption format = new FormatOption();

    @Override
    public Integer call() {
        DatasetArgument target = DatasetArgument.parse(dataset);
        ApiClient api = api();
        int major = api.registry()
                .dataset(target.dataset())
                .liveMajorsAmong(Stream.ofNullable(target.major()).toList())
                .get(0)
                .major();
        TableName table = TableName.versioned(Layer.QUARANTINE, target.dataset(), major);
        boolean shortened = limit == null && format.isOnScreen(terminal());
        String sql = "SELECT _batch_id, _row, * EXCLUDE (_batch_id, _row) FROM " + table
                + (batch == null ? "" : " WHERE _batch_id = " + batch)
                + " ORDER BY _batch_id DESC, _row"
                + (shortened ? " LIMIT " + TABLE_ROWS : limit == null ? "" : " LIMIT " + limit);
        long rows = format.give(terminal(), api, new QueryRequest(sql, null));
        if (shortened && rows == TABLE_ROWS) {
            terminal()
                    .note("These are the first " + TABLE_ROWS + ". For more, use --limit or --format csv, or query "
                            + table + ".");
        }
        return DONE;
    }
}
