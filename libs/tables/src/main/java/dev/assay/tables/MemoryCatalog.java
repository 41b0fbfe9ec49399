package dev.assay.tables;

import dev.assay.core.Layer;
import dev.assay.core.TableName;
import java.util.List;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import org.apache.iceberg.BaseMetastoreTableOperations;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.io.FileIO;
import org.jspecify.annotations.Nullable;

/** Real files under pointers that live in memory. Iceberg's own InMemoryCatalog keeps the files there too. */
public final class MemoryCatalog implements Lake.Catalog {
    private final ConcurrentMap<TableName, String> metadataFiles = new ConcurrentHashMap<>();
    private final FileIO io;

    public MemoryCatalog(FileIO io) {
        this.io = io;
    }

    @Override
    public TableOperations operations(TableName table) {
        return new BaseMetastoreTableOperations() {
            @Override
            protected void doRefresh() {
                String file = metadataFiles.get(table);
                if (file == null && currentMetadataLocation() != null) {
                    throw new NoSuchTableException("%s was dropped", table);
                }
                refreshFromMetadataLocation(file);
            }

            @Override
            protected void doCommit(@Nullable TableMetadata base, TableMetadata metadata) {
                String file = writeNewMetadataIfRequired(base == null, metadata);
                boolean swapped = base == null
                        ? metadataFiles.putIfAbsent(table, file) == null
                        : metadataFiles.replace(table, base.metadataFileLocation(), file);
                if (!swapped) {
                    throw new CommitFailedException("%s has changed", table);
                }
            }

            @Override
            protected String tableName() {
                return table.toString();
            }

            @Override
            public FileIO io() {
                return io;
            }
        };
    }

    @Override
    public void drop(TableName table) {
        metadataFiles.remove(table);
    }

    @Override
    public List<TableName> tables(Layer layer) {
        return metadataFiles.keySet().stream()
                .filter(table -> table.layer() == layer)
                .toList();
    }
}
