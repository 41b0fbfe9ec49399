package dev.assay.api.query;

import dev.assay.api.registry.TableEntry;
import dev.assay.core.TableName;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A table as it is now. A model that was never built has no columns and no metadata file.
 *
 * @param alias its other name, without the major
 * @param description its contract's; a list of tables gives a view none
 * @param snapshotId as text, since JSON's readers round 64 bits; null if nothing was ever loaded
 * @param held it was rolled back, and is not built until the next apply
 * @param view it stores nothing; a list of tables gives it no columns and no rows
 * @param metadataLocation the current Iceberg metadata file, which is all that another reader needs
 */
public record TableDescription(
        TableName table,
        @Nullable TableName alias,
        @Nullable String contract,
        @Nullable String contractVersion,
        TableEntry.State state,
        @Nullable String description,
        long rows,
        List<TableColumn> columns,
        List<String> partitionBy,
        @Nullable String snapshotId,
        @Nullable Instant publishedAt,
        boolean held,
        boolean view,
        @Nullable String metadataLocation) {}
