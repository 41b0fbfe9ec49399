package dev.assay.engine.duckdb.parquet;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.function.IntUnaryOperator;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.bytes.HeapByteBufferAllocator;
import org.apache.parquet.column.values.rle.RunLengthBitPackingHybridEncoder;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DictionaryPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.Statistics;

/**
 * Encodes optional columns of texts and of longs, for one thread. Texts get no bounds: nothing looks bronze up by
 * them, and they would cost two comparisons for each cell.
 */
final class ChunkEncoder implements AutoCloseable {
    private static final int SLAB_BYTES = 1 << 10;
    private static final int USUAL_PAGE_BYTES = 1 << 20;

    private final PageBuffer buffer = new PageBuffer();
    private final Dictionary dictionary = new Dictionary();

    Chunk texts(TextCells cells, int rows) throws IOException {
        int nulls = 0;
        for (int row = 0; row < rows; row++) {
            nulls += cells.isNull(row) ? 1 : 0;
        }
        if (nulls == rows) {
            return nulls(rows);
        }
        Statistics statistics = new Statistics().setNull_count(nulls);
        if (!dictionary.learn(cells, rows)) {
            writePresence(cells, rows, nulls);
            for (int row = 0; row < rows; row++) {
                if (!cells.isNull(row)) {
                    buffer.writeText(cells.bytes, cells.start(row), cells.length(row));
                }
            }
            return new Chunk(List.of(dataPage(rows, Encoding.PLAIN)), statistics);
        }
        for (int entry = 0; entry < dictionary.entries(); entry++) {
            int row = dictionary.firstRowOf(entry);
            buffer.writeText(cells.bytes, cells.start(row), cells.length(row));
        }
        Chunk.Page entries = dictionaryPage(dictionary.entries());
        writePresence(cells, rows, nulls);
        int bits = Math.max(1, BytesUtils.getWidthFromMaxInt(dictionary.entries() - 1));
        buffer.write(bits);
        packed(bits, rows, row -> cells.isNull(row) ? -1 : dictionary.entryOf(row))
                .writeAllTo(buffer);
        return new Chunk(List.of(entries, dataPage(rows, Encoding.RLE_DICTIONARY)), statistics);
    }

    /** @param values in ascending order */
    Chunk ascending(long[] values, int rows) throws IOException {
        writePresence(run(1, rows));
        for (int row = 0; row < rows; row++) {
            buffer.writeLong(values[row]);
        }
        return new Chunk(List.of(dataPage(rows, Encoding.PLAIN)), bounds(values[0], values[rows - 1]));
    }

    Chunk constant(long value, int rows) throws IOException {
        buffer.writeLong(value);
        return new Chunk(onlyEntry(rows), bounds(value, value));
    }

    Chunk constant(String value, int rows) throws IOException {
        byte[] text = value.getBytes(StandardCharsets.UTF_8);
        buffer.writeText(text, 0, text.length);
        return new Chunk(onlyEntry(rows), new Statistics().setNull_count(0));
    }

    Chunk nulls(int rows) throws IOException {
        writePresence(run(0, rows));
        return new Chunk(List.of(dataPage(rows, Encoding.PLAIN)), new Statistics().setNull_count(rows));
    }

    /** The pages of a column whose every row has the value that is in the buffer. */
    private List<Chunk.Page> onlyEntry(int rows) throws IOException {
        Chunk.Page entry = dictionaryPage(1);
        writePresence(run(1, rows));
        buffer.write(1);
        run(0, rows).writeAllTo(buffer);
        return List.of(entry, dataPage(rows, Encoding.RLE_DICTIONARY));
    }

    private void writePresence(TextCells cells, int rows, int nulls) throws IOException {
        writePresence(nulls == 0 ? run(1, rows) : packed(1, rows, row -> cells.isNull(row) ? 0 : 1));
    }

    private void writePresence(BytesInput levels) throws IOException {
        buffer.writeInt((int) levels.size());
        levels.writeAllTo(buffer);
    }

    /** One bit, many times. */
    private static BytesInput run(int bit, int count) {
        return BytesInput.concat(BytesInput.fromUnsignedVarInt(count << 1), BytesInput.from(new byte[] {(byte) bit}));
    }

    /** Negative values are left out. */
    private static BytesInput packed(int bits, int rows, IntUnaryOperator values) throws IOException {
        try (RunLengthBitPackingHybridEncoder encoder = new RunLengthBitPackingHybridEncoder(
                bits, SLAB_BYTES, USUAL_PAGE_BYTES, HeapByteBufferAllocator.getInstance())) {
            for (int row = 0; row < rows; row++) {
                int value = values.applyAsInt(row);
                if (value >= 0) {
                    encoder.writeInt(value);
                }
            }
            return BytesInput.from(encoder.toBytes().toInputStream().readAllBytes());
        }
    }

    private Chunk.Page dictionaryPage(int entries) {
        Chunk.Page page = buffer.page(PageType.DICTIONARY_PAGE);
        page.header().setDictionary_page_header(new DictionaryPageHeader(entries, Encoding.PLAIN));
        return page;
    }

    private Chunk.Page dataPage(int rows, Encoding encoding) {
        Chunk.Page page = buffer.page(PageType.DATA_PAGE);
        page.header().setData_page_header(new DataPageHeader(rows, encoding, Encoding.RLE, Encoding.RLE));
        return page;
    }

    private static Statistics bounds(long least, long greatest) {
        return new Statistics()
                .setNull_count(0)
                .setMin_value(BytesUtils.longToBytes(least))
                .setMax_value(BytesUtils.longToBytes(greatest));
    }

    @Override
    public void close() {
        buffer.close();
    }
}
