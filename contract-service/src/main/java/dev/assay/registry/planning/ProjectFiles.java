package dev.assay.registry.planning;

import dev.assay.api.registry.Project;
import dev.assay.core.Finding;
import dev.assay.core.Labelled;
import dev.assay.core.Layer;
import dev.assay.core.TableName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** A project's files, sorted by what their paths say they are. */
final class ProjectFiles {
    final List<Project.File> contracts = new ArrayList<>();
    final List<ModelFile> models = new ArrayList<>();
    final List<ModelFile> modelContracts = new ArrayList<>();
    final List<Project.File> settings = new ArrayList<>();

    private final Map<TableName, Project.File> sqlFiles = new HashMap<>();
    private final Map<TableName, Project.File> contractFiles = new HashMap<>();
    private final List<Finding> findings;

    record ModelFile(TableName table, Project.File file) {}

    ProjectFiles(Project project, List<Finding> findings) {
        this.findings = findings;
        project.files().forEach(this::sort);
    }

    private void sort(Project.File file) {
        String path = file.path().toLowerCase(Locale.ROOT);
        String folder = path.substring(0, Math.max(path.indexOf('/'), 0));
        boolean document = path.matches(".*\\.(ya?ml|json)");
        Optional<Layer> layer = Labelled.find(Layer.class, folder);
        if (file.content().indexOf('\0') >= 0) {
            findings.add(Finding.error(file.path(), 0, "It is not text. Save it as UTF-8."));
        } else if (path.matches("assay\\.ya?ml")) {
            settings.add(file);
        } else if (folder.equals("contracts") && document) {
            contracts.add(file);
        } else if (layer.filter(found -> found.holdsModels() || found == Layer.SILVER)
                        .isPresent()
                && (document || path.endsWith(".sql"))) {
            addModel(layer.get(), file, document);
        } else if (layer.isPresent() && path.endsWith(".sql")) {
            findings.add(Finding.error(
                    file.path(), 0, "Models live in silver/, gold/ and platinum/. Move it to one of those."));
        } else if (!folder.equals("tests")) {
            findings.add(new Finding(
                    Finding.Severity.NOT_ENFORCED, file.path(), 0, "This release does not read this file."));
        }
    }

    private void addModel(Layer layer, Project.File file, boolean contract) {
        String name = file.path().replaceFirst(".*/", "").replaceFirst("\\.[^.]*$", "");
        Optional<TableName> table = TableName.of(layer.label(), name);
        if (table.isEmpty()) {
            findings.add(Finding.error(
                    file.path(), 0, "The file's name is the table's, and must be " + TableName.NAME_RULE + "."));
            return;
        }
        Project.File other = (contract ? contractFiles : sqlFiles).putIfAbsent(table.get(), file);
        if (other == null) {
            (contract ? modelContracts : models).add(new ModelFile(table.get(), file));
        } else {
            findings.add(Finding.error(
                    file.path(),
                    0,
                    other.path() + " is " + table.get() + " too: subfolders don't change names. Rename one."));
        }
    }
}
