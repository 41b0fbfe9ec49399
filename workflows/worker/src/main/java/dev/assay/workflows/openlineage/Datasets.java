package dev.assay.workflows.openlineage;

import dev.assay.api.lineage.DatasetFeed;
import dev.assay.api.lineage.Role;
import dev.assay.api.lineage.TableLineage;
import dev.assay.core.TableName;
import io.openlineage.client.OpenLineage;
import io.openlineage.client.OpenLineage.ColumnLineageDatasetFacet;
import io.openlineage.client.OpenLineage.ColumnLineageDatasetFacetFieldsBuilder;
import io.openlineage.client.OpenLineage.DatasetFacetsBuilder;
import io.openlineage.client.OpenLineage.InputDataset;
import io.openlineage.client.OpenLineage.InputField;
import io.openlineage.client.OpenLineage.InputFieldTransformations;
import io.openlineage.client.OpenLineage.LifecycleStateChangeDatasetFacet.LifecycleStateChange;
import io.openlineage.client.OpenLineage.OutputDataset;
import io.openlineage.client.OpenLineage.SymlinksDatasetFacetIdentifiers;
import io.openlineage.client.utils.DatasetIdentifier;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Tables as OpenLineage's datasets. */
record Datasets(OpenLineage spec, DatasetNames names, Facts facts) {

    InputDataset source(DatasetFeed feed) {
        DatasetIdentifier id =
                names.source(feed, Optional.ofNullable(feed.source()).flatMap(facts::placeOf));
        return spec.newInputDataset(id.getNamespace(), id.getName(), null, null);
    }

    OutputDataset copy(TableName served) {
        DatasetIdentifier id = names.copy(served);
        return spec.newOutputDataset(id.getNamespace(), id.getName(), null, null);
    }

    InputDataset input(TableName table) {
        return spec.newInputDataset(
                idOf(table).getNamespace(),
                idOf(table).getName(),
                withSchema(table).build(),
                null);
    }

    InputDataset checked(TableName table, List<Step.Assertion> assertions) {
        return spec.newInputDataset(
                idOf(table).getNamespace(),
                idOf(table).getName(),
                withSchema(table).build(),
                spec.newInputDatasetInputFacetsBuilder()
                        .dataQualityAssertions(spec.newDataQualityAssertionsDatasetFacet(assertions.stream()
                                .map(each -> spec.newDataQualityAssertionsDatasetFacetAssertionsBuilder()
                                        .assertion(each.name())
                                        .success(each.passed())
                                        .severity(each.blocking() ? "error" : "warn")
                                        .column(each.column())
                                        .expected(each.expected())
                                        .actual(each.actual())
                                        .build())
                                .toList()))
                        .build());
    }

    OutputDataset output(Step.Written written) {
        DatasetFacetsBuilder facets = withSchema(written.table());
        facts.lineageOf(written.table())
                .filter(table -> !table.inputs().isEmpty())
                .ifPresent(table -> facets.columnLineage(columnLineage(table)));
        return spec.newOutputDataset(
                idOf(written.table()).getNamespace(),
                idOf(written.table()).getName(),
                facets.build(),
                written.rows() == null
                        ? null
                        : spec.newOutputDatasetOutputFacetsBuilder()
                                .outputStatistics(spec.newOutputStatisticsOutputDatasetFacetBuilder()
                                        .rowCount(written.rows())
                                        .build())
                                .build());
    }

    OutputDataset changed(TableName table, LifecycleStateChange change) {
        return spec.newOutputDataset(
                idOf(table).getNamespace(),
                idOf(table).getName(),
                withSymlinks(table)
                        .lifecycleStateChange(spec.newLifecycleStateChangeDatasetFacet(change, null))
                        .build(),
                null);
    }

    private DatasetIdentifier idOf(TableName table) {
        return names.table(table, facts.metadataFileOf(table));
    }

    private DatasetFacetsBuilder withSymlinks(TableName table) {
        List<SymlinksDatasetFacetIdentifiers> symlinks = idOf(table).getSymlinks().stream()
                .map(link -> spec.newSymlinksDatasetFacetIdentifiers(
                        link.getNamespace(), link.getName(), link.getType().name()))
                .toList();
        return spec.newDatasetFacetsBuilder()
                .symlinks(symlinks.isEmpty() ? null : spec.newSymlinksDatasetFacet(symlinks));
    }

    private DatasetFacetsBuilder withSchema(TableName table) {
        DatasetFacetsBuilder facets = withSymlinks(table);
        facts.lineageOf(table)
                .map(TableLineage::columns)
                .filter(columns -> !columns.isEmpty())
                .ifPresent(columns -> facets.schema(spec.newSchemaDatasetFacet(columns.stream()
                        .map(column -> spec.newSchemaDatasetFacetFieldsBuilder()
                                .name(column.name())
                                .type(column.type())
                                .build())
                        .toList())));
        return facets;
    }

    private ColumnLineageDatasetFacet columnLineage(TableLineage table) {
        ColumnLineageDatasetFacetFieldsBuilder fields = spec.newColumnLineageDatasetFacetFieldsBuilder();
        table.columns()
                .forEach(column -> fields.put(
                        column.name(),
                        spec.newColumnLineageDatasetFacetFieldsAdditionalBuilder()
                                .inputFields(fields(column.inputs()))
                                .build()));
        return spec.newColumnLineageDatasetFacetBuilder()
                .fields(fields.build())
                .dataset(fields(table.rows()))
                .build();
    }

    /** The standard wants a field of the input's schema: a nested one counts as its column, and count(*) has none. */
    private List<InputField> fields(List<TableLineage.Input> inputs) {
        Map<Field, Set<Role>> roles = new LinkedHashMap<>();
        for (TableLineage.Input input : inputs) {
            if (!input.path().isEmpty()) {
                boolean part = input.path().size() > 1 && input.role() == Role.COPIED;
                roles.computeIfAbsent(
                                new Field(input.table(), input.path().get(0)), field -> EnumSet.noneOf(Role.class))
                        .add(part ? Role.TRANSFORMED : input.role());
            }
        }
        return roles.entrySet().stream()
                .map(field -> spec.newInputFieldBuilder()
                        .namespace(idOf(field.getKey().table).getNamespace())
                        .name(idOf(field.getKey().table).getName())
                        .field(field.getKey().column)
                        .transformations(field.getValue().stream()
                                .map(this::transformation)
                                .toList())
                        .build())
                .toList();
    }

    private InputFieldTransformations transformation(Role role) {
        return spec.newInputFieldTransformationsBuilder()
                .type(role.carriesValue() ? "DIRECT" : "INDIRECT")
                .subtype(
                        switch (role) {
                            case COPIED -> "IDENTITY";
                            case TRANSFORMED, UNKNOWN -> "TRANSFORMATION";
                            case AGGREGATED -> "AGGREGATION";
                            case CONDITION -> "CONDITIONAL";
                            case GROUP -> "GROUP_BY";
                            case FILTER, JOIN, WINDOW, SORT -> role.name();
                        })
                .description(
                        role == Role.UNKNOWN ? "The SQL could not be followed: this may have no part in it." : null)
                .build();
    }

    private record Field(TableName table, String column) {}
}
