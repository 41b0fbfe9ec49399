package dev.assay.query;

import dev.assay.api.query.TableColumn;
import dev.assay.api.query.TableDescription;
import dev.assay.api.registry.TableEntry;
import dev.assay.engine.duckdb.DuckTypes;
import dev.assay.kit.registry.RegistryClient;
import dev.assay.models.ModelContract;
import dev.assay.models.Rollbacks;
import dev.assay.tables.Descriptions;
import dev.assay.tables.Lake;
import dev.assay.tables.TableVersion;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.Optional;

/** Describes tables from their metadata, without reading a row. */
@Singleton
public class TableDescriptions {
    private final Lake lake;
    private final RegistryClient registry;

    TableDescriptions(Lake lake, RegistryClient registry) {
        this.lake = lake;
        this.registry = registry;
    }

    /** A view gets no columns and no rows. */
    public TableDescription of(TableEntry entry) {
        return of(entry, Optional.empty());
    }

    TableDescription of(TableEntry entry, Optional<Queries.ViewSize> view) {
        Optional<TableVersion> table = lake.find(entry.table());
        Descriptions words = (view.isPresent()
                        ? ModelContract.of(registry.model(entry.table())).map(Descriptions::of)
                        : table.map(Descriptions::of))
                .orElse(Descriptions.NONE);
        List<TableColumn> columns = view.map(Queries.ViewSize::columns)
                .or(() -> table.map(TableVersion::schema).map(DuckTypes::columns))
                .orElse(List.of());
        return new TableDescription(
                entry.table(),
                entry.alias(),
                entry.contract(),
                entry.contractVersion(),
                entry.state(),
                words.table(),
                view.map(Queries.ViewSize::rows)
                        .or(() -> table.map(TableVersion::rows))
                        .orElse(0L),
                columns.stream()
                        .map(column -> new TableColumn(
                                column.name(),
                                column.type(),
                                words.ofColumn(column.name()).orElse(null)))
                        .toList(),
                table.stream()
                        .flatMap(found -> found.partitioning().terms().stream())
                        .map(String::valueOf)
                        .toList(),
                table.flatMap(TableVersion::snapshotId).map(String::valueOf).orElse(null),
                table.flatMap(TableVersion::publishedAt).orElse(null),
                table.flatMap(Rollbacks::holding).isPresent(),
                entry.view(),
                table.map(TableVersion::metadataLocation).orElse(null));
    }
}
