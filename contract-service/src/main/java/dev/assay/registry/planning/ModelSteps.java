package dev.assay.registry.planning;

import dev.assay.api.registry.ModelOverlay;
import dev.assay.api.registry.Plan;
import dev.assay.api.registry.Plan.Action;
import dev.assay.api.registry.TableEntry;
import dev.assay.contracts.model.Column;
import dev.assay.contracts.model.Dataset;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.core.Finding;
import dev.assay.core.Layer;
import dev.assay.core.TableName;
import dev.assay.engine.EngineSettings;
import dev.assay.engine.Scope;
import dev.assay.engine.duckdb.DuckDbEngine;
import dev.assay.engine.duckdb.ResultShapes;
import dev.assay.quality.Candidate;
import dev.assay.quality.TableRules;
import dev.assay.registry.state.Edit;
import dev.assay.registry.state.Graph;
import dev.assay.registry.state.Major;
import dev.assay.registry.state.ModelDefinitions;
import dev.assay.registry.state.Registry;
import dev.assay.registry.state.StoredModel;
import dev.assay.sql.guard.ParsedSelect;
import dev.assay.tables.Layouts;
import dev.assay.tables.PlannedFiles;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;

/** Puts a project's models into the edit, and proves that they would run, on empty tables of the right shape. */
final class ModelSteps {
    private final Edit edit;
    private final EngineSettings engine;
    private final ResultShapes shapes;
    private final PassedModels passed;
    private final List<Finding> findings;
    private final List<Plan.Step> steps = new ArrayList<>();
    /** Empty for a table that has no shape, because of an error that has been reported. */
    private final Map<TableName, Optional<Schema>> schemas = new HashMap<>();

    ModelSteps(Edit edit, EngineSettings engine, ResultShapes shapes, PassedModels passed, List<Finding> findings) {
        this.shapes = shapes;
        this.passed = passed;
        this.edit = edit;
        this.engine = engine;
        this.findings = findings;
    }

    List<Plan.Step> steps() {
        return steps;
    }

    void add(List<ProjectFiles.ModelFile> files, String author) {
        // No two files are of one model, so each can be held against the state before them all.
        Registry before = edit.registry();
        files.forEach(file -> add(file, before, author));
    }

    private void add(ProjectFiles.ModelFile file, Registry before, String author) {
        String sql = file.file().content();
        Optional<StoredModel> old = before.model(file.table());
        Optional<List<TableName>> reads = old.filter(model -> model.sql().equals(sql))
                .map(StoredModel::reads)
                .or(() ->
                        reporting(file.file().path(), 0, () -> shapes.parse(sql).tables()));
        if (reads.isEmpty()) {
            schemas.put(file.table(), Optional.empty());
        }
        edit.put(new StoredModel(
                file.table(),
                file.file().path(),
                sql,
                reads.orElse(List.of()),
                old.map(StoredModel::contract).orElse(null),
                old.map(StoredModel::overlay).orElse(ModelOverlay.NONE)));
        Action action = old.map(model -> model.sql().equals(sql) ? Action.UNCHANGED : Action.UPDATE)
                .orElse(Action.CREATE);
        if (action != Action.UNCHANGED) {
            edit.log(
                    file.table(),
                    action == Action.CREATE ? "created" : "changed",
                    file.file().path());
        }
        new SqlHistory(edit, author).add(file, before.sqlOf(file.table())).ifPresent(findings::add);
        Optional<String> diff = old.flatMap(model -> SqlText.of(model.sql())
                .diffTo(SqlText.of(sql), model.file(), file.file().path()));
        steps.add(new Plan.Step(file.table().toString(), action, diff.orElse(null), null, List.of()));
    }

    /** Models of other projects are checked too, where they are downstream of a change. */
    void check(Collection<TableName> changed) {
        Registry registry = edit.registry();
        Graph graph = registry.graph();
        Map<TableName, Schema> datasets = new HashMap<>();
        for (Major major : registry.majors()) {
            Dataset dataset = registry.datasetOf(major);
            datasets.put(major.id().silver(), Layouts.silver(dataset));
            if (dataset.table().history()) {
                datasets.put(TableName.history(dataset.name(), major.id().major()), Layouts.history(dataset));
            }
        }
        datasets.forEach((table, shape) -> schemas.put(table, Optional.of(shape)));
        PassedModels.In earlier = passed.new In(registry, datasets);
        for (StoredModel model : graph.downstreamOf(changed)) {
            TableName table = model.table();
            if (!schemas.containsKey(table)) {
                earlier.shapeOf(table).ifPresentOrElse(shape -> schemas.put(table, Optional.of(shape)), () -> {
                    int found = findings.size();
                    schemaOf(table, graph, List.of())
                            .filter(any -> findings.size() == found)
                            .ifPresent(shape -> earlier.add(table, shape));
                });
            }
        }
    }

    /** Proves that the table rules of a contract of datasets would run. */
    void checkRules(ContractSteps.Step step) {
        Graph graph = edit.graph();
        for (Dataset dataset : step.contract().datasets()) {
            TableName silver = TableName.versioned(
                    Layer.SILVER, dataset.name(), step.contract().version().major());
            PlannedFiles own = PlannedFiles.none(Layouts.silver(dataset));
            Candidate empty = new Candidate(own, Optional.of(own), name -> shapeOf(name, graph), List.of());
            findings.addAll(RuleFindings.of(
                    step.file().path(),
                    step.file().content(),
                    dataset,
                    TableRules.ofDataset(silver, dataset).defects(new DuckDbEngine(engine), empty)));
        }
    }

    private PlannedFiles shapeOf(TableName name, Graph graph) {
        TableEntry entry = graph.directory().resolve(name);
        TableName table = entry.table();
        if (entry.view()) {
            throw new AssayException(
                    ErrorCode.SQL_INVALID, name + " is a view, which a dataset's rule cannot read. Name its tables.");
        }
        if (table.layer() == Layer.BRONZE) {
            return PlannedFiles.none(Layouts.bronze(edit.registry().majorsOf(table.name()).stream()
                    .flatMap(major -> edit.registry().datasetOf(major).columns().stream())
                    .flatMap(Column::inputNames)
                    .distinct()
                    .toList()));
        }
        return PlannedFiles.none(schemaOf(table, graph, List.of())
                .orElseThrow(() -> new AssayException(ErrorCode.SQL_INVALID, name + " has errors of its own.")));
    }

    private Optional<Schema> schemaOf(TableName table, Graph graph, List<TableName> readers) {
        Optional<Schema> known = schemas.get(table);
        if (known != null) {
            return known;
        }
        List<TableName> path = new ArrayList<>(readers);
        path.add(table);
        StoredModel model = edit.registry().model(table).orElseThrow();
        Optional<Schema> schema = bind(model, graph, path).flatMap(result -> underContract(model, result, graph, path));
        schemas.put(table, schema);
        return schema;
    }

    private Optional<Schema> underContract(StoredModel model, Schema result, Graph graph, List<TableName> path) {
        Registry registry = edit.registry();
        Optional<Dataset> dataset = registry.datasetOf(model);
        if (dataset.isEmpty() || model.contract() == null) {
            return Optional.of(result);
        }
        ModelContractCheck check =
                new ModelContractCheck(model, registry.contractOf(model).orElseThrow(), dataset.get(), findings);
        Optional<Schema> table = check.shape(result);
        table.ifPresent(shape -> check.gates(
                new DuckDbEngine(engine),
                shape,
                name -> PlannedFiles.none(schemaOf(readable(model, name, graph, path), graph, path)
                        .orElseThrow(
                                () -> new AssayException(ErrorCode.SQL_INVALID, name + " has errors of its own.")))));
        table.flatMap(shape ->
                        new PartitionSettings(registry.contractOf(model).orElseThrow(), dataset.get()).check(shape))
                .ifPresent(findings::add);
        return table;
    }

    /** For a model that has passed {@link #check}. Any thread may ask. */
    synchronized Scope inputsOf(StoredModel model) {
        return scopeOf(model, edit.graph(), List.of());
    }

    /** With its views spelt out, down to empty tables. */
    private Scope scopeOf(StoredModel model, Graph graph, List<TableName> path) {
        UnaryOperator<TableName> resolve = graph::liveTableOf;
        return Scope.reaching(
                model.reads(),
                ModelDefinitions.of(edit.registry(), model, resolve).views(),
                name -> PlannedFiles.none(
                        schemaOf(resolve.apply(name), graph, path).orElseThrow()));
    }

    private Optional<Schema> bind(StoredModel model, Graph graph, List<TableName> path) {
        Optional<ParsedSelect> select = reporting(model.file(), 0, () -> shapes.parse(model.sql()));
        if (select.isEmpty()) {
            return Optional.empty();
        }
        Map<TableName, Schema> inputs = new HashMap<>();
        for (ParsedSelect.Reference read : select.get().references()) {
            reporting(model.file(), read.line(), () -> readable(model, read.table(), graph, path))
                    .flatMap(table -> schemaOf(table, graph, path))
                    .ifPresent(schema -> inputs.put(read.table(), schema));
        }
        if (!inputs.keySet().containsAll(model.reads())) {
            return Optional.empty();
        }
        return reporting(model.file(), 0, () -> shapes.of(model.sql(), inputs));
    }

    /** The table that the name stands for, if the model may read it. */
    private TableName readable(StoredModel model, TableName name, Graph graph, List<TableName> path) {
        Layer layer = model.table().layer();
        if (!layer.modelsMayRead(name.layer())) {
            throw new AssayException(
                    ErrorCode.SQL_NOT_ALLOWED,
                    "A " + layer.label() + " model cannot read " + name + ": it reads "
                            + Stream.of(Layer.values())
                                    .filter(layer::modelsMayRead)
                                    .map(Layer::label)
                                    .collect(Collectors.joining(" and "))
                            + ", so that no check is skipped.");
        }
        TableName table = graph.liveTableOf(name);
        if (path.contains(table)) {
            String cycle = path.subList(path.indexOf(table), path.size()).stream()
                    .map(TableName::toString)
                    .collect(Collectors.joining(" reads "));
            throw new AssayException(
                    ErrorCode.SQL_INVALID,
                    "These models form a cycle: " + cycle + " reads " + table + "."
                            + (path.stream().skip(path.indexOf(table)).anyMatch(this::hasParents)
                                    ? " A foreign key reads its parent, which is built first: refer to a table above both, or take the key out."
                                    : ""));
        }
        return table;
    }

    private boolean hasParents(TableName table) {
        return edit.registry()
                .model(table)
                .filter(model -> !model.overlay().parents().isEmpty())
                .isPresent();
    }

    private <T> Optional<T> reporting(String file, int line, Supplier<T> work) {
        try {
            return Optional.of(work.get());
        } catch (AssayException e) {
            findings.add(Finding.error(
                    file, e instanceof ParsedSelect.Refusal placed ? placed.line() : line, e.usersFault()));
            return Optional.empty();
        }
    }
}
