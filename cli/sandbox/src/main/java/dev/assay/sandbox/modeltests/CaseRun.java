package dev.assay.sandbox.modeltests;

import dev.assay.api.registry.Project;
import dev.assay.contracts.document.Findings;
import dev.assay.contracts.document.Section;
import dev.assay.core.Finding;
import dev.assay.core.Suggestions;
import dev.assay.core.TableName;
import dev.assay.engine.duckdb.Example;
import dev.assay.engine.duckdb.ExampleTables;
import dev.assay.sandbox.modeltests.CaseResult.Difference;
import dev.assay.sandbox.modeltests.CaseResult.Status;
import dev.assay.sql.guard.ParsedSelect;
import dev.assay.tables.PlannedFiles;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types.NestedField;

/** Runs one case. A table has the rows that the case gives it; else a model is run, and a dataset is empty. */
final class CaseRun {
    private final ProjectTables tables;
    private final ModelRunner runner;
    private final ExampleTables examples;
    private final String path;
    private final TestFile file;
    private final TestFile.Case test;
    private final Findings findings;
    private final Map<TableName, PlannedFiles> contents = new HashMap<>();

    CaseRun(
            ProjectTables tables,
            ModelRunner runner,
            ExampleTables examples,
            String path,
            TestFile file,
            TestFile.Case test) {
        this.tables = tables;
        this.runner = runner;
        this.examples = examples;
        this.path = path;
        this.file = file;
        this.test = test;
        this.findings = new Findings(path);
    }

    CaseResult run() {
        try {
            Project.File model = tables.model(file.model()).orElseThrow();
            Map<TableName, PlannedFiles> inputs = inputs(model, List.of(file.model()), true);
            requireEveryGivenTableRead();
            return compare(runner.run(file.model(), model, inputs));
        } catch (CaseError e) {
            return result(Status.ERROR, List.of(), List.of(), e.findings());
        }
    }

    private CaseResult compare(PlannedFiles result) {
        TestFile.Rows expected = test.expected();
        // Against every column first, so that a misspelt one is told with the names that there are.
        read(expected, result.schema(), file.model());
        List<NestedField> named = result.schema().columns().stream()
                .filter(column ->
                        expected.rows().stream().anyMatch(row -> row.entries().containsKey(column.name())))
                .toList();
        Schema compared = named.isEmpty() ? result.schema() : new Schema(named);
        RowDifferences rows = new RowDifferences(
                examples.cells(compared, read(expected, compared, file.model())),
                examples.cells(compared, result),
                index -> expected.rows().get(index).line());
        List<Difference> differences = test.ordered() ? rows.inOrder() : rows.inAnyOrder();
        return result(
                differences.isEmpty() ? Status.PASSED : Status.FAILED,
                compared.columns().stream().map(NestedField::name).toList(),
                differences,
                List.of());
    }

    /** @param withRows false where only the columns are wanted, of a model whose rows are given */
    private Map<TableName, PlannedFiles> inputs(Project.File model, List<TableName> readers, boolean withRows) {
        Map<TableName, PlannedFiles> inputs = new HashMap<>();
        for (ParsedSelect.Reference read : runner.references(model)) {
            TableName table = tables.resolve(read.table());
            if (readers.contains(table)) {
                throw new CaseError(model.path(), read.line(), "The models form a cycle through " + table + ".");
            }
            if (tables.dataset(table).isEmpty()
                    && tables.model(table).isEmpty()
                    && !file.types().containsKey(table)) {
                throw new CaseError(
                        model.path(),
                        read.line(),
                        "No contract or model of this project defines " + table + ". If another project does, give its"
                                + " columns in " + path + ", as in `types: {" + table + ": {id: BIGINT}}`.");
            }
            List<TableName> chain =
                    Stream.concat(readers.stream(), Stream.of(table)).toList();
            inputs.put(read.table(), withRows ? rows(table, chain) : PlannedFiles.none(schema(table, chain)));
        }
        return inputs;
    }

    private PlannedFiles rows(TableName table, List<TableName> chain) {
        PlannedFiles rows = contents.get(table);
        if (rows != null) {
            return rows;
        }
        TestFile.Rows given = test.given().get(table);
        Optional<Project.File> model =
                tables.model(table).filter(found -> !file.types().containsKey(table));
        if (given == null && model.isPresent()) {
            rows = runner.run(table, model.get(), inputs(model.get(), chain, true));
        } else {
            Schema schema = schema(table, chain);
            rows = examples.write(schema, given == null ? List.of() : read(given, schema, table));
        }
        contents.put(table, rows);
        return rows;
    }

    private Schema schema(TableName table, List<TableName> chain) {
        Section declared = file.types().get(table);
        if (declared != null) {
            return runner.declaredSchema(path, declared);
        }
        return tables.dataset(table).orElseGet(() -> {
            Project.File model = tables.model(table).orElseThrow();
            return runner.schema(model, inputs(model, chain, false));
        });
    }

    /** Rows that nothing reads would make a test seem to cover what it does not. */
    private void requireEveryGivenTableRead() {
        List<String> read =
                contents.keySet().stream().sorted().map(TableName::toString).toList();
        test.given().forEach((table, rows) -> {
            if (!contents.containsKey(table)) {
                findings.error(
                        rows.line(),
                        "In this case " + file.model() + " does not read " + table + "."
                                + Suggestions.didYouMean(table.toString(), read) + " It reads "
                                + (read.isEmpty() ? "no table" : String.join(", ", read)) + ".");
            }
        });
        stopOnErrors();
    }

    private List<Example.Parts> read(TestFile.Rows rows, Schema schema, TableName table) {
        ExampleReader reader = new ExampleReader(findings);
        List<Example.Parts> read = rows.rows().stream()
                .map(row -> reader.row(row, schema.asStruct(), table.toString()))
                .toList();
        stopOnErrors();
        return read;
    }

    private void stopOnErrors() {
        if (findings.refuse()) {
            throw new CaseError(findings.byLine());
        }
    }

    private CaseResult result(Status status, List<String> columns, List<Difference> differences, List<Finding> errors) {
        return new CaseResult(path, test.line(), test.name(), file.model(), status, columns, differences, errors);
    }
}
