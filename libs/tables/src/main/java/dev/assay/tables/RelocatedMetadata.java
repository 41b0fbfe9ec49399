package dev.assay.tables;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.core.Json;
import dev.assay.storage.Storage;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileStream;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.Metrics;
import org.jspecify.annotations.Nullable;

/**
 * One table's files of metadata, with the locations of another lake. They are edited as JSON and as plain Avro, because
 * Iceberg's builders would give snapshots new ids and times. Each result is empty if the file cannot be read.
 *
 * @param rewritten by their new locations, the files that have changed in size
 */
record RelocatedMetadata(CatalogEntry entry, Storage target, Map<String, Rewritten> rewritten) {
    private static final int PATH = MetadataColumns.DELETE_FILE_PATH.fieldId();

    /** @param metrics of position deletes */
    record Rewritten(long bytes, @Nullable Metrics metrics) {}

    String location() {
        String file = moved(entry.metadataFile());
        return file.substring(0, file.lastIndexOf("/metadata/"));
    }

    Optional<byte[]> table(byte[] stored) {
        ObjectNode table;
        try {
            table = Json.MAPPER.readValue(stored, ObjectNode.class);
        } catch (IOException damage) {
            return Optional.empty();
        }
        table.put("location", location());
        // Those files are only kept for readers on their way from the catalog.
        table.putArray("metadata-log");
        table.path("snapshots").forEach(snapshot -> edit(snapshot, "manifest-list", this::moved));
        JsonNode properties = table.path("properties");
        edit(properties, ExpireSnapshots.LAST_TO_GO, this::moved);
        edit(properties, SnapshotLine.VOLUMES, volumes -> SnapshotLine.relocated(volumes, this::moved));
        edit(
                properties,
                JointCommit.LAST,
                change -> JointCommit.relocated(
                        change,
                        follower -> entry.of(follower)
                                .pathOf(follower.metadataFile())
                                .in(target)));
        return Optional.of(Json.write(table).getBytes(StandardCharsets.UTF_8));
    }

    Optional<byte[]> manifestList(byte[] stored) {
        return records(stored, manifest -> move(manifest, "manifest_path", "manifest_length"));
    }

    Optional<byte[]> manifest(byte[] stored) {
        return records(stored, listed -> {
            GenericRecord file = (GenericRecord) listed.get("data_file");
            // Readers apply position deletes only to the files within these bounds.
            move(file, "file_path", "file_size_in_bytes")
                    .map(Rewritten::metrics)
                    .ifPresent(metrics -> {
                        bound(file, "lower_bounds", metrics.lowerBounds());
                        bound(file, "upper_bounds", metrics.upperBounds());
                    });
        });
    }

    private Optional<Rewritten> move(GenericRecord file, String location, String size) {
        String moved = moved(file.get(location).toString());
        file.put(location, moved);
        Optional<Rewritten> changed = Optional.ofNullable(rewritten.get(moved));
        changed.ifPresent(now -> file.put(size, now.bytes()));
        return changed;
    }

    private static void bound(GenericRecord file, String side, @Nullable Map<Integer, ByteBuffer> now) {
        if (file.get(side) instanceof List<?> stored) {
            List<GenericRecord> bounds = new ArrayList<>();
            for (Object each : stored) {
                GenericRecord bound = (GenericRecord) each;
                if (bound.get("key").equals(PATH)) {
                    bound.put("value", now == null ? null : now.get(PATH));
                }
                if (bound.get("value") != null) {
                    bounds.add(bound);
                }
            }
            file.put(side, bounds);
        }
    }

    private String moved(String location) {
        return entry.pathOf(location).in(target);
    }

    private static void edit(JsonNode object, String key, UnaryOperator<String> change) {
        if (object.has(key)) {
            ((ObjectNode) object).put(key, change.apply(object.get(key).asText()));
        }
    }

    private static Optional<byte[]> records(byte[] stored, Consumer<GenericRecord> change) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (DataFileStream<GenericRecord> in =
                        new DataFileStream<>(new ByteArrayInputStream(stored), new GenericDatumReader<>());
                DataFileWriter<GenericRecord> out = new DataFileWriter<>(new GenericDatumWriter<>())) {
            in.getMetaKeys().stream()
                    .filter(key -> !DataFileWriter.isReservedMeta(key))
                    .forEach(key -> out.setMeta(key, in.getMeta(key)));
            out.setCodec(CodecFactory.deflateCodec(CodecFactory.DEFAULT_DEFLATE_LEVEL))
                    .create(in.getSchema(), bytes);
            for (GenericRecord record : in) {
                change.accept(record);
                out.append(record);
            }
        } catch (IOException | AvroRuntimeException damage) {
            return Optional.empty();
        }
        return Optional.of(bytes.toByteArray());
    }
}
