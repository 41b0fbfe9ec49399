package dev.assay.dbt.convert;

import dev.assay.api.batches.Rejection;
import dev.assay.api.batches.Verdict;
import dev.assay.api.query.TableColumn;
import dev.assay.contracts.model.ColumnType;
import dev.assay.contracts.model.Dataset;
import dev.assay.contracts.model.ReadSettings;
import dev.assay.contracts.model.ServiceLevel;
import dev.assay.core.AssayException;
import dev.assay.core.ColumnNames;
import dev.assay.core.Layer;
import dev.assay.core.TableName;
import dev.assay.dbt.manifest.Catalog;
import dev.assay.dbt.manifest.DbtNode;
import dev.assay.dbt.report.Note;
import dev.assay.dbt.translate.Adapter;
import dev.assay.dbt.translate.Relation;
import dev.assay.dbt.translate.Unconvertible;
import dev.assay.sandbox.TrialLake;
import dev.assay.tables.Layouts;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;

/** Makes datasets of sources and seeds. */
record Datasets(Import in) {
    Table source(DbtNode source) {
        List<TableColumn> columns = columnsOf(source);
        if (columns.isEmpty()) {
            throw new Unconvertible(
                    "catalog.json has no such table, so its columns are unknown. Create it or give each column a data_type, and import again.");
        }
        Draft draft = draft(in.names().of(source), columns);
        return table(draft, columns, "contracts/sources/" + Names.folder(source.sourceName()) + "/");
    }

    Table seed(DbtNode seed) {
        Path file = in.project()
                .packages()
                .file(seed.packageName(), seed.originalFilePath())
                .filter(Files::isRegularFile)
                .orElseThrow(() -> new Unconvertible("Its file is not there. Run `dbt deps` if it is a package's."));
        List<TableColumn> columns = columnsOf(seed);
        if (columns.isEmpty()) {
            throw new Unconvertible(
                    "catalog.json has no such table, so its types are unknown. Run `dbt seed` and `dbt docs generate`, and import again.");
        }
        Draft draft = draft(in.names().of(seed), columns);
        draft.describe(seed);
        draft.read = new ReadSettings(
                ReadSettings.parseDelimiter(seed.settings().delimiter()).orElse(','),
                null,
                null,
                null,
                // dbt-duckdb has DuckDB read the file, and every other adapter dbt itself.
                in.adapter() == Adapter.DUCKDB ? List.of("") : List.of("", "null", "Null", "NULL"),
                1,
                null,
                '.',
                null);
        Path rows = SeedText.asDbtReadsIt(
                file,
                Objects.requireNonNull(draft.read.delimiter()),
                in.settings().scratch());
        fit(draft, seed, rows);
        in.output().copy("seeds/" + in.foldersOf(seed) + draft.name + ".csv", rows);
        return table(draft, columns, Table.OF_SEEDS);
    }

    /** The versions that dbt's snapshot holds. */
    Table past(DbtNode snapshot) {
        List<TableColumn> columns = new ArrayList<>(columnsOf(snapshot));
        columns.add(new TableColumn(Names.EXPORTED_AT, "TIMESTAMPTZ"));
        return table(draft(in.names().pastOf(snapshot), columns), columns, Table.OF_SEEDS);
    }

    /** @param table the source's own, or the one that it names */
    void promiseFreshness(DbtNode source, Table table) {
        DbtNode.Freshness freshness = source.freshness();
        List<DbtNode.Age> limits = freshness == null
                ? List.of()
                : Stream.concat(Stream.ofNullable(freshness.errorAfter()), Stream.ofNullable(freshness.warnAfter()))
                        .filter(age -> age.count() != null)
                        .toList();
        if (freshness == null || limits.isEmpty()) {
            return;
        }
        DbtNode.Age limit = limits.get(0);
        Optional<String> column = table.relation()
                .plainColumn(source.loadedAtField())
                .filter(name -> freshness.filter().isEmpty())
                .filter(
                        name -> table.contract()
                                .field(name)
                                .map(field -> field.type)
                                .filter(List.of(
                                        ColumnType.Scalar.DATE,
                                        ColumnType.Scalar.TIMESTAMP,
                                        ColumnType.Scalar.LOCAL_TIMESTAMP)::contains)
                                .isPresent());
        String form = switch (limit.period()) {
            case "minute" -> "PT%sM";
            case "hour" -> "PT%sH";
            default -> "P%sD";
        };
        if (table.contract().promises.isEmpty()) {
            table.contract()
                    .promises
                    .add(new ServiceLevel(
                            ServiceLevel.FRESHNESS,
                            column.map(name -> Names.inContract(table.contract().name) + "." + name)
                                    .orElse(null),
                            form.formatted(limit.count())));
        }
        if (limits.size() > 1) {
            in.note(
                    Note.Kind.DIFFERENT,
                    source,
                    "Freshness has one limit here, which is error_after. warn_after is left out.");
        }
        if (column.isEmpty()) {
            in.note(
                    Note.Kind.DIFFERENT,
                    source,
                    Import.labelOf(source)
                            + ": freshness counts from its last load, since it has a filter, or no plain column of dates or timestamps as its loaded_at_field.");
        }
    }

    /** dbt rounds and cuts what Assay would reject. Such a column stays text, and its readers cast it as dbt did. */
    private void fit(Draft draft, DbtNode seed, Path file) {
        while (true) {
            Verdict verdict = tried(draft, file);
            if (!verdict.newColumns().isEmpty() || !verdict.missingColumns().isEmpty()) {
                throw new Unconvertible(
                        "Its file has other columns than dbt's table. Run `dbt seed --full-refresh` and `dbt docs generate`, and import again.");
            }
            boolean weakened = false;
            for (Rejection rejection : verdict.rejections()) {
                Draft.Field field = draft.fields.get(rejection.column());
                if (field != null && field.type != ColumnType.Scalar.TEXT) {
                    field.type = ColumnType.Scalar.TEXT;
                    weakened = true;
                    in.note(
                            Note.Kind.DIFFERENT,
                            seed,
                            rejection.column()
                                    + " is stored as text and cast where it is read, since Assay would reject a value: "
                                    + rejection.reason() + ".");
                }
            }
            if (!weakened) {
                if (verdict.blocked()) {
                    in.note(Note.Kind.TO_DO, seed, "`assay apply` would block this seed: " + verdict.blockedBecause());
                }
                return;
            }
        }
    }

    private static Verdict tried(Draft draft, Path file) {
        try (TrialLake lake = new TrialLake()) {
            return lake.check(
                            draft.dataset(),
                            Draft.VERSION,
                            List.of(lake.original(String.valueOf(file.getFileName()), file)))
                    .verdict();
        } catch (AssayException e) {
            throw new Unconvertible(e.usersFault(), e);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** In DuckDB's types. */
    private List<TableColumn> columnsOf(DbtNode node) {
        List<Catalog.Column> listed = in.project().catalog().columnsOf(node);
        if (node.readsFiles()) {
            try {
                return in.duckDb().columns(node.relationName()).stream()
                        .map(column ->
                                new TableColumn(column.name(), in.adapter().typeOf(column.type())))
                        .toList();
            } catch (AssayException e) {
                throw new Unconvertible("Its files cannot be read, so its columns are unknown: " + e.getMessage(), e);
            }
        }
        if (listed.isEmpty()
                && node.columns().values().stream()
                        .noneMatch(column -> column.dataType().isEmpty())) {
            listed = node.columns().values().stream()
                    .map(column -> new Catalog.Column(column.name(), column.dataType(), 0))
                    .toList();
        }
        List<String> unsized = listed.stream()
                .filter(column -> in.adapter() != Adapter.DUCKDB && Adapter.isBareDecimal(column.type()))
                .map(column -> in.adapter().columnName(column.name()))
                .toList();
        if (!unsized.isEmpty()) {
            in.note(
                    Note.Kind.DIFFERENT,
                    node,
                    Import.labelOf(node) + ": catalog.json gives no scale for " + String.join(", ", unsized)
                            + ". The contract says decimal(38,9), and a finer value blocks its batch.");
        }
        return listed.stream()
                .map(column -> new TableColumn(
                        in.adapter().columnName(column.name()), in.adapter().typeOf(column.type())))
                .toList();
    }

    private static Draft draft(String name, List<TableColumn> columns) {
        Draft draft = new Draft(name, true);
        columns.forEach(column -> draft.fields.put(
                ColumnNames.ofFile(column.name()), new Draft.Field(ColumnTypes.declared(column.type()))));
        if (draft.fields.keySet().stream().map(ColumnNames::matchKey).distinct().count() < columns.size()) {
            throw new Unconvertible(
                    "Two of its columns differ only in letter case, spaces, hyphens or underscores. Rename one.");
        }
        return draft;
    }

    private static Table table(Draft draft, List<TableColumn> columns, String folder) {
        Dataset dataset = draft.dataset();
        Schema schema = Layouts.silver(dataset);
        List<Relation.Altered> altered = new ArrayList<>();
        for (TableColumn column : columns) {
            if (ColumnNames.isReserved(column.name())) {
                altered.add(new Relation.Altered(
                        ColumnNames.ofFile(column.name()), column.name(), null, Relation.Need.ALWAYS));
            } else {
                ColumnTypes.altered(
                                column.name(), column.type(), schema.asStruct().fieldType(column.name()))
                        .ifPresent(altered::add);
            }
        }
        return new Table(
                new Relation(
                        new TableName(Layer.SILVER, draft.name),
                        schema,
                        List.of(ColumnNames.BATCH_ID, ColumnNames.ROW),
                        altered),
                folder + draft.name,
                draft,
                List.of());
    }
}
