package dev.assay.engine;

import dev.assay.core.TableName;
import dev.assay.sql.incremental.Derivation;
import dev.assay.tables.ChangedRows;
import dev.assay.tables.Partition;
import dev.assay.tables.PlannedFiles;
import dev.assay.tables.TableTransaction;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.Schema;

/** The steps of bringing one model up to date from what has changed in its inputs. */
public interface Increments {
    /** @param result the model's own schema */
    record Traced(Derivation derivation, Schema result) {}

    /** @param before the table as the model was last built from it */
    record Change(PlannedFiles before, ChangedRows rows) {}

    /** @param partitions those in which rows came or went, if the table has any */
    record Staged(long added, long removed, Set<Partition> partitions) {}

    Traced trace();

    /**
     * Runs the model for the keys that these changes touch, and stages the difference from the stored rows.
     *
     * @param changes of followed inputs; one that is not listed has not changed
     * @param target has the model's schema already
     * @param mostRows of keys, and of stored rows that have them; past that it stages nothing, and gives nothing
     */
    Optional<Staged> stage(
            Derivation derivation, Map<TableName, Change> changes, TableTransaction target, long mostRows);
}
