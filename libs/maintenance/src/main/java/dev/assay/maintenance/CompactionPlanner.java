package dev.assay.maintenance;

import dev.assay.tables.StoredPartition;
import dev.assay.tables.TableVersion;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.util.BinPacking;

/** Chooses what the upkeep writes again: small files, those that have lost many rows, and all position deletes. */
final class CompactionPlanner {
    /** The size that small files are packed to. A file is small below a quarter of it. */
    static final String TARGET_BYTES = "assay.compaction-target-bytes";

    private static final long USUAL_TARGET_BYTES = 128L << 20;
    private static final double WORN = 0.05;
    private static final int TARGETS_PER_STEP = 4;
    private static final int PARTITIONS_PER_STEP = 1000;

    private final TableVersion table;
    private final Deletions deletions;
    private final long target;

    CompactionPlanner(TableVersion table, Deletions deletions) {
        this.table = table;
        this.deletions = deletions;
        this.target = table.property(TARGET_BYTES).map(Long::parseLong).orElse(USUAL_TARGET_BYTES);
    }

    /** As much as this many steps would take on. */
    List<Rewrite> take(int steps) {
        List<Rewrite> chosen = new ArrayList<>();
        long room = steps * target * TARGETS_PER_STEP;
        for (StoredPartition partition : table.partitions()) {
            if (room <= 0 || chosen.size() == steps * PARTITIONS_PER_STEP) {
                break;
            }
            List<List<DataFile>> groups = new ArrayList<>();
            for (List<DataFile> group : groups(partition)) {
                if (room > 0) {
                    groups.add(group);
                    room -= Rewrite.bytesOf(group);
                }
            }
            List<DeleteFile> deletes = partition.deletes();
            Rewrite rewrite = new Rewrite(partition, groups, deletes.size() > 1 ? deletes : List.of());
            if (!rewrite.isEmpty()) {
                chosen.add(rewrite);
            }
        }
        return chosen;
    }

    /** Neighbours in time stay together, so that a file's bounds on {@code _batch_id} stay narrow. */
    private List<List<DataFile>> groups(StoredPartition partition) {
        List<DataFile> oldestFirst = partition.files().stream()
                .filter(file ->
                        file.fileSizeInBytes() < target / 4 || deletions.deletedRows(file) >= WORN * file.recordCount())
                .sorted(Comparator.comparing(DataFile::dataSequenceNumber))
                .toList();
        return new BinPacking.ListPacker<DataFile>(target, 1, false)
                .pack(oldestFirst, DataFile::fileSizeInBytes).stream()
                        .filter(group -> group.size() > 1 || deletions.deletedRows(group.get(0)) > 0)
                        .toList();
    }
}
