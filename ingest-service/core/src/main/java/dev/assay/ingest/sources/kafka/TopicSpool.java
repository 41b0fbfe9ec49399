package dev.assay.ingest.sources.kafka;

import dev.assay.api.sources.Place;
import dev.assay.contracts.model.Dataset;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.ingest.decoding.PlainRows;
import dev.assay.ingest.decoding.RowReader;
import dev.assay.ingest.decoding.Undecodable;
import dev.assay.ingest.decoding.debezium.ChangeEvents;
import dev.assay.ingest.decoding.kafka.DecodedRecord;
import dev.assay.ingest.decoding.kafka.KafkaColumns;
import dev.assay.ingest.decoding.kafka.RegisteredSchema;
import dev.assay.ingest.decoding.kafka.Schemas;
import dev.assay.ingest.decoding.kafka.TopicFile;
import dev.assay.ingest.decoding.kafka.TopicRecord;
import dev.assay.sources.Secrets;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/** Writes a pull's records and their schemas to its landed file, and stops a pull that would lose them. */
final class TopicSpool {
    private static final String WAY_OUT = " Nothing was loaded, and the records wait in their topic.";

    private final Place.Kafka place;
    private final TopicFile.Writer file;
    private final Optional<SchemaRegistry> registry;
    private final Schemas schemas = new Schemas(this::land);
    private final KafkaColumns columns;
    private final RowReader trial;
    private final boolean changes;
    private long records;
    private boolean anyDecoded;
    private @Nullable String firstFailure;

    TopicSpool(Place.Kafka place, Dataset dataset, Secrets secrets, OutputStream out) throws IOException {
        this.place = place;
        this.file = new TopicFile.Writer(out);
        this.registry = Optional.ofNullable(place.registry()).map(settings -> new SchemaRegistry(settings, secrets));
        this.columns = new KafkaColumns(dataset);
        this.changes = dataset.read().envelope() != null;
        this.trial = changes ? new ChangeEvents(dataset) : new PlainRows(dataset);
    }

    boolean hasChanges() {
        return changes;
    }

    long records() {
        return records;
    }

    /** A pull that would fail reads on, or {@code maxRecords} bad records would hold up all the good ones after them. */
    boolean hasRoomUpTo(long most) {
        return records < most || isFailing();
    }

    private boolean isFailing() {
        return firstFailure != null && !anyDecoded && !place.rejectsUndecodable();
    }

    DecodedRecord open(ConsumerRecord<byte[], byte[]> sent) {
        List<TopicRecord.Header> headers = Arrays.stream(sent.headers().toArray())
                .map(header -> new TopicRecord.Header(header.key(), wrap(header.value())))
                .toList();
        TopicRecord original = new TopicRecord(
                sent.partition(), sent.offset(), sent.timestamp(), wrap(sent.key()), wrap(sent.value()), headers);
        DecodedRecord record = new DecodedRecord(original, schemas, columns, null);
        record.findSchemas();
        return record;
    }

    void write(DecodedRecord record) throws IOException {
        // Any change may show that its contract lacks a setting. Of other records, one that decodes is enough.
        write(record, !record.isTombstone() && (changes || !anyDecoded) ? tryOut(record) : null);
    }

    /** For a record that is sound, and comes too late. */
    void reject(DecodedRecord record, String why) throws IOException {
        anyDecoded = true;
        write(record, why);
    }

    /** For a record that must not be passed over unasked. */
    void stopAt(DecodedRecord record, String why) {
        if (!place.rejectsUndecodable()) {
            throw failure("The record at " + where(record) + " cannot be loaded, since " + why + ".");
        }
    }

    void finish() throws IOException {
        if (isFailing()) {
            throw failure((records == 1 ? "The one new record" : "The " + records + " new records") + " of "
                    + place.topic() + " cannot be decoded. " + firstFailure + ".");
        }
        file.finish();
    }

    private void write(DecodedRecord record, @Nullable String objection) throws IOException {
        file.write(record.original(), objection);
        records++;
    }

    /** Gives an objection only where bronze would otherwise refuse the whole file. */
    private @Nullable String tryOut(DecodedRecord record) {
        try {
            List<RowReader.Row> unused = trial.rowsOf(record);
            anyDecoded = true;
        } catch (Undecodable e) {
            if (e.needsSetting()) {
                stopAt(record, e.why());
                return e.why();
            }
            if (firstFailure == null) {
                firstFailure = "At " + where(record) + ", " + e.why();
            }
        }
        return null;
    }

    private RegisteredSchema land(String id) {
        RegisteredSchema schema = registry.orElseThrow(
                        () -> new Undecodable(
                                "it names the schema " + id
                                        + " of a schema registry. Give the source that registry, as in `registry: \"${REGISTRY_URL}\"`"))
                .find(id)
                .orElseThrow(() -> new Undecodable(
                        "it names the schema " + id + ", which the registry does not have. Check `registry`"));
        try {
            file.write(schema);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return schema;
    }

    private static String where(DecodedRecord record) {
        return "offset " + record.original().offset() + " of partition " + record.partition();
    }

    private static AssayException failure(String what) {
        return new AssayException(
                ErrorCode.SOURCE_FAILED,
                what + WAY_OUT
                        + " To pass over such records as rejected rows, give the source `onUndecodable: reject`.");
    }

    private static @Nullable ByteBuffer wrap(byte @Nullable [] bytes) {
        return bytes == null ? null : ByteBuffer.wrap(bytes);
    }
}
