package dev.assay.lakehouse.silver;

import dev.assay.contracts.model.Dataset;
import dev.assay.contracts.model.Version;
import dev.assay.core.Layer;
import dev.assay.core.Sha256;
import dev.assay.core.TableName;
import java.util.List;

/**
 * A dataset under the current version of one major of its contract.
 *
 * @param revision rises with every change to the registry, so a run can tell that it is behind the table
 */
public record LiveMajor(Dataset dataset, Version version, long revision) {
    public TableName silver() {
        return TableName.versioned(Layer.SILVER, dataset.name(), version.major());
    }

    public TableName quarantine() {
        return TableName.versioned(Layer.QUARANTINE, dataset.name(), version.major());
    }

    /** Two versions with the same fingerprint make the same silver of the same batches. */
    String fingerprint() {
        List<String> columns = dataset.columns().stream()
                .map(column -> List.of(
                                column.name(), column.type(), column.required(), column.constraints(), column.input())
                        .toString())
                .toList();
        return Sha256.of(List.of(
                        columns,
                        dataset.key(),
                        dataset.load().mode(),
                        String.valueOf(dataset.load().sequenceBy()),
                        dataset.read().nullValues())
                .toString());
    }
}
