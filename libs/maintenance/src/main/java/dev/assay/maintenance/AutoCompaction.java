package dev.assay.maintenance;

import dev.assay.tables.StoredPartition;
import dev.assay.tables.TableVersion;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DataFile;

/**
 * Chooses the small files that a load merges on its way, so that a table's files do not add up between two runs of the
 * upkeep. A file takes part only if the smaller ones together are as large, so a row is written again only a few times.
 */
final class AutoCompaction {
    /** It is due once it would save this many files, and one more for each further partition. */
    static final String SURPLUS = "assay.fold-surplus-files";

    private static final int USUAL_SURPLUS = 12;
    /** Below this size, a file costs more to open than to write again. */
    private static final long TINY_BYTES = 256L << 10;

    private static final long MOST_BYTES = 16L << 20;
    private static final int MOST_PARTITIONS = 32;

    private AutoCompaction() {}

    /** Empty unless it is due. */
    static List<Rewrite> of(TableVersion table) {
        int due = table.property(SURPLUS).map(Integer::parseInt).orElse(USUAL_SURPLUS);
        if (table.fileCount() <= due) {
            return List.of();
        }
        List<StoredPartition> partitions = table.partitions();
        List<Rewrite> worstFirst = partitions.stream()
                .map(AutoCompaction::of)
                .filter(rewrite -> !rewrite.isEmpty())
                .sorted(Comparator.comparing(AutoCompaction::surplus).reversed())
                .toList();
        if (worstFirst.stream().mapToInt(AutoCompaction::surplus).sum() < due + partitions.size() - 1) {
            return List.of();
        }
        List<Rewrite> chosen = new ArrayList<>();
        long bytes = 0;
        for (Rewrite rewrite : worstFirst) {
            if (bytes < MOST_BYTES && chosen.size() < MOST_PARTITIONS) {
                chosen.add(rewrite);
                bytes += rewrite.bytes();
            }
        }
        return chosen;
    }

    private static Rewrite of(StoredPartition partition) {
        List<DataFile> data = smallest(partition.files());
        return new Rewrite(partition, data.isEmpty() ? List.of() : List.of(data), smallest(partition.deletes()));
    }

    private static int surplus(Rewrite rewrite) {
        return Math.max(rewrite.data().size(), rewrite.deletes().size()) - 1;
    }

    /** Two or more, or none. */
    private static <F extends ContentFile<F>> List<F> smallest(List<F> files) {
        List<F> bySize = files.stream()
                .sorted(Comparator.comparingLong(ContentFile::fileSizeInBytes))
                .toList();
        int taken = 0;
        long smaller = 0;
        for (int i = 0; i < bySize.size() && smaller + bySize.get(i).fileSizeInBytes() <= MOST_BYTES; i++) {
            long size = bySize.get(i).fileSizeInBytes();
            if (size <= Math.max(TINY_BYTES, smaller)) {
                taken = i + 1;
            }
            smaller += size;
        }
        return taken < 2 ? List.of() : bySize.subList(0, taken);
    }
}
