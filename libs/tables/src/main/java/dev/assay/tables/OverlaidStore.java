package dev.assay.tables;

import dev.assay.core.Layer;
import dev.assay.core.TableName;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/** Shows another store's tables in place of its own. What is committed goes to its own. */
record OverlaidStore(MetadataStore own, MetadataStore above, Predicate<TableName> shown) implements MetadataStore {
    @Override
    public Map<TableName, TableMetadata> current(Collection<TableName> tables) {
        Map<TableName, TableMetadata> found = new HashMap<>(own.current(tables));
        found.putAll(above.current(tables.stream().filter(shown).toList()));
        return found;
    }

    @Override
    public List<TableName> tables(Layer layer) {
        return Stream.concat(
                        own.tables(layer).stream(), above.tables(layer).stream().filter(shown))
                .distinct()
                .toList();
    }

    @Override
    public boolean commit(TableName table, @Nullable TableMetadata base, TableMetadata next, Runnable discard) {
        return own.commit(table, base, next, discard);
    }

    @Override
    public void drop(TableName table) {
        own.drop(table);
    }

    @Override
    public void oncePublished(TableName table, Runnable cleanUp) {
        own.oncePublished(table, cleanUp);
    }

    @Override
    public Optional<String> publishedFile(TableName table, TableMetadata base) {
        return own.publishedFile(table, base);
    }
}
