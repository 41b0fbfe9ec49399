package dev.assay.engine;

import dev.assay.contracts.model.PartitionTerm;
import dev.assay.core.TableName;
import dev.assay.sql.guard.ParsedSelect;
import dev.assay.sql.incremental.PartitionTrace;
import dev.assay.tables.ChangedRows;
import dev.assay.tables.Excerpt;
import dev.assay.tables.Partition;
import dev.assay.tables.Partitioning;
import dev.assay.tables.TableTransaction;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.Schema;

/** The steps of building one model a few partitions at a time. */
public interface Increments {
    /** @param result the model's own schema */
    record Traced(PartitionTrace proof, Schema result) {}

    /** @throws ParsedSelect.Refusal if the SQL makes it unsafe */
    Traced trace(List<PartitionTerm> partitionBy);

    /** The partitions on which these rows can bear. An input that is not listed has not changed. */
    Set<Partition> touchedBy(Map<TableName, ChangedRows> changes, PartitionTrace trace, Partitioning partitioning);

    /**
     * Stages the model's rows in these partitions of a transaction that already has its schema.
     *
     * @param needed for some inputs, a part that has all the rows on which those partitions depend
     */
    void stage(Set<Partition> partitions, Map<TableName, Excerpt> needed, TableTransaction target);
}
