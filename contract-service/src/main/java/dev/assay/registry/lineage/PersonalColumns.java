package dev.assay.registry.lineage;

import dev.assay.api.lineage.Role;
import dev.assay.api.privacy.PersonalColumn;
import dev.assay.api.privacy.PersonalColumn.Use;
import dev.assay.contracts.model.Column;
import dev.assay.contracts.model.Privacy;
import dev.assay.core.TableName;
import dev.assay.registry.state.DatasetMarks;
import dev.assay.registry.state.Graph;
import dev.assay.registry.state.Registry;
import dev.assay.sealing.Sealing;
import dev.assay.sql.lineage.Origin;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.types.Type.TypeID;
import org.apache.iceberg.types.Types.NestedField;

/** Says what personal data each of a model's columns carries, for an erasure that finds the model unable to be built. */
public final class PersonalColumns {
    private static final Set<TypeID> NUMBERS =
            Set.of(TypeID.INTEGER, TypeID.LONG, TypeID.FLOAT, TypeID.DOUBLE, TypeID.DECIMAL);

    private final Registry registry;
    private final Graph graph;
    private final Analyses analyses;
    private final Map<String, Optional<Sealing>> marks = new HashMap<>();

    public PersonalColumns(Registry registry, Analyses analyses) {
        this.registry = registry;
        this.graph = registry.graph();
        this.analyses = analyses;
    }

    /** Empty if it reads no personal data, or its SQL does not run. */
    public Optional<List<PersonalColumn>> of(TableName model) {
        if (!readsPersonalData(model, new HashSet<>())) {
            return Optional.empty();
        }
        TableLineages lineages = new TableLineages(registry, analyses);
        List<NestedField> fields = lineages.schemaOf(model).columns();
        return Optional.of(fields.stream()
                        .flatMap(field -> of(
                                field, new ColumnWalk(lineages).datasetOrigins(new Place(model, List.of(field.name()))))
                                .stream())
                        .toList())
                .filter(any -> !fields.isEmpty());
    }

    private boolean readsPersonalData(TableName table, Set<TableName> seen) {
        return seen.add(table)
                && registry.model(table)
                        .map(model ->
                                graph.resolve(model.reads()).stream().anyMatch(input -> readsPersonalData(input, seen)))
                        .orElseGet(() -> marksOf(table).isPresent());
    }

    private Optional<PersonalColumn> of(NestedField field, List<Origin> origins) {
        List<PersonalColumn> ways = origins.stream()
                // A count or a sum is about nobody.
                .filter(origin -> origin.role().carriesValue()
                        && !(origin.role() == Role.AGGREGATED
                                && NUMBERS.contains(field.type().typeId())))
                .flatMap(origin -> of(field.name(), origin).stream())
                .distinct()
                .toList();
        return ways.size() > 1
                ? Optional.of(new PersonalColumn(field.name(), Use.DERIVED, null))
                : ways.stream().findFirst();
    }

    private Optional<PersonalColumn> of(String name, Origin origin) {
        String source = origin.column().orElse("");
        return marksOf(origin.table()).filter(dataset -> dataset.covers(source)).map(dataset -> {
            boolean recognisable = origin.role() == Role.COPIED
                    && dataset.declarationsOf(source).stream()
                            .flatMap(Column::withParts)
                            .noneMatch(column -> column.privacy().mask() == Privacy.Mask.PARTIAL
                                    || column.privacy().mask() == Privacy.Mask.REDACT);
            return dataset.subjectIn(source)
                    .filter(any -> recognisable)
                    .map(subject ->
                            new PersonalColumn(name, subject.ownsRow() ? Use.ID : Use.REFERENCE, subject.kind()))
                    .orElseGet(() -> new PersonalColumn(name, recognisable ? Use.COPY : Use.DERIVED, null));
        });
    }

    private Optional<Sealing> marksOf(TableName table) {
        return marks.computeIfAbsent(table.dataset(), new DatasetMarks(registry)::of);
    }
}
