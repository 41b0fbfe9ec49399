package dev.assay.api.lineage;

import dev.assay.api.query.PublishedVersion;
import dev.assay.core.TableName;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a published version of a table was made from.
 *
 * @param upstream each version that it was made from, directly or not, once
 */
public record Provenance(Version version, List<Version> upstream) {

    /**
     * @param published null if that snapshot is no longer there, and then nothing else is known of it
     * @param contractVersion the one under which it was published
     * @param batches in bronze and in a dataset's silver tables, all that it is made of
     */
    public record Version(
            TableName table,
            String snapshotId,
            @Nullable PublishedVersion published,
            @Nullable String contractVersion,
            @Nullable String sqlSha256,
            @Nullable BatchSet batches,
            List<Input> inputs) {}

    public record Input(TableName table, String snapshotId) {}
}
