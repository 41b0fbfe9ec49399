package dev.assay.tables;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.assay.core.Json;
import java.time.Instant;
import java.util.HashSet;
import java.util.Set;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.jspecify.annotations.Nullable;

/**
 * Dates a table's staged changes to the moment of their release, so that no engine's time travel shows half of one. It
 * edits JSON, since Iceberg's builder cannot change a snapshot.
 */
final class Retiming {
    private static final String TIME = "timestamp-ms";
    private static final String ID = "snapshot-id";

    private Retiming() {}

    static TableMetadata at(Instant time, @Nullable TableMetadata base, TableMetadata staged) {
        ObjectNode metadata = Json.read(
                TableMetadataParser.toJson(TableHistory.withReshapesAt(time, base, staged)), ObjectNode.class);
        long known = base == null ? 0 : base.lastSequenceNumber();
        Set<String> fresh = new HashSet<>();
        staged.snapshots().stream()
                .filter(snapshot -> snapshot.sequenceNumber() > known)
                .forEach(snapshot -> fresh.add(Long.toString(snapshot.snapshotId())));
        for (String list : new String[] {"snapshots", "snapshot-log"}) {
            for (JsonNode entry : metadata.path(list)) {
                if (entry instanceof ObjectNode snapshot
                        && fresh.contains(entry.path(ID).asText())) {
                    snapshot.put(TIME, time.toEpochMilli());
                }
                if (entry.path("summary") instanceof ObjectNode compaction
                        && fresh.contains(compaction.path(VersionMark.SNAPSHOT).asText())) {
                    compaction.put(VersionMark.TIME, Long.toString(time.toEpochMilli()));
                }
            }
        }
        return TableMetadataParser.fromJson(metadata.put("last-updated-ms", time.toEpochMilli()));
    }
}
