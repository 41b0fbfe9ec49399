package dev.assay.registry.planning;

import dev.assay.contracts.model.Column;
import dev.assay.contracts.model.Privacy;
import dev.assay.contracts.model.TableSettings;
import dev.assay.core.ColumnNames;
import dev.assay.core.Finding;
import dev.assay.core.TableName;
import dev.assay.registry.lineage.Analyses;
import dev.assay.registry.lineage.ColumnWalk;
import dev.assay.registry.lineage.Place;
import dev.assay.registry.lineage.TableLineages;
import dev.assay.registry.state.Registry;
import dev.assay.registry.state.StoredModel;
import dev.assay.sql.lineage.Origin;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/** Follows personal data from the datasets into the models, by the lineage of their columns. */
final class PersonalData {
    private final Registry registry;
    private final TableLineages lineages;

    PersonalData(Registry registry, Analyses analyses) {
        this.registry = registry;
        this.lineages = new TableLineages(registry, analyses);
    }

    List<Finding> check(Collection<StoredModel> models) {
        Set<TableName> readers = registry.graph().readersOfPersonalData();
        return models.stream()
                // A history is refused as a whole.
                .filter(model ->
                        readers.contains(model.table()) && model.overlay().historyOf() == null)
                .flatMap(model -> lineages.schemaOf(model.table()).columns().stream()
                        .flatMap(column -> check(model, column.name()).stream()))
                .toList();
    }

    private Optional<Finding> check(StoredModel model, String column) {
        TableSettings settings = registry.settingsOf(model);
        List<Origin> origins = new ColumnWalk(lineages)
                .datasetOrigins(new Place(model.table(), List.of(column))).stream()
                        .filter(origin -> origin.role().carriesValue())
                        .toList();
        if (settings.partitionBy().stream().anyMatch(term -> term.column().equalsIgnoreCase(column))
                && origins.stream().anyMatch(origin -> is(origin, Column::isPersonal))) {
            return Optional.of(
                    Finding.error(
                            model.file(),
                            lineOf(model, column),
                            column
                                    + " is personal data, and partitionBy would copy it into Iceberg's manifests. Choose another column."));
        }
        return origins.stream()
                .filter(origin -> model.table().layer().holdsModels()
                        && !settings.allowPii()
                        && is(origin, PersonalData::isUnmasked))
                .findFirst()
                .map(origin -> Finding.error(
                        model.file(),
                        lineOf(model, column),
                        "%s would carry the personal data in %s.%s into %s. Leave it out, give it a mask in its contract, or set `allowPii: true` in the model's."
                                .formatted(column, origin.table(), origin.dottedPath(), model.table())));
    }

    /** Of the column or field that the origin names, of one that it is in, or of one within it. */
    private boolean is(Origin origin, Predicate<Column> test) {
        List<Column> level = registry.majors().stream()
                .filter(major -> major.id().silver().equals(origin.table()))
                .flatMap(major -> registry.datasetOf(major).columns().stream())
                .toList();
        for (String name : origin.path()) {
            Optional<Column> named = level.stream()
                    .filter(column -> column.name().equalsIgnoreCase(name))
                    .findFirst();
            if (named.isEmpty()) {
                break;
            }
            if (!named.get().privacy().equals(Privacy.NONE)) {
                return test.test(named.get());
            }
            level = named.get().parts();
        }
        return !ColumnNames.isReserved(origin.path().get(0))
                && level.stream().flatMap(Column::withParts).anyMatch(test);
    }

    /** An id that is only a {@code subject} is what models join and group by. */
    private static boolean isUnmasked(Column column) {
        return column.privacy().pii() && column.privacy().mask() == Privacy.Mask.NONE;
    }

    private static int lineOf(StoredModel model, String column) {
        return Math.max(1, TextLines.firstWith(model.sql(), column));
    }
}
