package dev.assay.project;

import dev.assay.api.registry.Project;
import dev.assay.contracts.model.Contract;
import dev.assay.contracts.model.Dataset;
import dev.assay.contracts.read.ContractReader;
import dev.assay.core.Layer;
import dev.assay.core.TableName;
import dev.assay.sql.guard.ParsedSelect;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A project's models and datasets, and which reads which. Tables of other projects are not in it. */
final class ProjectGraph {
    private final List<Project.File> files;
    private final Map<TableName, Member> members = new TreeMap<>();

    /** A model with its own contract, or a dataset with its contracts and its seed. */
    static final class Member {
        final TableName table;
        final Set<String> paths = new TreeSet<>();
        final Set<String> tags = new TreeSet<>();
        final Set<Member> parents = new LinkedHashSet<>();
        final Set<Member> children = new LinkedHashSet<>();
        private final Map<Compiled.Input, List<Member>> inputs = new LinkedHashMap<>();
        private boolean isDataset;

        private Member(TableName table) {
            this.table = table;
        }
    }

    ProjectGraph(List<Project.File> files, Function<Project.File, List<ParsedSelect.Reference>> references) {
        this.files = files;
        files.forEach(this::add);
        for (Project.File file : files.stream().filter(FileRole.MODEL::has).toList()) {
            modelOf(file).ifPresent(model -> references.apply(file).forEach(read -> link(model, file, read)));
        }
    }

    Collection<Member> members() {
        return members.values();
    }

    List<Project.File> filesFor(Set<Member> selected) {
        Set<String> paths =
                selected.stream().flatMap(member -> member.paths.stream()).collect(Collectors.toSet());
        Predicate<String> isLeftOut =
                folder -> holds(folder, files.stream().map(Project.File::path)) && !holds(folder, paths.stream());
        return files.stream()
                .filter(file -> paths.contains(file.path()) || FileRole.MACROS.has(file) || FileRole.SETTINGS.has(file))
                .map(file -> FileRole.SETTINGS.has(file) ? SettingsFile.forSelection(file, isLeftOut) : file)
                .toList();
    }

    private static boolean holds(String folder, Stream<String> paths) {
        String prefix = SettingsFile.folderOf(folder);
        return paths.anyMatch(path -> path.toLowerCase(Locale.ROOT).startsWith(prefix));
    }

    /** A dataset comes with another that its contract defines, but its seed does not. */
    List<Compiled.Input> inputsOutside(Set<Member> selected) {
        return selected.stream()
                .flatMap(member -> member.inputs.entrySet().stream())
                .filter(input -> input.getValue().stream()
                        .noneMatch(parent ->
                                selected.stream().anyMatch(each -> !Collections.disjoint(each.paths, parent.paths))))
                .map(Map.Entry::getKey)
                .toList();
    }

    private void add(Project.File file) {
        if (FileRole.SEED.has(file)) {
            datasetOf(FileRole.nameOf(file.path()), file);
        } else if (FileRole.MODEL.has(file)) {
            modelOf(file);
        } else if (FileRole.MODEL_CONTRACT.has(file)) {
            modelOf(file)
                    .ifPresent(model -> contractIn(file)
                            .ifPresent(contract -> contract.datasets().forEach(table -> tag(model, contract, table))));
        } else if (FileRole.CONTRACT.has(file)) {
            // One that cannot be read goes by its file's name, so that selecting it shows what is wrong.
            contractIn(file)
                    .ifPresentOrElse(
                            contract -> contract.datasets()
                                    .forEach(dataset -> datasetOf(dataset.name(), file)
                                            .ifPresent(member -> tag(member, contract, dataset))),
                            () -> datasetOf(FileRole.nameOf(file.path()), file));
        }
    }

    private static Optional<Contract> contractIn(Project.File file) {
        return ContractReader.read(file.path(), file.content()).contract();
    }

    private static void tag(Member member, Contract contract, Dataset dataset) {
        member.tags.addAll(contract.wording().tags());
        member.tags.addAll(dataset.wording().tags());
    }

    private Optional<Member> modelOf(Project.File file) {
        return member(file.path().substring(0, file.path().indexOf('/')), FileRole.nameOf(file.path()), file);
    }

    private Optional<Member> datasetOf(String name, Project.File file) {
        Optional<Member> dataset = member(Layer.SILVER.label(), name, file);
        dataset.ifPresent(member -> member.isDataset = true);
        return dataset;
    }

    private Optional<Member> member(String layer, String name, Project.File file) {
        Optional<Member> member = TableName.of(layer, name).map(table -> members.computeIfAbsent(table, Member::new));
        member.ifPresent(found -> found.paths.add(file.path()));
        return member;
    }

    private void link(Member model, Project.File file, ParsedSelect.Reference read) {
        List<Member> parents = meantBy(read.table());
        if (!parents.isEmpty()) {
            model.inputs.put(new Compiled.Input(read.table(), model.table, file.path(), read.line()), parents);
            model.parents.addAll(parents);
            parents.forEach(parent -> parent.children.add(model));
        }
    }

    /** A name may be a dataset's major or history, a model's history, or an alias of its oldest version. */
    private List<Member> meantBy(TableName name) {
        Member exact = members.get(name);
        if (exact != null) {
            return List.of(exact);
        }
        return members.values().stream()
                .filter(member -> member.isDataset
                        ? name.layer() == Layer.SILVER && member.table.name().equals(name.dataset())
                        : member.table.unversioned().equals(name)
                                || name.toString().equals(member.table + "_history"))
                .toList();
    }
}
