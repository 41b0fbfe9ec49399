package dev.assay.models;

import dev.assay.api.registry.Model;
import dev.assay.contracts.model.Contract;
import dev.assay.contracts.model.Dataset;
import dev.assay.contracts.model.TableSettings;
import dev.assay.contracts.read.ContractReader;
import dev.assay.core.TableName;
import java.util.Optional;

/** Reads what a model's own contract says of its table. */
public final class ModelContract {
    private ModelContract() {}

    public static Optional<Dataset> of(Model model) {
        return Optional.ofNullable(model.contract())
                .flatMap(own -> datasetOf(ContractReader.readStored(own.file(), own.source()), model.table()));
    }

    public static TableSettings settings(Model model) {
        return of(model).map(Dataset::table).orElse(TableSettings.DEFAULTS);
    }

    /** Its only one, else the one that has the model's name. */
    public static Optional<Dataset> datasetOf(Contract contract, TableName model) {
        return contract.datasets().size() == 1
                ? Optional.of(contract.datasets().get(0))
                : contract.dataset(model.stem());
    }

    public static boolean isView(Dataset contract) {
        return contract.table().materialized() == TableSettings.Materialized.VIEW;
    }
}
