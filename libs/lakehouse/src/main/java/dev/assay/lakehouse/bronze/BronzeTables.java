package dev.assay.lakehouse.bronze;

import dev.assay.api.batches.BronzeBatch;
import dev.assay.api.batches.Feed;
import dev.assay.contracts.model.Dataset;
import dev.assay.core.AssayException;
import dev.assay.core.Cancellation;
import dev.assay.core.ErrorCode;
import dev.assay.core.Json;
import dev.assay.core.TableName;
import dev.assay.lakehouse.engine.Engine;
import dev.assay.lakehouse.tables.BatchStamps;
import dev.assay.lakehouse.tables.Lake;
import dev.assay.lakehouse.tables.Layouts;
import dev.assay.lakehouse.tables.Stamp;
import dev.assay.lakehouse.tables.TableDraft;
import dev.assay.lakehouse.tables.TableTurns;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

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
                BronzeBatch staged = new BatchStaging(engine, scratch, dataset, batch, draft, cancellation).stage();
                if (draft.stagedRows() != staged.rows()) {
                    throw new AssayException(
                            ErrorCode.AUDIT_FAILED,
                            "%s rows were read for %s but %s written, so nothing was published. The files are kept; please report this."
                                    .formatted(staged.rows(), table, draft.stagedRows()));
                }
                draft.publish(Map.of(
                        Stamp.BATCH_ID,
                        Long.toString(batch.batchId()),
                        Stamp.IDEMPOTENCY_KEY,
                        batch.idempotencyKey(),
                        Stamp.BATCHES,
                        BatchStamps.afterAppend(draft, batch.batchId()),
                        Stamp.BATCH,
                        Json.write(staged)));
                return staged;
            }
        });
    }
}
