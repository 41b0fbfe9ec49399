package dev.assay.registry.lineage;

import dev.assay.api.lineage.Role;
import dev.assay.contracts.model.ColumnType;
import dev.assay.contracts.model.Dataset;
import dev.assay.contracts.model.LoadSettings;
import dev.assay.core.ColumnNames;
import dev.assay.core.TableName;
import dev.assay.engine.duckdb.SqlLineage.Result;
import dev.assay.formats.values.SourceColumns;
import dev.assay.sql.lineage.Lineage;
import dev.assay.sql.lineage.Origin;
import dev.assay.tables.Layouts;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;

/**
 * The lineage of the tables that a contract makes.
 *
 * @param arrived the cells that bronze has
 * @param expected those, and the ones that contracts name and no batch has had
 */
record DatasetLineage(Dataset dataset, List<String> arrived, List<String> expected) {

    /** @param deleting the columns that {@code deleteWhen} names */
    Result silver(List<String> deleting) {
        List<Origin> rows = new ArrayList<>();
        deleting.forEach(column -> rows.addAll(cells(column, Role.FILTER)));
        if (dataset.load().mode() != LoadSettings.Mode.APPEND) {
            dataset.key().forEach(column -> rows.addAll(cells(column, Role.GROUP)));
            Stream.ofNullable(dataset.load().sequenceBy()).forEach(column -> rows.addAll(cells(column, Role.SORT)));
        }
        return table(Layouts.silver(dataset), bronze(), rows, name -> cells(name, readingOf(name)));
    }

    Result quarantine() {
        List<Origin> judged = dataset.columns().stream()
                .flatMap(column -> cells(column.name(), Role.CONDITION).stream())
                .toList();
        return table(
                Layouts.quarantine(dataset),
                bronze(),
                List.of(),
                name -> name.equals(ColumnNames.REASONS) ? judged : cells(name, Role.COPIED));
    }

    /** Without a sequence, a version is valid from the time of its batch. */
    Result history(TableName silver) {
        String sequence = dataset.load().orderedBy();
        Origin start = sequence == null
                ? new Origin(silver, List.of(ColumnNames.BATCH_ID), Role.TRANSFORMED)
                : new Origin(silver, List.of(sequence), Role.COPIED);
        List<Origin> end = Stream.concat(
                        Stream.of(new Origin(silver, start.path(), Role.TRANSFORMED)),
                        dataset.key().stream().map(column -> new Origin(silver, List.of(column), Role.WINDOW)))
                .toList();
        return table(Layouts.history(dataset), silver, List.of(), name -> switch (name) {
            case ColumnNames.VALID_FROM -> List.of(start);
            case ColumnNames.VALID_TO -> end;
            default -> List.of(new Origin(silver, List.of(name), Role.COPIED));
        });
    }

    private TableName bronze() {
        return TableName.bronze(dataset.name());
    }

    /** Those that feed the column; while there is none, all that would. */
    private List<Origin> cells(String name, Role role) {
        List<String> cells = dataset.column(name)
                .map(column -> Optional.of(SourceColumns.of(column, arrived))
                        .filter(found -> !found.isEmpty())
                        .orElseGet(() -> SourceColumns.of(column, expected)))
                .orElse(List.of(name));
        return cells.stream()
                .map(cell -> new Origin(bronze(), List.of(cell), role))
                .toList();
    }

    private Role readingOf(String name) {
        boolean changes = dataset.column(name)
                .filter(column -> column.type() != ColumnType.Scalar.TEXT
                        || column.input().defaultValue() != null
                        || !column.input().sourceValues().isEmpty())
                .isPresent();
        return changes ? Role.TRANSFORMED : Role.COPIED;
    }

    private static Result table(
            Schema schema, TableName input, List<Origin> rows, Function<String, List<Origin>> origins) {
        List<Lineage.Column> columns = schema.columns().stream()
                .map(field -> new Lineage.Column(field.name(), origins.apply(field.name())))
                .toList();
        return new Result(schema, Lineage.of(columns, rows, List.of(input)));
    }
}
