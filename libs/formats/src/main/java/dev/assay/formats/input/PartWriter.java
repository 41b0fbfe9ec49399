package dev.assay.formats.input;

import dev.assay.core.Folders;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Writes records as {@link TextPart}s, each of which is consumed on another thread while the next is written. It buffers
 * for itself, since the JDK's buffered stream locks on every byte.
 */
public final class PartWriter extends OutputStream {
    private static final long PART_BYTES = 128L << 20;

    private final Path scratch;
    private final long firstRow;
    private final Consumer<TextPart> consumer;
    private final byte[] buffer = new byte[1 << 18];
    private final byte[] digits = new byte[19];
    private List<String> names = List.of();
    private int width;
    private char delimiter;
    private boolean typed;
    private boolean malformed;
    private long rows;
    private int buffered;
    private long flushed;
    private long longestLine;
    private @Nullable Open part;
    private CompletableFuture<@Nullable Void> consumed = CompletableFuture.completedFuture(null);

    private record Open(Path file, OutputStream out) {}

    /** @param scratch holds each part until it is consumed */
    public PartWriter(Path scratch, long firstRow, Consumer<TextPart> consumer) {
        this.scratch = scratch;
        this.firstRow = firstRow;
        this.consumer = consumer;
    }

    /** Describes the rows from here on. A later call may add names, and another width begins a new part. */
    public void layOut(List<String> cellNames, int cells, char between) throws IOException {
        if (cells != width) {
            handOver();
        }
        names = List.copyOf(cellNames);
        width = cells;
        delimiter = between;
    }

    /** For rows that end with the field that says which cells are typed. */
    public void layOutTyped(List<String> cellNames, int cells) throws IOException {
        layOut(cellNames, cells, Cells.DELIMITER);
        typed = true;
    }

    public List<String> names() {
        return names.stream().filter(name -> !name.isEmpty()).toList();
    }

    public long rows() {
        return rows;
    }

    public void write(Row row) throws IOException {
        write(firstRow + rows, row);
    }

    /** For a row that has a number of its own. The numbers must rise. */
    public void write(long number, Row row) throws IOException {
        long lineStart = beginLine(number);
        write(delimiter);
        write(delimiter);
        row.writeCells(this);
        endLine(lineStart);
    }

    /** @param why with counts and places, but nothing of the line's text, which may be personal */
    public void writeMalformed(String raw, String why) throws IOException {
        long lineStart = beginLine(firstRow + rows);
        malformed = true;
        Cells.writeQuoted(this, raw);
        write(delimiter);
        Cells.writeQuoted(this, "malformed line: " + why);
        for (int cell = 0; cell < (typed ? width + 1 : width); cell++) {
            write(delimiter);
        }
        endLine(lineStart);
    }

    private long beginLine(long number) throws IOException {
        long lineStart = flushed + buffered;
        rows++;
        writeNumber(number);
        write(delimiter);
        return lineStart;
    }

    private void endLine(long lineStart) throws IOException {
        write('\n');
        longestLine = Math.max(longestLine, flushed + buffered - lineStart);
        if (flushed >= PART_BYTES) {
            handOver();
        }
    }

    /** Returns when every part has been consumed. */
    public void finish() throws IOException {
        handOver();
        awaitConsumer();
    }

    private void handOver() throws IOException {
        drain();
        awaitConsumer();
        if (part != null) {
            part.out().close();
            TextPart whole = new TextPart(part.file(), delimiter, longestLine, names, width, typed, malformed);
            part = null;
            flushed = 0;
            consumed = CompletableFuture.runAsync(() -> consume(whole), task -> new Thread(task, "csv-part").start());
        }
    }

    private void consume(TextPart whole) {
        try {
            consumer.accept(whole);
        } finally {
            Folders.deleteTree(whole.file());
        }
    }

    private void awaitConsumer() {
        try {
            consumed.join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException failure ? failure : e;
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

    /** After a failure too, the consumer has ended by the time this returns. */
    @Override
    public void close() throws IOException {
        consumed.exceptionally(reported -> null).join();
        if (part != null) {
            part.out().close();
            Files.delete(part.file());
        }
    }

    private void writeNumber(long number) throws IOException {
        int from = digits.length;
        for (long rest = number; rest > 0; rest /= 10) {
            digits[--from] = (byte) ('0' + rest % 10);
        }
        if (Character.isDigit(delimiter)) {
            Cells.writeQuoted(this, digits, from, digits.length);
        } else {
            write(digits, from, digits.length - from);
        }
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
