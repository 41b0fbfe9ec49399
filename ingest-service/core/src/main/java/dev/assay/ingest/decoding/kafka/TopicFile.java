package dev.assay.ingest.decoding.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.assay.contracts.model.Dataset;
import dev.assay.core.AssayException;
import dev.assay.formats.input.Unreadable;
import dev.assay.ingest.decoding.SourceRecord;
import dev.assay.ingest.decoding.Undecodable;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The landed file of a pull: its records exactly as they came, and the schemas that they need.
 * docs/internals/stored-formats.md has the layout. It is not Base64 in JSON, in which an erasure would find nobody and
 * take that for proof.
 */
public record TopicFile(Path path, Dataset dataset) implements SourceRecord.Source {
    public static final String MAGIC = "\0assay-kafka\0";

    private static final int VERSION = 1;
    private static final int SCHEMA = 'S';
    private static final int RECORD = 'R';
    private static final int END = 'E';
    private static final int ABSENT = -1;

    /** A schema is written before the first record that names it. */
    public static final class Writer {
        private final DataOutputStream out;

        public Writer(OutputStream stream) throws IOException {
            this.out = new DataOutputStream(stream);
            out.writeBytes(MAGIC);
            out.write(VERSION);
        }

        public void write(RegisteredSchema schema) throws IOException {
            out.write(SCHEMA);
            write(UTF_8.encode(RegisteredSchema.FORMAT.write(schema)));
        }

        /** @param objection why it is to be rejected, whatever it holds */
        public void write(TopicRecord record, @Nullable String objection) throws IOException {
            out.write(RECORD);
            out.writeInt(record.partition());
            out.writeLong(record.offset());
            out.writeLong(record.timestamp());
            write(record.key());
            write(record.value());
            out.writeInt(record.headers().size());
            for (TopicRecord.Header header : record.headers()) {
                write(UTF_8.encode(header.name()));
                write(header.value());
            }
            write(objection == null ? null : UTF_8.encode(objection));
        }

        public void finish() throws IOException {
            out.write(END);
            out.flush();
        }

        private void write(@Nullable ByteBuffer bytes) throws IOException {
            out.writeInt(bytes == null ? ABSENT : bytes.remaining());
            if (bytes != null) {
                out.write(array(bytes));
            }
        }
    }

    @Override
    public List<String> forEach(SourceRecord.Sink sink) throws IOException {
        Map<String, RegisteredSchema> landed = new HashMap<>();
        KafkaColumns columns = new KafkaColumns(dataset);
        Schemas schemas = new Schemas(id -> Optional.ofNullable(landed.get(id))
                .orElseThrow(() -> new Undecodable(
                        "it names the schema " + id + ", and its source had no `registry` that knew that one")));
        try (DataInputStream in = new DataInputStream(new BufferedInputStream(Files.newInputStream(path), 1 << 16))) {
            in.skipNBytes(MAGIC.length());
            if (in.readUnsignedByte() > VERSION) {
                throw new Unreadable("was landed by a later release of Assay. Run that release.");
            }
            for (int entry = in.readUnsignedByte(); entry != END; entry = in.readUnsignedByte()) {
                if (entry == SCHEMA) {
                    RegisteredSchema schema = schema(text(bytes(in)));
                    landed.put(schema.id(), schema);
                } else if (entry == RECORD) {
                    TopicRecord record = record(in);
                    ByteBuffer objection = bytes(in);
                    sink.accept(
                            new DecodedRecord(record, schemas, columns, objection == null ? null : text(objection)));
                } else {
                    throw damaged();
                }
            }
        } catch (EOFException e) {
            throw damaged();
        }
        return landed.values().stream()
                .map(schema -> schema.type().label() + " schema " + schema.id())
                .sorted()
                .limit(10)
                .toList();
    }

    private static RegisteredSchema schema(String json) {
        try {
            return RegisteredSchema.FORMAT.read(json);
        } catch (AssayException e) {
            throw damaged();
        }
    }

    private static TopicRecord record(DataInputStream in) throws IOException {
        int partition = in.readInt();
        long offset = in.readLong();
        long timestamp = in.readLong();
        ByteBuffer key = bytes(in);
        ByteBuffer value = bytes(in);
        List<TopicRecord.Header> headers = new ArrayList<>();
        for (int left = in.readInt(); left > 0; left--) {
            headers.add(new TopicRecord.Header(text(bytes(in)), bytes(in)));
        }
        return new TopicRecord(partition, offset, timestamp, key, value, headers);
    }

    private static @Nullable ByteBuffer bytes(DataInputStream in) throws IOException {
        int length = in.readInt();
        if (length == ABSENT) {
            return null;
        }
        byte[] bytes = in.readNBytes(Math.max(0, length));
        if (bytes.length != length) {
            throw damaged();
        }
        return ByteBuffer.wrap(bytes);
    }

    private static String text(@Nullable ByteBuffer bytes) {
        if (bytes == null) {
            throw damaged();
        }
        return UTF_8.decode(bytes).toString();
    }

    static byte[] array(ByteBuffer buffer) {
        byte[] bytes = new byte[buffer.remaining()];
        buffer.duplicate().get(bytes);
        return bytes;
    }

    private static Unreadable damaged() {
        return new Unreadable("is a file of Kafka records that is cut off or damaged.");
    }
}
