package dev.assay.engine.duckdb;

import dev.assay.formats.input.Limits;
import dev.assay.formats.input.Unreadable;
import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;
import org.apache.parquet.format.Util;

/** What a user's Parquet file says of itself, where DuckDB would change a name or a value without a word. */
final class ParquetFooter {
    private static final byte[] MAGIC = "PAR1".getBytes(StandardCharsets.US_ASCII);
    private static final int TAIL_BYTES = Integer.BYTES + MAGIC.length;
    private static final int GREATEST_PRECISION = 38;

    private final Path file;
    private final long start;
    private final FileMetaData metadata;
    private final List<SchemaElement> columns = new ArrayList<>();

    ParquetFooter(Path file) throws IOException {
        this.file = file;
        try (FileChannel channel = FileChannel.open(file)) {
            ByteBuffer tail = ByteBuffer.allocate(TAIL_BYTES).order(ByteOrder.LITTLE_ENDIAN);
            channel.read(tail, Math.max(0, channel.size() - TAIL_BYTES));
            this.start = channel.size() - TAIL_BYTES - Integer.toUnsignedLong(tail.getInt(0));
            if (start < MAGIC.length || !tail.slice(Integer.BYTES, MAGIC.length).equals(ByteBuffer.wrap(MAGIC))) {
                throw damaged(new IOException("It has no footer"));
            }
            this.metadata = parse(channel.position(start));
        }
        List<SchemaElement> schema = metadata.getSchema();
        int next = 1;
        while (next < schema.size()) {
            columns.add(schema.get(next));
            next = skip(schema, next, 0);
        }
    }

    static Unreadable damaged(Exception cause) {
        return new Unreadable("is a Parquet file that is cut off, damaged or encrypted. Fetch it again.", cause);
    }

    /** Blames the file only if it has nothing that is sound, and that DuckDB cannot read. */
    Unreadable unreadable(Session.Failure cause) {
        return metadata.getRow_groups().stream()
                .flatMap(group -> group.getColumns().stream())
                .filter(ColumnChunk::isSetMeta_data)
                .flatMap(chunk -> beyondDuckDb(chunk.getMeta_data()).stream())
                .findFirst()
                .or(() -> Optional.of(
                                "uses a feature that Assay does not read. Write it with an older version of the format")
                        .filter(any -> cause.engineMessage().startsWith("Not implemented Error")))
                .map(why -> new Unreadable("is a Parquet file that " + why + ".", cause))
                .orElseGet(() -> damaged(cause));
    }

    private static Optional<String> beyondDuckDb(ColumnMetaData chunk) {
        if (chunk.getCodec() == CompressionCodec.LZ4 || chunk.getCodec() == CompressionCodec.LZO) {
            return Optional.of("is compressed with Hadoop's " + chunk.getCodec()
                    + ", which Assay does not read. Write it with Snappy, Zstandard, gzip or LZ4_RAW");
        }
        boolean split = chunk.getEncodings().contains(Encoding.BYTE_STREAM_SPLIT)
                && chunk.getType() != Type.FLOAT
                && chunk.getType() != Type.DOUBLE;
        return split
                ? Optional.of(
                        "has the column " + String.join(".", chunk.getPath_in_schema())
                                + " in BYTE_STREAM_SPLIT, which Assay reads only for floats and doubles. Write it in another encoding")
                : Optional.empty();
    }

    List<String> names() {
        return columns.stream().map(SchemaElement::getName).toList();
    }

    long rows() {
        return metadata.getRow_groups().stream()
                .mapToLong(RowGroup::getNum_rows)
                .sum();
    }

    long uncompressedBytes() {
        return metadata.getRow_groups().stream()
                .mapToLong(RowGroup::getTotal_byte_size)
                .sum();
    }

    boolean isInstantInNanoseconds(int column) {
        return isInstantInNanoseconds(columns.get(column));
    }

    boolean hasNestedInstantsInNanoseconds() {
        return metadata.getSchema().stream()
                        .filter(ParquetFooter::isInstantInNanoseconds)
                        .count()
                > columns.stream().filter(ParquetFooter::isInstantInNanoseconds).count();
    }

    /**
     * Puts the file at another path. DuckDB cuts an instant to microseconds but keeps a local timestamp whole, so there
     * the columns of instants in nanoseconds are declared local.
     */
    void expose(Path target) throws IOException {
        if (columns.stream().noneMatch(ParquetFooter::isInstantInNanoseconds)) {
            Files.createSymbolicLink(target, file.toAbsolutePath());
            return;
        }
        FileMetaData local = metadata.deepCopy();
        for (int i = 1; i < local.getSchemaSize(); i = skip(local.getSchema(), i, 0)) {
            if (isInstantInNanoseconds(local.getSchema().get(i))) {
                local.getSchema().get(i).getLogicalType().getTIMESTAMP().setIsAdjustedToUTC(false);
            }
        }
        ByteArrayOutputStream footer = new ByteArrayOutputStream();
        Util.writeFileMetaData(local, footer);
        footer.write(ByteBuffer.allocate(TAIL_BYTES)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putInt(footer.size())
                .put(MAGIC)
                .array());
        Files.copy(file, target);
        try (FileChannel channel = FileChannel.open(target, StandardOpenOption.WRITE)) {
            footer.writeTo(Channels.newOutputStream(channel.truncate(start).position(start)));
        }
    }

    private static boolean isInstantInNanoseconds(SchemaElement element) {
        return element.isSetLogicalType()
                && element.getLogicalType().isSetTIMESTAMP()
                && element.getLogicalType().getTIMESTAMP().isIsAdjustedToUTC()
                && element.getLogicalType().getTIMESTAMP().getUnit().isSetNANOS();
    }

    /** Checks the element and its parts, and returns the index after them. */
    private static int skip(List<SchemaElement> schema, int index, int depth) {
        if (index >= schema.size()) {
            throw damaged(new IOException("Its schema ends early"));
        }
        SchemaElement element = schema.get(index);
        if (depth > Limits.NESTING) {
            throw new Unreadable("is nested more than " + Limits.NESTING + " deep, which is the limit. Flatten it.");
        }
        if (element.getPrecision() > GREATEST_PRECISION) {
            throw new Unreadable("has decimals of " + element.getPrecision() + " digits in " + element.getName()
                    + "; the limit is " + GREATEST_PRECISION + ". Export them with fewer digits, or as text.");
        }
        int next = index + 1;
        for (int child = 0; child < element.getNum_children(); child++) {
            next = skip(schema, next, depth + 1);
        }
        return next;
    }

    private static FileMetaData parse(FileChannel channel) {
        try {
            return Util.readFileMetaData(new BufferedInputStream(Channels.newInputStream(channel)));
        } catch (IOException | RuntimeException e) {
            throw damaged(e);
        }
    }
}
