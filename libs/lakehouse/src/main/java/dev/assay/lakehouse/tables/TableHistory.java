package dev.assay.lakehouse.tables;

import dev.assay.api.query.PublishedVersion;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.core.Json;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.util.SnapshotUtil;

/** The versions that a table has had. Its line of snapshots only grows, since a rollback is a new one too. */
public final class TableHistory {
    /** Iceberg does not keep the time of a schema that was committed without a snapshot. */
    private static final String RESHAPES = "assay.reshapes";

    private final TableVersion table;
    private final TableMetadata metadata;
    private final List<Snapshot> newestFirst = new ArrayList<>();

    /** @param after the version that was the newest then */
    record Reshape(long after, Instant at, int schemaId) {}

    public TableHistory(TableVersion table) {
        this.table = table;
        this.metadata = table.metadata();
        table.snapshotId()
                .ifPresent(
                        id -> SnapshotUtil.ancestorsOf(id, metadata::snapshot).forEach(newestFirst::add));
    }

    /** Newest first. */
    public List<PublishedVersion> versions() {
        return newestFirst.stream().map(TableHistory::describe).toList();
    }

    public Optional<PublishedVersion> newest() {
        return newestFirst.stream().findFirst().map(TableHistory::describe);
    }

    /** The rows and columns that a reader got at that time. */
    public TableVersion asOf(Instant time) {
        Snapshot snapshot = newestFirst.stream()
                .filter(each -> !publishedAt(each).isAfter(time))
                .findFirst()
                .orElseThrow(() -> new AssayException(
                        ErrorCode.UNKNOWN_VERSION,
                        table.name() + " had no version at " + time + ": "
                                + (newestFirst.isEmpty()
                                        ? "nothing was ever published in it."
                                        : "its first is of " + publishedAt(newestFirst.get(newestFirst.size() - 1))
                                                + ". `assay describe " + table.name() + "` lists them.")));
        return at(
                snapshot,
                reshapes(metadata).stream()
                        .filter(reshape -> reshape.after() == snapshot.sequenceNumber()
                                && !reshape.at().isAfter(time))
                        .reduce((earlier, later) -> later)
                        .map(Reshape::schemaId)
                        .orElse(snapshot.schemaId()));
    }

    /** By its number, or by its snapshot's id. */
    public Optional<TableVersion> find(long wanted) {
        return newestFirst.stream()
                .filter(each -> each.sequenceNumber() == wanted || each.snapshotId() == wanted)
                .findFirst()
                .map(snapshot -> at(snapshot, snapshot.schemaId()));
    }

    public TableVersion version(long wanted) {
        return find(wanted)
                .orElseThrow(() -> new AssayException(
                        ErrorCode.UNKNOWN_VERSION,
                        table.name() + " has no version " + wanted + ". `assay describe " + table.name()
                                + "` lists them."));
    }

    /** Notes the time in metadata that is to be committed without a snapshot, if it changes the schema. */
    static TableMetadata noteReshape(TableMetadata next) {
        Snapshot newest = next.currentSnapshot();
        if (newest == null) {
            return next;
        }
        List<Reshape> reshapes = new ArrayList<>(reshapes(next));
        int before = reshapes.stream()
                .filter(reshape -> reshape.after() == newest.sequenceNumber())
                .reduce((earlier, later) -> later)
                .map(Reshape::schemaId)
                .orElse(newest.schemaId());
        if (before == next.currentSchemaId()) {
            return next;
        }
        reshapes.add(new Reshape(newest.sequenceNumber(), Instant.now(), next.currentSchemaId()));
        return TableMetadata.buildFrom(next)
                .setProperties(Map.of(RESHAPES, Json.write(reshapes)))
                .build();
    }

    private static List<Reshape> reshapes(TableMetadata metadata) {
        return List.of(Json.read(metadata.property(RESHAPES, "[]"), Reshape[].class));
    }

    private TableVersion at(Snapshot snapshot, int schemaId) {
        return table.rewound(
                TableMetadata.buildFrom(metadata)
                        .setBranchSnapshot(snapshot.snapshotId(), SnapshotRef.MAIN_BRANCH)
                        .discardChanges()
                        .build(),
                schemaId);
    }

    private static PublishedVersion describe(Snapshot snapshot) {
        String batchId = snapshot.summary().get(Stamp.BATCH_ID.key());
        String rollback = snapshot.summary().get(Stamp.ROLLBACK.key());
        return new PublishedVersion(
                snapshot.sequenceNumber(),
                Long.toString(snapshot.snapshotId()),
                publishedAt(snapshot),
                TableVersion.rowsOf(snapshot),
                batchId == null ? null : Long.valueOf(batchId),
                rollback == null ? null : Json.read(rollback, PublishedVersion.Restored.class));
    }

    private static Instant publishedAt(Snapshot snapshot) {
        return Instant.ofEpochMilli(snapshot.timestampMillis());
    }
}
