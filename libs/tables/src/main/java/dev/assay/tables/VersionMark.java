package dev.assay.tables;

import java.time.Instant;
import java.util.Map;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotUpdate;
import org.apache.iceberg.util.PropertyUtil;

/**
 * Which version of its table a snapshot holds. A compaction makes a snapshot but no version: it bears the mark of the
 * snapshot whose rows it has, so whatever names that version goes on finding it.
 */
record VersionMark(long number, long snapshotId, Instant publishedAt, int schemaId) {
    static final String NUMBER = "assay.version";

    static final String SNAPSHOT = "assay.original-snapshot-id";
    static final String TIME = "assay.original-timestamp-ms";
    private static final String SCHEMA = "assay.original-schema-id";

    static VersionMark of(Snapshot snapshot) {
        Map<String, String> summary = snapshot.summary();
        return new VersionMark(
                PropertyUtil.propertyAsLong(summary, NUMBER, snapshot.sequenceNumber()),
                PropertyUtil.propertyAsLong(summary, SNAPSHOT, snapshot.snapshotId()),
                Instant.ofEpochMilli(PropertyUtil.propertyAsLong(summary, TIME, snapshot.timestampMillis())),
                PropertyUtil.propertyAsInt(summary, SCHEMA, snapshot.schemaId()));
    }

    static boolean isCompaction(Snapshot snapshot) {
        return snapshot.summary().containsKey(SNAPSHOT);
    }

    static void setNumber(SnapshotUpdate<?> update, long number) {
        update.set(NUMBER, Long.toString(number));
    }

    /** Gives a compaction the mark and all the stamps of the snapshot that it follows. */
    static void inherit(SnapshotUpdate<?> compaction, Snapshot parent) {
        for (Stamp stamp : Stamp.values()) {
            String value = parent.summary().get(stamp.key());
            if (value != null) {
                compaction.set(stamp.key(), value);
            }
        }
        VersionMark mark = of(parent);
        setNumber(compaction, mark.number);
        compaction.set(SNAPSHOT, Long.toString(mark.snapshotId));
        compaction.set(TIME, Long.toString(mark.publishedAt.toEpochMilli()));
        compaction.set(SCHEMA, Integer.toString(mark.schemaId));
    }
}
