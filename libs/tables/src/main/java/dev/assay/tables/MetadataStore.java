package dev.assay.tables;

import dev.assay.core.Layer;
import dev.assay.core.TableName;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/** Where a lake's transactions begin and commit: the catalog, or a release that has yet to be published. */
interface MetadataStore {
    /** Of those that exist, as they were at one moment. */
    Map<TableName, TableMetadata> current(Collection<TableName> tables);

    default Optional<TableMetadata> current(TableName table) {
        return Optional.ofNullable(current(List.of(table)).get(table));
    }

    List<TableName> tables(Layer layer);

    /**
     * False if the table is no longer at {@code base}.
     *
     * @param discard deletes the change's files, should it never reach a reader after all
     */
    boolean commit(TableName table, @Nullable TableMetadata base, TableMetadata next, Runnable discard);

    void drop(TableName table);

    /** Runs it as soon as readers see what has been committed to the table. Until then they need the old files. */
    void oncePublished(TableName table, Runnable cleanUp);

    /** The metadata file that readers have, under a transaction that began at {@code base}. */
    Optional<String> publishedFile(TableName table, TableMetadata base);
}
