package dev.assay.registry.state;

import dev.assay.core.TableName;
import dev.assay.models.ModelHistory;
import java.util.Optional;

/** Finds the tables that hold models' histories. */
public record ModelHistories(Registry registry) {
    /** The history that is being kept up. */
    public Optional<StoredModel> of(TableName model) {
        return ModelHistory.tableOf(model)
                .flatMap(registry::model)
                .filter(history -> history.overlay().historyOf() != null);
    }

    /** That, or one that was switched off and still has its rows. */
    public Optional<TableName> storedFor(TableName model, String contractId) {
        return of(model)
                .map(StoredModel::table)
                .or(() -> ModelHistory.tableOf(model)
                        .filter(registry.renames().kept()::contains)
                        // Else it is what is left of a model that only had such a name.
                        .filter(any -> registry.versionsOf(contractId).stream()
                                .flatMap(version -> version.contract().datasets().stream())
                                .anyMatch(dataset -> dataset.table().history())));
    }

    public Optional<TableName> storedFor(StoredModel model) {
        return Optional.ofNullable(model.contract()).flatMap(own -> storedFor(model.table(), own.id()));
    }
}
