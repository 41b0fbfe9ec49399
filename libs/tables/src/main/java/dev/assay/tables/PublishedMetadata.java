package dev.assay.tables;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.core.Json;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.TableMetadataParser;

/**
 * A table's Iceberg metadata as other engines may see it: the main branch alone, since any other is unchecked, and
 * without Assay's own records, which quote rejected rows. It is edited as JSON because Iceberg's builder cannot change a
 * snapshot's summary, and would give the result a new time.
 */
public final class PublishedMetadata {
    private static final String OWN_PREFIX = "assay.";
    private static final Set<String> SHOWN =
            Set.of(Stamp.BATCH_ID.key(), Stamp.CONTRACT_VERSION.key(), VersionMark.NUMBER);
    private static final List<String> LISTS_BY_SNAPSHOT =
            List.of("snapshots", "snapshot-log", "statistics", "partition-statistics");

    private PublishedMetadata() {}

    /** @param withHistory false for the current snapshot alone */
    public static JsonNode of(TableVersion table, boolean withHistory) {
        ObjectNode metadata = Json.read(TableMetadataParser.toJson(table.metadata()), ObjectNode.class);
        Set<String> published = SnapshotLine.held(table.metadata())
                .map(entry -> Long.toString(entry.snapshot().snapshotId()))
                .collect(Collectors.toSet());
        LISTS_BY_SNAPSHOT.forEach(list -> keep(metadata.path(list), published));
        if (!withHistory) {
            keep(
                    metadata.path("snapshots"),
                    Set.of(metadata.path("current-snapshot-id").asText()));
        }
        metadata.withObjectProperty("refs").retain(SnapshotRef.MAIN_BRANCH);
        metadata.put("current-schema-id", table.schema().schemaId());
        // An earlier version has its own columns, and its own partitioning of them.
        table.manifests().stream()
                .filter(manifest -> table.metadataLocation() == null && manifest.hasAddedFiles())
                .findFirst()
                .ifPresent(manifest -> metadata.put("default-spec-id", manifest.partitionSpecId()));
        metadata.putArray("metadata-log");
        hideRecords(metadata.path("properties"));
        metadata.path("snapshots").forEach(snapshot -> hideRecords(snapshot.path("summary")));
        return metadata;
    }

    private static void keep(JsonNode list, Set<String> snapshotIds) {
        if (list instanceof ArrayNode entries) {
            entries.removeIf(
                    entry -> !snapshotIds.contains(entry.path("snapshot-id").asText()));
        }
    }

    private static void hideRecords(JsonNode map) {
        map.properties().removeIf(entry -> entry.getKey().startsWith(OWN_PREFIX) && !SHOWN.contains(entry.getKey()));
    }
}
