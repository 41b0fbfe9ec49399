package dev.assay.sandbox.modeltests;

import dev.assay.api.registry.Project;
import dev.assay.contracts.model.Contract;
import dev.assay.contracts.model.Dataset;
import dev.assay.contracts.read.ContractReader;
import dev.assay.contracts.read.ContractReading;
import dev.assay.core.Finding;
import dev.assay.core.Layer;
import dev.assay.core.TableName;
import dev.assay.models.ModelContract;
import dev.assay.models.ModelHistory;
import dev.assay.project.FileRole;
import dev.assay.tables.Layouts;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;

/** The tables that a project's own files define, as far as they can be known without a registry. */
final class ProjectTables {
    private final Map<TableName, Schema> datasets = new TreeMap<>();
    private final Map<TableName, Project.File> models = new TreeMap<>();

    ProjectTables(Project project, List<Finding> findings) {
        List<Contract> contracts = new ArrayList<>();
        for (Project.File file : project.files()) {
            String path = file.path().toLowerCase(Locale.ROOT);
            if (FileRole.CONTRACT.has(file)) {
                ContractReading reading = ContractReader.read(file.path(), file.content());
                reading.findings().stream().filter(Finding::refuses).forEach(findings::add);
                reading.contract().ifPresent(contracts::add);
            } else if (path.endsWith(".sql")) {
                TableName.of(path.replaceFirst("/.*", ""), stem(path)).ifPresent(table -> {
                    Project.File other = models.putIfAbsent(table, file);
                    if (other != null) {
                        findings.add(
                                Finding.error(file.path(), 0, other.path() + " is " + table + " too. Rename one."));
                    }
                });
            }
        }
        project.files().stream().filter(FileRole.MODEL_CONTRACT::has).forEach(this::addHistory);
        contracts.sort(Comparator.comparing(Contract::version));
        contracts.forEach(contract -> contract.datasets()
                .forEach(dataset -> add(dataset, contract.version().major())));
    }

    /** A file's name without its folders and its ending. */
    static String stem(String path) {
        return path.replaceFirst(".*/", "").replaceFirst("\\.[^.]*$", "");
    }

    /** A name without {@code _vN} stands for the oldest major. Any name that is not the project's stands for itself. */
    TableName resolve(TableName name) {
        return Stream.concat(datasets.keySet().stream(), models.keySet().stream())
                .filter(table -> table.equals(name)
                        || (table.layer() == name.layer() && table.stem().equals(name.name())))
                .min(Comparator.comparing(table -> table.major().orElse(-1)))
                .orElse(name);
    }

    Optional<Schema> dataset(TableName table) {
        return Optional.ofNullable(datasets.get(table));
    }

    Optional<Project.File> model(TableName table) {
        return Optional.ofNullable(models.get(table));
    }

    Collection<TableName> models() {
        return models.keySet();
    }

    /** Unless a case gives its rows, a history has its model's, each as a version that has not ended. */
    private void addHistory(Project.File contract) {
        String path = contract.path().toLowerCase(Locale.ROOT);
        TableName.of(path.replaceFirst("/.*", ""), stem(path))
                .filter(model -> ContractReader.read(contract.path(), contract.content())
                        .contract()
                        .flatMap(read -> ModelContract.datasetOf(read, model))
                        .filter(dataset -> dataset.table().history())
                        .isPresent())
                .ifPresent(model -> ModelHistory.tableOf(model)
                        .ifPresent(history -> models.putIfAbsent(
                                history, new Project.File(contract.path(), ModelHistory.sqlOf(model)))));
    }

    private void add(Dataset dataset, int major) {
        datasets.put(TableName.versioned(Layer.SILVER, dataset.name(), major), Layouts.silver(dataset));
        if (dataset.table().history()) {
            datasets.put(TableName.history(dataset.name(), major), Layouts.history(dataset));
        }
    }
}
