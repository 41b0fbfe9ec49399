package dev.assay.tables;

import org.apache.iceberg.LocationProviders;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.LocationProvider;

/**
 * Collects Iceberg's commits in memory. Iceberg would otherwise retry a lost race on top of the winner, with rows that
 * were computed from the table as it was before.
 */
final class PendingOperations implements TableOperations {
    private final FileIO io;
    private TableMetadata pending;

    PendingOperations(FileIO io, TableMetadata start) {
        this.io = io;
        this.pending = start;
    }

    static String metadataFile(TableMetadata table, String name) {
        return table.location() + "/metadata/" + name;
    }

    @Override
    public TableMetadata current() {
        return pending;
    }

    @Override
    public TableMetadata refresh() {
        return pending;
    }

    @Override
    public void commit(TableMetadata base, TableMetadata metadata) {
        pending = metadata;
    }

    @Override
    public FileIO io() {
        return io;
    }

    @Override
    public String metadataFileLocation(String fileName) {
        return metadataFile(pending, fileName);
    }

    @Override
    public LocationProvider locationProvider() {
        return LocationProviders.locationsFor(pending.location(), pending.properties());
    }
}
