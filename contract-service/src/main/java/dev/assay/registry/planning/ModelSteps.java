package dev.assay.registry.planning;

import dev.assay.api.registry.Plan;
import dev.assay.api.registry.Plan.Action;
import dev.assay.api.registry.TableEntry;
import dev.assay.contracts.model.Dataset;
import dev.assay.core.AssayException;
import dev.assay.core.Cancellation;
import dev.assay.core.ErrorCode;
import dev.assay.core.Fault;
import dev.assay.core.Finding;
import dev.assay.core.Layer;
import dev.assay.core.TableName;
import dev.assay.lakehouse.duckdb.DuckDbEngine;
import dev.assay.lakehouse.duckdb.UserSql;
import dev.assay.lakehouse.engine.EngineSettings;
import dev.assay.lakehouse.rules.Candidate;
import dev.assay.lakehouse.rules.TableRules;
import dev.assay.lakehouse.sql.ParsedSelect;
import dev.assay.lakehouse.tables.Layouts;
import dev.assay.lakehouse.tables.PlannedFiles;
import dev.assay.registry.state.Edit;
import dev.assay.registry.state.Graph;
import dev.assay.registry.state.Registry;
import dev.assay.registry.state.StoredModel;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;

/** Puts a project's models into the edit, and proves that they would run, on empty tables of the right shape. */
final class ModelSteps {
    private final Edit edit;
    private final EngineSettings engine;
    private final List<Finding> findings;
    private final List<Plan.Step> steps = new ArrayList<>();
    /** Empty for a table that has no shape, because of an error that has been reported. */
    private final Map<TableName, Optional<Schema>> schemas = new HashMap<>();

    ModelSteps(Edit edit, EngineSettings engine, List<Finding> findings) {
        this.edit = edit;
        this.engine = engine;
        this.findings = findings;
    }

    List<Plan.Step> steps() {
        return steps;
    }

    void add(ProjectFiles.ModelFile file) {
        String sql = file.file().content();
        Optional<StoredModel> old = edit.registry().model(file.table());
        Optional<ParsedSelect> select = reporting(file.file().path(), 0, () -> UserSql.parse(engine, sql));
        if (select.isEmpty()) {
            schemas.put(file.table(), Optional.empty());
        }
        edit.put(new StoredModel(
                file.table(),
                file.file().path(),
                sql,
                select.map(ParsedSelect::tables).orElse(List.of()),
                old.map(StoredModel::contract).orElse(null)));
        Action action = old.map(model -> model.sql().equals(sql) ? Action.UNCHANGED : Action.UPDATE)
                .orElse(Action.CREATE);
        if (action != Action.UNCHANGED) {
            edit.log(
                    file.table(),
                    action == Action.CREATE ? "created" : "changed",
                    file.file().path());
        }
        steps.add(new Plan.Step(file.table().toString(), action));
    }

    /** Models of other projects are checked too, where they are downstream of a change. */
    void check(Collection<TableName> changed) {
        Registry registry = edit.registry();
        Graph graph = new Graph(registry);
        registry.majors()
                .forEach(major ->
                        schemas.put(major.id().silver(), Optional.of(Layouts.silver(registry.datasetOf(major)))));
        graph.downstreamOf(changed).forEach(model -> schemaOf(model.table(), graph, List.of()));
    }

    /** Proves that the table rules of a contract of datasets would run. */
    void checkRules(ContractSteps.Step step) {
        Graph graph = edit.graph();
        for (Dataset dataset : step.contract().datasets()) {
            TableName silver = TableName.versioned(
                    Layer.SILVER, dataset.name(), step.contract().version().major());
            PlannedFiles own = PlannedFiles.none(Layouts.silver(dataset));
            Candidate shapes = new Candidate(own, Optional.of(own), name -> shapeOf(name, graph), List.of());
            findings.addAll(RuleFindings.of(
                    step.file().path(),
                    step.file().content(),
                    dataset,
                    TableRules.ofDataset(silver, dataset).defects(new DuckDbEngine(engine), shapes)));
        }
    }

    private PlannedFiles shapeOf(TableName name, Graph graph) {
        TableName table = graph.directory().resolve(name).table();
        if (table.layer() == Layer.BRONZE) {
            return PlannedFiles.none(Layouts.bronze(edit.registry().majorsOf(table.name()).stream()
                    .flatMap(major -> edit.registry().datasetOf(major).columns().stream())
                    .flatMap(column -> Stream.concat(Stream.of(column.name()), column.input().sourceNames().stream()))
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
        Optional<Schema> schema = bind(edit.registry().model(table).orElseThrow(), graph, path);
        schemas.put(table, schema);
        return schema;
    }

    private Optional<Schema> bind(StoredModel model, Graph graph, List<TableName> path) {
        Map<TableName, PlannedFiles> inputs = new HashMap<>();
        for (ParsedSelect.Reference read : UserSql.parse(engine, model.sql()).references()) {
            input(model, read, graph, path).ifPresent(schema -> inputs.put(read.table(), PlannedFiles.none(schema)));
        }
        if (!inputs.keySet().containsAll(model.reads())) {
            return Optional.empty();
        }
        return reporting(model.file(), 0, () -> {
            try (UserSql select = UserSql.bind(engine, new Cancellation(), model.sql(), inputs)) {
                return select.tableSchema();
            }
        });
    }

    private Optional<Schema> input(StoredModel model, ParsedSelect.Reference read, Graph graph, List<TableName> path) {
        Layer layer = model.table().layer();
        if (!layer.mayRead(read.table().layer())) {
            findings.add(Finding.error(
                    model.file(),
                    read.line(),
                    "A " + layer.label() + " model cannot read " + read.table() + ": it reads "
                            + (layer == Layer.GOLD ? "silver and gold" : "gold and platinum")
                            + ", so that no check is skipped."));
            return Optional.empty();
        }
        Optional<TableName> table = reporting(
                        model.file(), read.line(), () -> graph.directory().resolve(read.table()))
                .map(TableEntry::table);
        if (table.filter(path::contains).isPresent()) {
            String cycle = path.subList(path.indexOf(table.get()), path.size()).stream()
                    .map(TableName::toString)
                    .collect(Collectors.joining(" reads "));
            findings.add(Finding.error(
                    model.file(), read.line(), "These models form a cycle: " + cycle + " reads " + table.get() + "."));
            return Optional.empty();
        }
        return table.flatMap(found -> schemaOf(found, graph, path));
    }

    private <T> Optional<T> reporting(String file, int line, Supplier<T> work) {
        try {
            return Optional.of(work.get());
        } catch (AssayException e) {
            if (e.code().fault() == Fault.TRANSIENT || e.code().fault() == Fault.INTERNAL) {
                throw e;
            }
            findings.add(Finding.error(
                    file, e instanceof ParsedSelect.Refusal placed ? placed.line() : line, e.getMessage()));
            return Optional.empty();
        }
    }
}
