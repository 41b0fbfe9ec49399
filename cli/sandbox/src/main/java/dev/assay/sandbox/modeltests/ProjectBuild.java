package dev.assay.sandbox.modeltests;

import dev.assay.api.batches.Verdict;
import dev.assay.api.registry.Project;
import dev.assay.contracts.model.Contract;
import dev.assay.contracts.read.ContractReader;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.core.Finding;
import dev.assay.core.TableName;
import dev.assay.engine.EngineSettings;
import dev.assay.sandbox.TrialLake;
import dev.assay.sql.guard.ParsedSelect;
import dev.assay.tables.PlannedFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Builds a compiled project's tables with no stack: each dataset from one file, as its first batch. It runs no model's gates. */
public final class ProjectBuild implements AutoCloseable {
    private final ProjectTables tables;
    private final List<Contract> contracts;
    private final Feeds feeds;
    private final TrialLake lake;
    private final ModelRunner runner;
    private final Map<TableName, PlannedFiles> built = new HashMap<>();
    private final Map<TableName, AssayException> failures = new HashMap<>();
    private final Set<TableName> underWay = new HashSet<>();
    private final Set<String> loaded = new HashSet<>();

    @FunctionalInterface
    public interface Feeds {
        Optional<Path> fileFor(String dataset) throws IOException;
    }

    public ProjectBuild(Project project, EngineSettings settings, Feeds feeds) throws IOException {
        List<Finding> findings = new ArrayList<>();
        this.tables = new ProjectTables(project, findings);
        if (!findings.isEmpty()) {
            throw new AssayException(ErrorCode.PROJECT_REFUSED, inWords(findings));
        }
        this.contracts = project.files().stream()
                .filter(file -> file.path().startsWith("contracts/"))
                .map(file -> ContractReader.read(file.path(), file.content()).orThrow())
                .toList();
        this.feeds = feeds;
        this.runner = new ModelRunner(settings);
        this.lake = new TrialLake();
    }

    public Collection<TableName> models() {
        return tables.models();
    }

    /** @throws AssayException with MODEL_FAILED, if it or a table above it cannot be built */
    public PlannedFiles rows(TableName name) throws IOException {
        TableName table = tables.resolve(name);
        if (!built.containsKey(table) && !failures.containsKey(table)) {
            if (!underWay.add(table)) {
                throw failure("The models form a cycle through " + table + ".");
            }
            try {
                Optional<Project.File> model = tables.model(table);
                built.put(table, model.isPresent() ? build(table, model.get()) : load(table));
            } catch (CaseError e) {
                failures.put(table, failure(inWords(e.findings())));
            } catch (AssayException e) {
                failures.put(table, failure(e.usersFault()));
            }
        }
        return Optional.ofNullable(built.get(table))
                .orElseThrow(() -> failures.getOrDefault(table, failure(table + " was not built.")));
    }

    @Override
    public void close() {
        lake.close();
    }

    private PlannedFiles build(TableName table, Project.File model) throws IOException {
        Map<TableName, PlannedFiles> inputs = new HashMap<>();
        for (ParsedSelect.Reference read : runner.references(model)) {
            inputs.put(read.table(), rows(read.table()));
        }
        return runner.run(table, model, inputs);
    }

    private PlannedFiles load(TableName table) throws IOException {
        String dataset = table.dataset();
        Contract contract = contracts.stream()
                .filter(each -> each.dataset(dataset).isPresent()
                        && tables.dataset(table).isPresent())
                .filter(each -> each.version().major() == table.major().orElse(-1))
                .findFirst()
                .orElseThrow(() -> failure("No contract or model of this project defines " + table + "."));
        if (!loaded.contains(dataset)) {
            Path file = feeds.fileFor(dataset)
                    .orElseThrow(() -> failure("There are no rows for the dataset " + dataset + "."));
            Verdict verdict = lake.check(
                            contract.dataset(dataset).orElseThrow(),
                            contract.version(),
                            List.of(lake.original(String.valueOf(file.getFileName()), file)))
                    .verdict();
            if (verdict.blocked()) {
                throw failure("The rows of " + dataset + " are blocked: " + verdict.blockedBecause()
                        + verdict.rejections().stream()
                                .map(each -> " ("
                                        + Optional.ofNullable(each.column()).orElse("a line") + ": " + each.reason()
                                        + ")")
                                .collect(Collectors.joining()));
            }
            loaded.add(dataset);
        }
        return lake.rows(table);
    }

    private static String inWords(List<Finding> findings) {
        return findings.stream().map(Finding::toString).collect(Collectors.joining("\n"));
    }

    private static AssayException failure(String message) {
        return new AssayException(ErrorCode.MODEL_FAILED, message);
    }
}
