package dev.assay.lakehouse.bronze;

import dev.assay.api.batches.Feed;
import dev.assay.api.batches.BronzeBatch;
import dev.assay.contracts.model.Column;
import dev.assay.contracts.model.Dataset;
import dev.assay.core.AssayException;
import dev.assay.core.Cancellation;
import dev.assay.core.ColumnNames;
import dev.assay.core.ErrorCode;
import dev.assay.core.Json;
import dev.assay.core.TableName;
import dev.assay.lakehouse.csv.CsvFile;
import dev.assay.lakehouse.engine.Engine;
import dev.assay.lakehouse.tables.Lake;
import dev.assay.lakehouse.tables.Layouts;
import dev.assay.lakehouse.tables.Stamp;
import dev.assay.lakehouse.tables.TableDraft;
import dev.assay.lakehouse.tables.TableTurns;
import dev.assay.lakehouse.values.SourceColumns;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Appends batches to bronze, each exactly once. */
public final class BronzeTables {
    private final Lake lake;
    private final Engine engine;
    private final Path scratch;
    private final TableTurns turns = new TableTurns();

    /** A batch whose original files have landed. */
    public record Landed(long batchId, String idempotencyKey, Instant landedAt, List<Original> files, Feed feed) {
        public Landed(long batchId, String idempotencyKey, Instant landedAt, List<Original> files) {
            this(batchId, idempotencyKey, landedAt, files, Feed.UPLOAD);
        }
    }

    /** @param name as its sender called it */
    public record Original(String name, Path path) {}

    public BronzeTables(Lake lake, Engine engine, Path scratch) {
        this.lake = lake;
        this.engine = engine;
        this.scratch = scratch;
    }

    /** Makes the dataset's table, with no cells and no rows, unless it is there. */
    public void create(String dataset, Cancellation cancellation) {
        TableName table = TableName.bronze(dataset);
        turns.take(table, cancellation, () -> {
            try (TableDraft draft = lake.draft(table)) {
                if (draft.base().isEmpty()) {
                    draft.reshape(Layouts.bronze(List.of()));
                    draft.publishShape();
                }
                return table;
            }
        });
    }

    /** A batch that is already in bronze is described, not appended again. */
    public BronzeBatch append(Dataset dataset, Landed batch, Cancellation cancellation) {
        TableName table = TableName.bronze(dataset.name());
        return turns.take(table, cancellation, () -> {
            try (TableDraft draft = lake.draft(table)) {
                Optional<String> earlier = draft.base().flatMap(base -> base.ofBatch(batch.batchId(), Stamp.BATCH));
                if (earlier.isPresent()) {
                    return Json.read(earlier.get(), BronzeBatch.class);
                }
                BronzeBatch staged = stage(dataset, batch, draft, cancellation);
                if (draft.stagedRows() != staged.rows()) {
                    throw new AssayException(
                            ErrorCode.AUDIT_FAILED,
                            "%s rows were read for %s but %s written, so nothing was published. The files are kept; please report this."
                                    .formatted(staged.rows(), table, draft.stagedRows()));
                }
                draft.publish(Map.of(
                        Stamp.BATCH_ID, Long.toString(batch.batchId()),
                        Stamp.IDEMPOTENCY_KEY, batch.idempotencyKey(),
                        Stamp.BATCH, Json.write(staged)));
                return staged;
            }
        });
    }

    private BronzeBatch stage(Dataset dataset, Landed batch, TableDraft draft, Cancellation cancellation) {
        Set<String> known = SourceColumns.keys(dataset);
        List<CsvFile> files = batch.files().stream()
                .map(file -> CsvFile.open(file.path(), file.name(), dataset.read(), known))
                .toList();
        List<String> cells = new ArrayList<>(
                draft.base().map(base -> Layouts.cells(base.schema())).orElse(List.of()));
        List<List<String>> headers = new ArrayList<>();
        for (CsvFile file : files) {
            headers.add(file.columns().stream()
                    .map(name -> bronzeColumn(name, cells, dataset))
                    .toList());
        }
        draft.reshape(Layouts.bronze(cells));

        List<BronzeBatch.Source> sources = new ArrayList<>();
        long rows = 0;
        for (int i = 0; i < files.size(); i++) {
            CsvFile file = files.get(i);
            Engine.TextOrigin origin =
                    new Engine.TextOrigin(batch.batchId(), batch.landedAt(), file.name(), headers.get(i));
            CsvFile.Summary read =
                    file.read(rows + 1, scratch, part -> engine.stageText(part, origin, draft, cancellation));
            sources.add(new BronzeBatch.Source(file.name(), rows + 1, read.rows(), read.notes()));
            rows += read.rows();
        }
        Set<String> common = new LinkedHashSet<>(headers.get(0));
        headers.forEach(common::retainAll);
        List<String> any = headers.stream().flatMap(List::stream).distinct().toList();
        return new BronzeBatch(dataset.name(), batch.batchId(), rows, any, List.copyOf(common), sources, batch.feed());
    }

    /** The column that takes a header's cells, added if it is new: under the contract's spelling, if there is one. */
    private static String bronzeColumn(String header, List<String> cells, Dataset dataset) {
        String key = ColumnNames.matchKey(header);
        String column = Stream.concat(cells.stream(), dataset.columns().stream().map(Column::name))
                .filter(name -> ColumnNames.matchKey(name).equals(key))
                .findFirst()
                .orElse(header);
        if (!cells.contains(column)) {
            cells.add(column);
        }
        return column;
    }
}
