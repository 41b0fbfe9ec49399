package dev.assay.silver;

import dev.assay.contracts.model.Column;
import dev.assay.contracts.model.ColumnInput;
import dev.assay.contracts.model.ColumnType;
import dev.assay.contracts.model.Constraints;
import dev.assay.contracts.model.Contract;
import dev.assay.contracts.model.Dataset;
import dev.assay.contracts.model.LoadSettings;
import dev.assay.contracts.model.TableSettings;
import dev.assay.contracts.model.Version;
import dev.assay.core.Json;
import dev.assay.core.Layer;
import dev.assay.core.Sha256;
import dev.assay.core.TableName;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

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
        return Stream.of(List.of(silver()), companionsOf(dataset.name(), version.major()), List.of(quarantine()))
                .flatMap(List::stream)
                .toList();
    }

    /** The tables that a major may have beside silver and quarantine. */
    public static List<TableName> companionsOf(String dataset, int major) {
        return List.of(TableName.history(dataset, major), deletesOf(dataset, major));
    }

    /** It ends otherwise than any dataset's table, and the registry does not list it. */
    private static TableName deletesOf(String dataset, int major) {
        return new TableName(Layer.SILVER, dataset + "_v" + major + "_deletes");
    }

    /** Two versions with the same fingerprint make the same silver of the same batches. */
    String fingerprint() {
        List<Rules> columns = dataset.columns().stream()
                .map(column -> new Rules(
                        column.name(), column.type(), column.required(), column.constraints(), column.input()))
                .toList();
        LoadSettings load = dataset.load();
        return Sha256.of(Json.write(Arrays.asList(
                columns,
                dataset.key(),
                load.mode(),
                load.sequenceBy(),
                load.deleteWhen(),
                dataset.table().history(),
                dataset.table().partitionBy(),
                dataset.enforcedKeys(),
                dataset.read().nullValues(),
                dataset.read().decimalSeparator(),
                dataset.table().onErase(),
                privacy())));
    }

    /** Changes with what is personal, and how it is masked. */
    String privacy() {
        return Sha256.of(Json.write(dataset.columns().stream()
                .filter(Column::isPersonal)
                .map(column -> List.of(
                        column.name(), column.withParts().map(Column::privacy).toList()))
                .toList()));
    }

    private record Rules(String name, ColumnType type, boolean required, Constraints constraints, ColumnInput input) {}
}
