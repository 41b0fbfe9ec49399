package dev.assay.models;

import dev.assay.api.registry.Model;
import dev.assay.api.registry.ModelOverlay;
import dev.assay.contracts.model.Contract;
import dev.assay.contracts.model.Dataset;
import dev.assay.contracts.model.ForeignKey;
import dev.assay.contracts.model.LoadSettings;
import dev.assay.contracts.model.QualityRule;
import dev.assay.contracts.model.ReadSettings;
import dev.assay.contracts.model.TableSettings;
import dev.assay.contracts.model.Wording;
import dev.assay.contracts.read.ContractReader;
import dev.assay.core.Labelled;
import dev.assay.core.TableName;
import dev.assay.quality.ForeignKeyRule;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads what a model's own contract says of its table, with what its {@link ModelOverlay} adds. */
public final class ModelContract {
    private ModelContract() {}

    public static Optional<Dataset> of(Model model) {
        return overlaid(
                Optional.ofNullable(model.contract())
                        .flatMap(own -> datasetOf(ContractReader.readStored(own.file(), own.source()), model.table())),
                model.table(),
                model.overlay());
    }

    /** Empty for a model that has neither. */
    public static Optional<Dataset> overlaid(Optional<Dataset> contract, TableName model, ModelOverlay overlay) {
        if (overlay.equals(ModelOverlay.NONE)) {
            return contract;
        }
        Dataset own = contract.orElseGet(() -> new Dataset(
                model.stem(),
                List.of(),
                List.of(),
                LoadSettings.defaults(List.of()),
                ReadSettings.DEFAULTS,
                TableSettings.DEFAULTS,
                List.of(),
                List.of(),
                Wording.NONE));
        Stream<QualityRule> foreignKeys = own.foreignKeys().stream()
                .flatMap(key -> parentOf(key, own, overlay).map(parent -> ForeignKeyRule.of(key, parent)).stream());
        return Optional.of(new Dataset(
                own.name(),
                own.columns(),
                own.key(),
                own.load(),
                own.read(),
                overlaid(own.table(), overlay),
                own.foreignKeys(),
                Stream.concat(own.rules().stream(), foreignKeys).toList(),
                own.wording()));
    }

    /** Empty for a key that is not enforced. */
    public static Optional<TableName> parentOf(ForeignKey key, Dataset contract, ModelOverlay overlay) {
        return key.parentOfModel(contract.columns())
                .flatMap(written -> overlay.parents().stream()
                        .filter(parent -> parent.written().equals(written))
                        .map(ModelOverlay.Parent::table)
                        .findFirst());
    }

    private static TableSettings overlaid(TableSettings own, ModelOverlay overlay) {
        ModelOverlay.Settings inherited = overlay.inherited();
        TableSettings.Materialized materialized = overlay.stored()
                ? TableSettings.Materialized.TABLE
                : Optional.ofNullable(inherited.materialized())
                        .flatMap(label -> Labelled.find(TableSettings.Materialized.class, label))
                        .orElse(own.materialized());
        // A view is never published, so the group of its folder is for the tables beside it.
        boolean inheritsGroup = inherited.publishGroup() != null && materialized != TableSettings.Materialized.VIEW;
        return new TableSettings(
                own.history(),
                own.partitionBy(),
                own.onErase(),
                materialized,
                Objects.requireNonNullElse(inherited.serve(), own.serve()),
                own.allowPii(),
                inheritsGroup ? inherited.publishGroup() : own.publishGroup(),
                inherited.schedule() == null ? own.schedule() : inherited.schedule(),
                Optional.ofNullable(inherited.engine())
                        .flatMap(label -> Labelled.find(TableSettings.EngineName.class, label))
                        .orElse(own.engine()),
                own.renamedFrom());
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
