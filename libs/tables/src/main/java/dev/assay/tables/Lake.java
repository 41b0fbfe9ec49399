package dev.assay.tables;

import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.core.Layer;
import dev.assay.core.LockManager;
import dev.assay.core.TableName;
import dev.assay.core.Zone;
import dev.assay.storage.FolderStorage;
import dev.assay.storage.Storage;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.jdbc.JdbcCatalog;

/** The Iceberg tables: a catalog, and a folder or a bucket for each layer. */
public final class Lake {
    private final Catalog catalog;
    private final ParsedMetadata parsed;
    private final Storage storage;
    private final LockManager locks;

    /** Knows each table's current metadata file, and swaps it atomically. */
    public interface Catalog {
        TableOperations operations(TableName table);

        void drop(TableName table);

        List<TableName> tables(Layer layer);
    }

    public Lake(Catalog catalog, Storage storage) {
        this(catalog, storage, LockManager.ALONE);
    }

    private Lake(Catalog catalog, Storage storage, LockManager locks) {
        this.locks = locks;
        this.catalog = catalog;
        this.parsed = new ParsedMetadata(catalog::operations);
        this.storage = storage;
    }

    /** The database's row-level security decides which layers this user can read and write. */
    public static Lake inPostgres(String jdbcUrl, String user, String password, Storage storage) {
        PostgresCatalog catalog = new PostgresCatalog(storage);
        catalog.initialize(
                "assay",
                Map.of(
                        CatalogProperties.URI,
                        jdbcUrl,
                        // Required, and never used: every table is given its location.
                        CatalogProperties.WAREHOUSE_LOCATION,
                        storage.root(Zone.BRONZE),
                        CatalogProperties.CLIENT_POOL_SIZE,
                        "4",
                        "jdbc.user",
                        user,
                        "jdbc.password",
                        password,
                        "jdbc.currentSchema",
                        "catalog",
                        "jdbc.schema-version",
                        "V1",
                        // What PostgreSQL tells a pooled connection that has outlived a restart.
                        "retryable_status_codes",
                        "57P01,57P02,57P03"));
        return new Lake(catalog, storage);
    }

    /** Tables that are forgotten when the process ends: for trying data against a contract with no stack. */
    public static Lake temporary(Path root) {
        Storage folder = new FolderStorage(root);
        return new Lake(new MemoryCatalog(folder.io()), folder);
    }

    /** The same tables, whose writers share locks with those of other processes. */
    public Lake sharedBy(LockManager replicas) {
        return new Lake(catalog, storage, replicas);
    }

    LockManager locks() {
        return locks;
    }

    public Optional<TableVersion> find(TableName table) {
        TableOperations operations = parsed.operations(table);
        return Optional.ofNullable(operations.current())
                .map(metadata -> new TableVersion(table, metadata, operations.io()));
    }

    public TableVersion get(TableName table) {
        return find(table).orElseThrow(() -> new AssayException(ErrorCode.UNKNOWN_TABLE, table + " does not exist."));
    }

    /** Also those that the registry no longer has. */
    public List<TableName> tables(Layer layer) {
        return catalog.tables(layer).stream().sorted().toList();
    }

    public StoredVersions stored(TableVersion table) {
        return new StoredVersions(this, table, () -> storage.list(folder(table.name())));
    }

    /** Begins a change to the table as it is now, or its creation. */
    public TableTransaction begin(TableName table) {
        return new TableTransaction(table, parsed.operations(table), storage, folder(table));
    }

    /** Forgets the table and deletes its files. */
    public void purge(TableName table) {
        catalog.drop(table);
        storage.deleteFolder(folder(table));
    }

    public StaleCopies staleCopies() {
        return new StaleCopies(catalog, storage);
    }

    private String folder(TableName table) {
        return storage.root(Zone.of(table.layer())) + "/" + table.name();
    }

    private static final class PostgresCatalog extends JdbcCatalog implements Catalog {
        PostgresCatalog(Storage storage) {
            super(properties -> storage.io(), null, false);
        }

        @Override
        public TableOperations operations(TableName table) {
            return newTableOps(identifier(table));
        }

        @Override
        public void drop(TableName table) {
            dropTable(identifier(table), false);
        }

        @Override
        public List<TableName> tables(Layer layer) {
            Namespace namespace = Namespace.of(layer.label());
            return namespaceExists(namespace)
                    ? listTables(namespace).stream()
                            .map(table -> new TableName(layer, table.name()))
                            .toList()
                    : List.of();
        }

        private static TableIdentifier identifier(TableName table) {
            return TableIdentifier.of(table.layer().label(), table.name());
        }
    }
}
