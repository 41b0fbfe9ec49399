package dev.assay.lakehouse.tables;

import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.core.Folders;
import dev.assay.core.TableName;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.jdbc.JdbcCatalog;

/** The Iceberg tables: a catalog, and one folder for each layer. */
public final class Lake {
    private final Catalog catalog;
    private final Path root;

    /** Knows each table's current metadata file, and swaps it atomically. */
    public interface Catalog {
        TableOperations operations(TableName table);

        void drop(TableName table);
    }

    public Lake(Catalog catalog, Path root) {
        this.catalog = catalog;
        this.root = root.toAbsolutePath().normalize();
    }

    /** The database's row-level security decides which layers this user can read and write. */
    public static Lake inPostgres(String jdbcUrl, String user, String password, Path root) {
        PostgresCatalog catalog = new PostgresCatalog();
        catalog.initialize(
                "assay",
                Map.of(
                        CatalogProperties.URI,
                        jdbcUrl,
                        CatalogProperties.WAREHOUSE_LOCATION,
                        root.toString(),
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
        return new Lake(catalog, root);
    }

    /** Tables that are forgotten when the process ends: for trying data against a contract with no stack. */
    public static Lake temporary(Path root) {
        return new Lake(new MemoryCatalog(), root);
    }

    public Optional<TableVersion> find(TableName table) {
        TableOperations operations = catalog.operations(table);
        return Optional.ofNullable(operations.current())
                .map(metadata -> new TableVersion(table, metadata, operations.io()));
    }

    public TableVersion get(TableName table) {
        return find(table).orElseThrow(() -> new AssayException(ErrorCode.UNKNOWN_TABLE, table + " does not exist."));
    }

    /** Begins a change to the table as it is now, or its creation. */
    public TableDraft draft(TableName table) {
        return new TableDraft(table, catalog.operations(table), folder(table));
    }

    /** Forgets the table and deletes its files. */
    public void purge(TableName table) {
        catalog.drop(table);
        Folders.deleteTree(folder(table));
    }

    private Path folder(TableName table) {
        return root.resolve(table.layer().label()).resolve(table.name());
    }

    private static final class PostgresCatalog extends JdbcCatalog implements Catalog {
        PostgresCatalog() {
            super(properties -> new LocalFileIO(), null, false);
        }

        @Override
        public TableOperations operations(TableName table) {
            return newTableOps(identifier(table));
        }

        @Override
        public void drop(TableName table) {
            dropTable(identifier(table), false);
        }

        private static TableIdentifier identifier(TableName table) {
            return TableIdentifier.of(table.layer().label(), table.name());
        }
    }
}
