package dev.assay.registry.planning;

import dev.assay.contracts.model.Dataset;
import dev.assay.contracts.model.Setting;
import dev.assay.contracts.model.TableSettings;
import dev.assay.contracts.read.ContractLines;
import dev.assay.core.AssayException;
import dev.assay.core.Finding;
import dev.assay.registry.state.StoredContract;
import dev.assay.tables.Partitioning;
import java.util.Optional;
import org.apache.iceberg.Schema;

/** Checks that a model's result can be partitioned as its contract asks. */
record PartitionSettings(StoredContract own, Dataset dataset) {
    Optional<Finding> check(Schema table) {
        TableSettings settings = dataset.table();
        if (settings.materialized() == TableSettings.Materialized.VIEW
                && !settings.partitionBy().isEmpty()) {
            return Optional.of(inContract("A view stores nothing, so it cannot have partitionBy."));
        }
        try {
            settings.partitionBy().forEach(term -> Partitioning.Field.of(term, table));
        } catch (AssayException e) {
            return Optional.of(inContract(e.usersFault()));
        }
        return Optional.empty();
    }

    private Finding inContract(String message) {
        int line = ContractLines.of(own.stored().source(), dataset.name()).ofSetting(Setting.PARTITION_BY);
        return Finding.error(own.stored().file(), line, message);
    }
}
