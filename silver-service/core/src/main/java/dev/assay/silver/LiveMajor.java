package dev.assay.silver;

import dev.assay.api.registry.DatasetMajor;
import dev.assay.contracts.canonical.CanonicalForm;
import dev.assay.contracts.model.Contract;
import dev.assay.contracts.model.Dataset;
import dev.assay.contracts.model.TableSettings;
import dev.assay.contracts.model.Version;
import dev.assay.core.Layer;
import dev.assay.core.TableName;
import java.util.List;
import java.util.Optional;

/**
 * A dataset under the current version of one major of its contract.
 *
 * @param revision rises with every change to the registry, so a run can tell that it is behind the table
 */
public record LiveMajor(Dataset dataset, Version version, long revision) {
    public static List<LiveMajor> allOf(Contract contract, long revision) {
        return contract.datasets().stream()
                .map(dataset -> new LiveMajor(dataset, contract.version(), revision))
                .toList();
    }

    public TableName silver() {
        return TableName.versioned(Layer.SILVER, dataset.name(), version.major());
    }

    public TableName quarantine() {
        return TableName.versioned(Layer.QUARANTINE, dataset.name(), version.major());
    }

    Optional<TableName> history() {
        return dataset.table().history()
                ? Optional.of(TableName.history(dataset.name(), version.major()))
                : Optional.empty();
    }

    /**
     * Only a sequence can put a later batch's row before a delete.
     *
     * @param sealed whether bronze has personal data, so that an erased row may delete its key
     */
    Optional<TableName> deletes(boolean sealed) {
        boolean erasureDeletes = (sealed || dataset.isPersonal())
                && dataset.table().onErase() == TableSettings.OnErase.DELETE
                && dataset.columns().stream()
                        .noneMatch(
                                column -> column.isPersonal() && dataset.key().contains(column.name()));
        return (dataset.load().deleteWhen() != null || erasureDeletes)
                        && dataset.load().orderedBy() != null
                ? Optional.of(deletesOf(dataset.name(), version.major()))
                : Optional.empty();
    }

    /** Those that it may have. */
    public List<TableName> tables() {
        return new DatasetMajor(dataset.name(), version.major()).tables();
    }

    /** The tables that a major may have beside silver and quarantine. */
    public static List<TableName> companionsOf(String dataset, int major) {
        return List.of(TableName.history(dataset, major), deletesOf(dataset, major));
    }

    /** It ends otherwise than any dataset's table, and the registry does not list it. */
    private static TableName deletesOf(String dataset, int major) {
        return new TableName(Layer.SILVER, dataset + "_v" + major + "_deletes");
    }

    String fingerprint() {
        return CanonicalForm.CURRENT.fingerprint(dataset);
    }

    String privacy() {
        return CanonicalForm.privacyFingerprint(dataset);
    }

    /** Whether a table that stores this fingerprint has the rows that this version would give it. */
    boolean hasRules(String stored, Relatives relatives) {
        String own = fingerprint();
        if (stored.equals(own) || stored.equals(CanonicalForm.RELEASE_0_1.fingerprint(dataset))) {
            return true;
        }
        // A table of release 0.1.0 keeps its fingerprint until the next version, which may reword a nested field.
        return dataset.columns().stream().anyMatch(column -> !column.parts().isEmpty())
                && relatives.versionsOf(this).stream()
                        .anyMatch(other -> other.fingerprint().equals(own)
                                && stored.equals(CanonicalForm.RELEASE_0_1.fingerprint(other.dataset)));
    }
}
