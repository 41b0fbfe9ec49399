package dev.assay.tables;

import java.util.List;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.StructLike;

/** The data files that a table has in one partition, at least one, and the position deletes that apply to them. */
public record StoredPartition(PartitionSpec spec, List<DataFile> files, List<DeleteFile> deletes) {
    StructLike values() {
        return files.get(0).partition();
    }

    public List<String> locations() {
        return files.stream().map(DataFile::location).toList();
    }
}
