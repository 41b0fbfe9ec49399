package dev.assay.registry.planning;

import dev.assay.api.registry.Project;
import dev.assay.api.registry.Rename;
import dev.assay.api.sources.Source;
import dev.assay.core.Finding;
import dev.assay.core.TableName;
import dev.assay.engine.Engine;
import dev.assay.quality.TableRules;
import dev.assay.registry.state.Graph;
import dev.assay.registry.state.Major;
import dev.assay.registry.state.Registry;
import dev.assay.registry.state.Renames;
import dev.assay.registry.state.StoredModel;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/** Holds the edited registry against what has been renamed, now or earlier. */
record RenameChecks(Registry before, Registry after, ProjectFiles files) {
    /** @param renames this edit's, with the file that asks for each */
    List<Finding> all(Map<Rename, Project.File> renames, Engine engine) {
        List<Finding> findings = new ArrayList<>();
        if (!after.renames().all().isEmpty()) {
            renames.forEach((rename, file) -> findings.addAll(readers(rename, file, engine)));
            findings.addAll(reusedNames());
            findings.addAll(sources());
        }
        return findings;
    }

    /** An old name may also have come to mean another table, as an alias can, and then the SQL would still run. */
    private List<Finding> readers(Rename rename, Project.File asking, Engine engine) {
        Graph old = before.graph();
        Graph now = after.graph();
        List<Finding> findings = new ArrayList<>();
        rename.tables().forEach((to, from) -> {
            Predicate<TableName> stale =
                    name -> old.tableOf(name).equals(from) && !now.tableOf(name).equals(to);
            for (StoredModel model : after.models()) {
                boolean here =
                        files.models.stream().anyMatch(file -> file.table().equals(model.table()));
                model.dependencies().stream()
                        .filter(stale)
                        .forEach(name -> findings.add(Finding.error(
                                here ? model.file() : asking.path(),
                                0,
                                "%s still reads %s, which becomes %s. %s"
                                        .formatted(
                                                model.table(),
                                                name,
                                                newNameFor(name, to, now),
                                                here
                                                        ? "Use the new name."
                                                        : "Add " + model.file()
                                                                + " to this project, with the new name."))));
            }
        });
        for (Major major : after.majors().stream().filter(Major::isFed).toList()) {
            TableRules.ofDataset(major.id().silver(), after.datasetOf(major)).otherTables(engine).stream()
                    .filter(name -> rename.tables().containsValue(old.tableOf(name))
                            && !rename.tables().containsKey(now.tableOf(name)))
                    .forEach(name -> findings.add(Finding.error(
                            asking.path(),
                            0,
                            "A rule of %s still reads %s, which is renamed. Add a version of the contract %s with the new name to this project."
                                    .formatted(major.id(), name, major.contractId()))));
        }
        return findings;
    }

    private static TableName newNameFor(TableName written, TableName table, Graph now) {
        TableName alias = table.unversioned();
        return written.major().isEmpty() && now.tableOf(alias).equals(table) ? alias : table;
    }

    /** A stale checkout looks just like a project that means to use the name again. */
    private List<Finding> reusedNames() {
        Graph old = before.graph();
        Graph now = after.graph();
        List<Finding> findings = new ArrayList<>();
        for (Rename rename : before.renames().all()) {
            TableName name = rename.from();
            if (old.has(name) || !now.has(name) || after.renames().moving().containsKey(name)) {
                continue;
            }
            String file = after.model(name)
                    .map(StoredModel::file)
                    .orElseGet(
                            () -> after.contractOf(after.majorsOf(name.name()).get(0))
                                    .stored()
                                    .file());
            if (before.renames().unfinished().contains(rename)) {
                findings.add(Finding.error(file, 0, "The name is not free yet: " + Renames.stillMoving(rename)));
            } else if (old.directory().entries().stream()
                    .anyMatch(entry -> entry.formerNames().contains(name))) {
                findings.add(new Finding(
                        Finding.Severity.WARNING,
                        file,
                        0,
                        "%s was renamed to %s, and this makes a new one, with none of its past. If that is not meant, bring your checkout up to date."
                                .formatted(rename.oldName(), rename.newName())));
            }
        }
        return findings;
    }

    /** A source with no name of its own has its dataset's, and a source under another name would read everything again. */
    private List<Finding> sources() {
        String file =
                files.settings.isEmpty() ? "assay.yaml" : files.settings.get(0).path();
        Map<TableName, List<TableName>> formerNames = after.renames().formerNames();
        List<Finding> findings = new ArrayList<>();
        for (Source source : after.sources()) {
            boolean namedForDataset = source.name().equals(source.dataset());
            Optional<Source> was = before.source(source.name());
            if (namedForDataset && was.isEmpty()) {
                formerNames.getOrDefault(TableName.bronze(source.onlyDataset()), List.of()).stream()
                        .flatMap(former -> after.source(former.name()).stream())
                        .filter(twin -> source.onlyDataset().equals(twin.dataset())
                                && twin.place().getClass() == source.place().getClass())
                        .forEach(twin -> findings.add(Finding.error(
                                file,
                                0,
                                "The source of %s is registered as %s. Give it `name: %2$s`, or it would read everything again; a second source needs another name."
                                        .formatted(source.dataset(), twin.name()))));
            }
            was.filter(other -> namedForDataset
                            && other.dataset() != null
                            && !source.onlyDataset().equals(other.dataset())
                            && before.renames()
                                    .formerNames()
                                    .getOrDefault(TableName.bronze(other.onlyDataset()), List.of())
                                    .contains(TableName.bronze(source.onlyDataset())))
                    .ifPresent(other -> findings.add(Finding.error(
                            file,
                            0,
                            "The source %s feeds %s, which was renamed from %1$s. Write `dataset: %2$s` and `name: %1$s`, or give a new source a name of its own."
                                    .formatted(source.name(), other.dataset()))));
        }
        return findings;
    }
}
