package dev.assay.tables;

import dev.assay.core.TableName;
import java.lang.ref.SoftReference;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentMap;
import java.util.function.Function;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.LocationProvider;
import org.jspecify.annotations.Nullable;

/**
 * Spares the parsing of a metadata file that this process has read before. The catalog is still asked each time:
 * Iceberg's operations parse only when it names another file, so one is kept for each table, and lent to one thread at a
 * time.
 */
final class ParsedMetadata {
    private final Function<TableName, TableOperations> catalog;
    private final ConcurrentMap<TableName, SoftReference<TableOperations>> idle = new ConcurrentHashMap<>();

    ParsedMetadata(Function<TableName, TableOperations> catalog) {
        this.catalog = catalog;
    }

    /** For one thread. It sees the table as it is now. */
    TableOperations operations(TableName table) {
        return new Lending(table);
    }

    private TableOperations borrowRefreshed(TableName table) {
        SoftReference<TableOperations> kept = idle.remove(table);
        TableOperations known = kept == null ? null : kept.get();
        if (known != null) {
            try {
                known.refresh();
                return known;
            } catch (NoSuchTableException | IllegalStateException droppedOrMadeAnew) {
                return catalog.apply(table);
            }
        }
        return catalog.apply(table);
    }

    private final class Lending implements TableOperations {
        private final TableName table;
        private final TableOperations plain;
        private @Nullable TableMetadata current;

        Lending(TableName table) {
            this.table = table;
            this.plain = catalog.apply(table);
            refresh();
        }

        @Override
        public @Nullable TableMetadata current() {
            return current;
        }

        @Override
        public @Nullable TableMetadata refresh() {
            TableOperations lent = borrowRefreshed(table);
            current = lent.current();
            if (current != null) {
                idle.put(table, new SoftReference<>(lent));
            }
            return current;
        }

        @Override
        public void commit(@Nullable TableMetadata base, TableMetadata next) {
            if (next.metadataFileLocation() != null && Objects.equals(fileOf(base), fileOf(next))) {
                return;
            }
            TableOperations lent = borrowRefreshed(table);
            if (!Objects.equals(fileOf(base), fileOf(lent.current()))) {
                throw new CommitFailedException("%s has changed", table);
            }
            lent.commit(lent.current(), next);
        }

        @Override
        public FileIO io() {
            return plain.io();
        }

        @Override
        public TableOperations temp(TableMetadata uncommitted) {
            return plain.temp(uncommitted);
        }

        @Override
        public String metadataFileLocation(String fileName) {
            return plain.metadataFileLocation(fileName);
        }

        @Override
        public LocationProvider locationProvider() {
            return plain.locationProvider();
        }
    }

    private static @Nullable String fileOf(@Nullable TableMetadata metadata) {
        return metadata == null ? null : metadata.metadataFileLocation();
    }
}
