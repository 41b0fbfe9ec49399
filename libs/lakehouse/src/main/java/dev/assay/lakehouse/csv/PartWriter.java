package dev.assay.lakehouse.csv;

import dev.assay.lakehouse.engine.TextPart;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Writes records as {@link TextPart}s. It buffers for itself: the JDK's buffered stream locks on every byte. */
final class PartWriter extends OutputStream {
    private static final long PART_BYTES = 256L << 20;

    private final Path scratch;
    private final char delimiter;
    private final int width;
    private final Consumer<TextPart> consumer;
    private final byte[] buffer = new byte[1 << 18];
    private final byte[] digits = new byte[19];
    private int buffered;
    private long flushed;
    private long longestLine;
    private @Nullable Open part;

    private record Open(Path file, OutputStream out) {}

    PartWriter(Path scratch, char delimiter, int width, Consumer<TextPart> consumer) {
        this.scratch = scratch;
        this.delimiter = delimiter;
        this.width = width;
        this.consumer = consumer;
    }

    void write(long row, CsvRecords record) throws IOException {
        long lineStart = flushed + buffered;
        writeNumber(row);
        write(delimiter);
        if (record.isMalformed()) {
            record.writeRaw(this);
            for (int cell = 0; cell < width; cell++) {
                write(delimiter);
            }
        } else {
            write(delimiter);
            record.writeCells(this);
        }
        write('\n');
        longestLine = Math.max(longestLine, flushed + buffered - lineStart);
        if (flushed >= PART_BYTES) {
            finish();
        }
    }

    /** Hands over what has been written since the last part. */
    void finish() throws IOException {
        drain();
        if (part != null) {
            part.out().close();
            consumer.accept(new TextPart(part.file(), delimiter, longestLine));
            close();
        }
    }

    @Override
    public void write(int b) throws IOException {
        if (buffered == buffer.length) {
            drain();
        }
        buffer[buffered++] = (byte) b;
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        for (int done = 0; done < length; ) {
            if (buffered == buffer.length) {
                drain();
            }
            int count = Math.min(length - done, buffer.length - buffered);
            System.arraycopy(bytes, offset + done, buffer, buffered, count);
            buffered += count;
            done += count;
        }
    }

    @Override
    public void close() throws IOException {
        if (part != null) {
            part.out().close();
            Files.delete(part.file());
            part = null;
            flushed = 0;
        }
    }

    private void writeNumber(long number) throws IOException {
        int from = digits.length;
        for (long rest = number; rest > 0; rest /= 10) {
            digits[--from] = (byte) ('0' + rest % 10);
        }
        write(digits, from, digits.length - from);
    }

    private void drain() throws IOException {
        if (buffered == 0) {
            return;
        }
        if (part == null) {
            Path file = Files.createTempFile(scratch, "rows-", ".csv");
            part = new Open(file, Files.newOutputStream(file));
        }
        part.out().write(buffer, 0, buffered);
        flushed += buffered;
        buffered = 0;
    }
}
