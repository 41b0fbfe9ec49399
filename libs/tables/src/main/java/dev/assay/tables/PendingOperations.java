package dev.assay.tables;

import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.LocationProvider;

/**
 * Collects Iceberg's commits in memory. Iceberg would otherwise retry a lost race on top of the winner, with rows that
 * were computed from the table as it was before.
 */
final class PendingOperations implements TableOperations {
    private final TableOperations catalog;
    private TableMetadata pending;

    PendingOperations(TableOperations catalog, TableMetadata start) {
        this.catalog = catalog;
        this.pending = start;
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
        return catalog.io();
    }

    @Override
    public String metadataFileLocation(String fileName) {
        return catalog.temp(pending).metadataFileLocation(fileName);
    }

    @Override
    public LocationProvider locationProvider() {
        return catalog.temp(pending).locationProvider();
    }
}
