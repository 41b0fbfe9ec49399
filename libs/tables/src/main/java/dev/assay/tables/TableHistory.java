package dev.assay.tables;

import static dev.assay.stored.Codec.INSTANT;
import static dev.assay.stored.Codec.INT;
import static dev.assay.stored.Codec.LONG;

import dev.assay.api.query.PublishedVersion;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.stored.BuildFormats;
import dev.assay.stored.Codec;
import dev.assay.stored.StoredFormat;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.util.PropertyUtil;
import org.jspecify.annotations.Nullable;

/** The versions that a table has had. Its line of snapshots only grows, since a rollback is a new one too. */
public final class TableHistory {
    private static final StoredFormat<List<Reshape>> FORMAT = new StoredFormat<>(
            "reshapes",
            1,
            Codec.<Reshape>object(in -> new Reshape(
                            in.get("after", Reshape::after, LONG),
                            in.get("at", Reshape::at, INSTANT),
                            in.get("schema_id", Reshape::schemaId, INT)))
                    .list());

    /** Iceberg does not keep the time of a schema that was committed without a snapshot. */
    private static final String RESHAPES = "assay.reshapes";

    private final TableVersion table;
    private final TableMetadata metadata;
    private final SnapshotLine line;

    /** @param after the sequence number of the snapshot that was the newest then */
    record Reshape(long after, Instant at, int schemaId) {}

    public TableHistory(TableVersion table) {
        this.table = table;
        this.metadata = table.metadata();
        this.line = table.line();
    }

    /** Newest first. */
    public List<PublishedVersion> versions() {
        return newestFirst().toList();
    }

    /** It reads no more of the history than is taken from it. */
    public Stream<PublishedVersion> newestFirst() {
        return line.newestFirst().map(entry -> describe(entry.snapshot())).distinct();
    }

    public Optional<PublishedVersion> newest() {
        return Optional.ofNullable(metadata.currentSnapshot()).map(TableHistory::describe);
    }

    /** The rows and columns that a reader got at that time. */
    public TableVersion asOf(Instant time) {
        return line.newestFirst()
                .filter(entry -> entry.snapshot().timestampMillis() <= time.toEpochMilli())
                .findFirst()
                .map(entry -> at(entry, schemaAt(entry.snapshot(), time)))
                .orElseGet(() -> oldestAsOf(time));
    }

    /** The same, and empty where that would throw. */
    public Optional<TableVersion> findAsOf(Instant time) {
        try {
            return Optional.of(asOf(time));
        } catch (AssayException e) {
            if (e.code() != ErrorCode.UNKNOWN_VERSION) {
                throw e;
            }
            return Optional.empty();
        }
    }

    /** By its number, or by its snapshot's id. */
    public Optional<TableVersion> find(long wanted) {
        return line.newestFirst()
                .filter(entry -> {
                    VersionMark mark = VersionMark.of(entry.snapshot());
                    return mark.number() == wanted
                            || mark.snapshotId() == wanted
                            || entry.snapshot().snapshotId() == wanted;
                })
                .findFirst()
                .map(entry -> at(entry, VersionMark.of(entry.snapshot()).schemaId()));
    }

    /** The newest version that has this stamp, with a value that passes the test. */
    public Optional<TableVersion> newestWith(Stamp stamp, Predicate<String> test) {
        return line.newestFirst()
                .filter(entry -> Optional.ofNullable(entry.snapshot().summary().get(stamp.key()))
                        .filter(test)
                        .isPresent())
                .findFirst()
                .map(entry -> at(entry, VersionMark.of(entry.snapshot()).schemaId()));
    }

    /**
     * What has changed since an earlier version with the same columns. The files that a compaction moved rows between are
     * left out.
     */
    public ChangedRows changesSince(TableVersion earlier) {
        List<SnapshotLine.Entry> way = since(earlier).toList();
        List<ChangedRows.Stretch> stretches = new ArrayList<>();
        long added = 0;
        long removed = 0;
        int end = 0;
        for (int i = 0; i < way.size(); i++) {
            Snapshot snapshot = way.get(i).snapshot();
            if (i < way.size() - 1 && !VersionMark.isCompaction(snapshot)) {
                added += count(snapshot, SnapshotSummary.ADDED_RECORDS_PROP);
                removed += count(snapshot, SnapshotSummary.DELETED_RECORDS_PROP)
                        + count(snapshot, SnapshotSummary.ADDED_POS_DELETES_PROP);
                continue;
            }
            if (i > end) {
                int schemaId = table.schema().schemaId();
                stretches.add(new ChangedRows.Stretch(
                        at(way.get(i), schemaId).files(), (end == 0 ? table : at(way.get(end), schemaId)).files()));
            }
            end = i + 1;
        }
        return new ChangedRows(table.schema(), stretches, added, removed);
    }

    private static long count(Snapshot snapshot, String property) {
        return PropertyUtil.propertyAsLong(snapshot.summary(), property, 0);
    }

    /** Whether a version after the earlier one has this stamp with this value. */
    public boolean anySince(TableVersion earlier, Stamp stamp, String value) {
        return since(earlier)
                .map(SnapshotLine.Entry::snapshot)
                .anyMatch(snapshot -> !earlier.number()
                                .equals(Optional.of(VersionMark.of(snapshot).number()))
                        && value.equals(snapshot.summary().get(stamp.key())));
    }

    /** Newest first, down to that version's own. */
    private Stream<SnapshotLine.Entry> since(TableVersion earlier) {
        long start =
                Objects.requireNonNull(earlier.metadata().currentSnapshot()).sequenceNumber();
        return line.newestFirst().takeWhile(entry -> entry.snapshot().sequenceNumber() >= start);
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
                .setProperties(Map.of(RESHAPES, FORMAT.write(reshapes)))
                .build();
    }

    /** The same metadata, in which the reshapes that came after {@code base} have this time. */
    static TableMetadata withReshapesAt(Instant time, @Nullable TableMetadata base, TableMetadata next) {
        List<Reshape> earlier = base == null ? List.of() : reshapes(base);
        List<Reshape> all = reshapes(next).stream()
                .map(each -> earlier.contains(each) ? each : new Reshape(each.after(), time, each.schemaId()))
                .toList();
        return earlier.containsAll(all)
                ? next
                : TableMetadata.buildFrom(next)
                        .setProperties(Map.of(RESHAPES, FORMAT.write(all)))
                        .build();
    }

    private static List<Reshape> reshapes(TableMetadata metadata) {
        return FORMAT.read(metadata.property(RESHAPES, "[]"));
    }

    /** Its own snapshot may have expired, and left it to a later compaction. */
    private TableVersion oldestAsOf(Instant time) {
        Optional<SnapshotLine.Entry> oldest = line.newestFirst().reduce((newer, older) -> older);
        Optional<VersionMark> mark = oldest.map(entry -> VersionMark.of(entry.snapshot()));
        if (mark.isPresent() && !mark.get().publishedAt().isAfter(time)) {
            return at(oldest.orElseThrow(), mark.get().schemaId());
        }
        throw new AssayException(
                ErrorCode.UNKNOWN_VERSION,
                table.name() + " had no version at " + time + ": "
                        + mark.map(first -> "its first is of " + first.publishedAt() + ". `assay describe "
                                        + table.name() + "` lists them.")
                                .orElse("nothing was ever published in it."));
    }

    private int schemaAt(Snapshot snapshot, Instant time) {
        return reshapes(metadata).stream()
                .filter(reshape -> reshape.after() == snapshot.sequenceNumber()
                        && !reshape.at().isAfter(time))
                .reduce((earlier, later) -> later)
                .map(Reshape::schemaId)
                .orElse(snapshot.schemaId());
    }

    private TableVersion at(SnapshotLine.Entry entry, int schemaId) {
        return table.rewound(line.rewoundTo(entry), schemaId);
    }

    private static PublishedVersion describe(Snapshot snapshot) {
        String batchId = snapshot.summary().get(Stamp.BATCH_ID.key());
        String rollback = snapshot.summary().get(Stamp.ROLLBACK.key());
        VersionMark mark = VersionMark.of(snapshot);
        return new PublishedVersion(
                mark.number(),
                Long.toString(mark.snapshotId()),
                mark.publishedAt(),
                TableVersion.rowsOf(snapshot),
                batchId == null ? null : Long.valueOf(batchId),
                rollback == null ? null : BuildFormats.ROLLBACK.read(rollback));
    }
}
