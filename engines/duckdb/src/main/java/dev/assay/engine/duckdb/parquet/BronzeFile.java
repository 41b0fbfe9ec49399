package dev.assay.engine.duckdb.parquet;

import dev.assay.core.Cancellation;
import dev.assay.core.ColumnNames;
import dev.assay.engine.Engine;
import dev.assay.formats.input.TextPart;
import dev.assay.tables.Layouts;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.util.DateTimeUtil;

/**
 * Writes a {@link TextPart} as a file of bronze by copying its cells' bytes into pages. An engine does the same for any
 * part, but makes a value of each cell on the way, which takes it half as long again.
 */
public record BronzeFile(TextPart part, Engine.TextOrigin origin, Schema bronze) {
    /** A wider part would get row groups of few rows. */
    private static final int MOST_CELLS = 128;

    /** True of the usual CSV file. */
    public boolean isPlain() {
        return !part.typed()
                && !Character.isDigit(part.delimiter())
                && !Layouts.hasTypedCells(bronze)
                && Math.max(part.width(), Layouts.cells(bronze).size()) <= MOST_CELLS
                && part.longestLineBytes() <= PartBlocks.LONGEST_LINE_BYTES;
    }

    /** For a part that {@link #isPlain}. */
    public void writeInto(Path folder, Cancellation cancellation) {
        Queue<ChunkEncoder> idle = new ConcurrentLinkedQueue<>();
        try (PartBlocks block = new PartBlocks(part);
                FlatFile file = new FlatFile(folder.resolve("data_0.parquet"), bronze.columns())) {
            while (block.next()) {
                cancellation.throwIfCancelled();
                List<Chunk> chunks = bronze.columns().parallelStream()
                        .map(column -> encode(column, block, idle))
                        .toList();
                file.addRowGroup(chunks, block.rows());
            }
            file.finish();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            idle.forEach(ChunkEncoder::close);
        }
    }

    private Chunk encode(NestedField column, PartBlocks block, Queue<ChunkEncoder> idle) {
        ChunkEncoder encoder = Optional.ofNullable(idle.poll()).orElseGet(ChunkEncoder::new);
        int rows = block.rows();
        try {
            return switch (column.name()) {
                case ColumnNames.BATCH_ID -> encoder.constant(origin.batchId(), rows);
                case ColumnNames.ROW -> encoder.ascending(block.rowNumbers(), rows);
                case ColumnNames.INGESTED_AT ->
                    encoder.constant(DateTimeUtil.microsFromInstant(origin.ingestedAt()), rows);
                case ColumnNames.SOURCE -> encoder.constant(origin.source(), rows);
                case ColumnNames.RAW -> encoder.texts(block.raw(), rows);
                case ColumnNames.RAW_REASON -> encoder.texts(block.rawReasons(), rows);
                default -> {
                    int index = origin.columns().indexOf(column.name());
                    yield index < 0 ? encoder.nulls(rows) : encoder.texts(block.cells(index), rows);
                }
            };
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            idle.add(encoder);
        }
    }
}
