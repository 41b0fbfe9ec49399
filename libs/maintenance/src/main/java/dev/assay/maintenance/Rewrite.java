package dev.assay.maintenance;

import dev.assay.tables.StoredPartition;
import java.util.List;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;

/**
 * What one compaction does in one partition.
 *
 * @param groups the data files whose rows go into one new file each
 * @param deletes the position-delete files that are merged into one
 */
record Rewrite(StoredPartition partition, List<List<DataFile>> groups, List<DeleteFile> deletes) {
    List<DataFile> data() {
        return groups.stream().flatMap(List::stream).toList();
    }

    boolean isEmpty() {
        return groups.isEmpty() && deletes.isEmpty();
    }

    long bytes() {
        return bytesOf(data()) + bytesOf(deletes);
    }

    static long bytesOf(List<? extends ContentFile<?>> files) {
        return files.stream().mapToLong(ContentFile::fileSizeInBytes).sum();
    }

    static List<String> locations(List<? extends ContentFile<?>> files) {
        return files.stream().map(ContentFile::location).toList();
    }
}
