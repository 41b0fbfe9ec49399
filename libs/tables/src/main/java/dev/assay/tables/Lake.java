package dev.assay.tables;

import dev.assay.api.query.Release;
import dev.assay.core.AssayException;
import dev.assay.core.Cancellation;
import dev.assay.core.ErrorCode;
import dev.assay.core.Layer;
import dev.assay.core.LockManager;
import dev.assay.core.TableName;
import dev.assay.core.Zone;
import dev.assay.storage.FolderStorage;
import dev.assay.storage.LocalFileIO;
import dev.assay.storage.Storage;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/** The Iceberg tables: a catalog, and a folder or a bucket for each layer. */
public final class Lake {
    /** No table's name begins so. */
    static final String ENVIRONMENTS = "/_environments/";

    private final CatalogStore published;
    private final MetadataStore store;
    private final Storage storage;
    private final LockManager locks;

    /** What lies between a layer's root and its tables' folders. */
    private final String subfolder;

    public Lake(Catalog catalog, Storage storage) {
        this(new CatalogStore(catalog, storage.io()), storage, LockManager.ALONE, "");
    }

    private Lake(CatalogStore published, Storage storage, LockManager locks, String subfolder) {
        this(published, published, storage, locks, subfolder);
    }

    private Lake(CatalogStore published, MetadataStore store, Storage storage, LockManager locks, String subfolder) {
        this.published = published;
        this.store = store;
        this.storage = storage;
        this.locks = locks;
        this.subfolder = subfolder;
    }

    /** The database's row-level security decides which layers this user can read and write. */
    public static Lake inPostgres(String jdbcUrl, String user, String password, Storage storage) {
        return new Lake(PostgresCatalog.production(jdbcUrl, user, password), storage);
    }

    /** Tables that are forgotten when the process ends: for trying data against a contract with no stack. */
    public static Lake temporary(Path root) {
        return new Lake(new MemoryCatalog(), new FolderStorage(root));
    }

    /** The same tables, whose writers share locks with those of other processes. */
    public Lake sharedBy(LockManager replicas) {
        return new Lake(published, store, storage, replicas, subfolder);
    }

    /**
     * The same tables. The check is asked before one is created under a name that another has left, and throws unless that is
     * meant: a writer that was under way during the rename would otherwise begin the old table anew.
     */
    public Lake checkingReusedNames(Consumer<TableName> check) {
        return new Lake(new CatalogStore(published.catalog, storage.io(), check), storage, locks, subfolder);
    }

    LockManager locks() {
        return locks;
    }

    public Optional<TableVersion> find(TableName table) {
        return store.current(table).map(metadata -> new TableVersion(table, metadata, storage.io()));
    }

    /** Those that exist, in one read of the catalog, so that it shows all of a release or none. */
    public Map<TableName, TableVersion> findAll(Collection<TableName> tables) {
        Map<TableName, TableVersion> found = new TreeMap<>();
        store.current(tables)
                .forEach((table, metadata) -> found.put(table, new TableVersion(table, metadata, storage.io())));
        return found;
    }

    public TableVersion get(TableName table) {
        return find(table).orElseThrow(() -> new AssayException(ErrorCode.UNKNOWN_TABLE, table + " does not exist."));
    }

    /** Also those that the registry no longer has. */
    public List<TableName> tables(Layer layer) {
        return store.tables(layer).stream().sorted().toList();
    }

    public StoredVersions stored(TableVersion table) {
        return new StoredVersions(this, table, () -> storage.list(folder(table.name(), table.metadata())));
    }

    /** Begins a change to the table as it is now, or its creation. */
    public TableTransaction begin(TableName table) {
        return new TableTransaction(table, store, storage, base -> folder(table, base));
    }

    /** @param pinned the tables that it is to see as they are at this one moment */
    public PendingRelease beginRelease(Collection<TableName> pinned) {
        PendingRelease release = new PendingRelease(
                published, overlay -> new Lake(published, overlay, storage, LockManager.ALONE, subfolder));
        release.lake().findAll(pinned);
        return release;
    }

    /** Newest first. */
    public List<Release> releases(long below, int limit) {
        return published.catalog.releases(below, limit);
    }

    /** The tables of all the releases after this time that have changed one of these. */
    public Set<TableName> releasedWith(Collection<TableName> tables, Instant after) {
        return published.catalog.releasedWith(tables, after);
    }

    /** The environment's own tables alone. They share no file with production, whose upkeep never meets them. */
    public Lake environment(String name) {
        if (!name.matches("[a-z0-9-]+")) {
            throw new AssayException(ErrorCode.BAD_REQUEST, "That cannot name an environment's folder.");
        }
        return new Lake(
                new CatalogStore(published.catalog.environment(name), storage.io()),
                storage,
                LockManager.ALONE,
                ENVIRONMENTS + name);
    }

    /** The same tables, but those that the environment has are read from there. None of those can be changed through it. */
    public Lake beneath(Lake environment, Predicate<TableName> shown) {
        return new Lake(published, new OverlaidStore(store, environment.store, shown), storage, locks, subfolder);
    }

    /** Forgets the table and deletes its files. */
    public void purge(TableName table) {
        String folder = folder(table, null);
        store.drop(table);
        store.oncePublished(table, () -> storage.deleteFolder(folder));
    }

    /** Gives the tables their new names in one step, at once, also from within a release. To repeat it does nothing. */
    public void rename(List<RenameLog.Entry> renames) {
        if (!published.catalog.rename(renames)) {
            throw new AssayException(
                    ErrorCode.IN_USE,
                    "%s cannot be renamed: the catalog already has %s, which the registry did not know of. Take that out of catalog.iceberg_tables, and apply again."
                            .formatted(
                                    renames.get(0).from(),
                                    findAll(renames.stream()
                                                    .map(RenameLog.Entry::to)
                                                    .toList())
                                            .keySet()));
        }
    }

    public RenameLog renames() {
        return published.catalog.renames();
    }

    /** Purges all that the environment has in the layer, with whatever an attempt has left there. */
    public void purgeEnvironment(String name, Layer layer) {
        Lake own = environment(name);
        writingEnvironment(name, new Cancellation(), () -> {
            own.tables(layer).forEach(own.store::drop);
            storage.deleteFolder(own.root(layer));
            return own;
        });
    }

    /** A purge waits for the work, and so takes its files too. */
    public <T> T writingEnvironment(String name, Cancellation cancellation, Supplier<T> work) {
        return locks.withLock("environment " + name, cancellation, work);
    }

    public StaleCopies staleCopies() {
        return new StaleCopies(this, storage);
    }

    private String root(Layer layer) {
        return storage.root(Zone.of(layer)) + subfolder;
    }

    /** @param known its metadata, which spares a look at the log */
    private String folder(TableName table, @Nullable TableMetadata known) {
        if (known == null) {
            return root(table.layer()) + "/" + renames().folderOf(table);
        }
        String folder = root(table.layer())
                + known.location().substring(known.location().lastIndexOf('/'));
        // A table of 0.1.0 has no scheme until it is relocated, and its locations must all be spelt alike.
        return folder.equals(LocalFileIO.SCHEME + known.location()) ? known.location() : folder;
    }
}
