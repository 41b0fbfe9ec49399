package dev.assay.registry.planning;

import dev.assay.api.registry.Plan;
import dev.assay.api.registry.Project;
import dev.assay.api.registry.Rename;
import dev.assay.contracts.diff.Bump;
import dev.assay.contracts.model.Contract;
import dev.assay.contracts.model.Dataset;
import dev.assay.contracts.model.Setting;
import dev.assay.contracts.read.ContractReader;
import dev.assay.core.Finding;
import dev.assay.core.Layer;
import dev.assay.core.TableName;
import dev.assay.models.ModelContract;
import dev.assay.models.ModelHistory;
import dev.assay.registry.lifecycle.Renamings;
import dev.assay.registry.notices.ChangeNotices;
import dev.assay.registry.state.Edit;
import dev.assay.registry.state.Graph;
import dev.assay.registry.state.ModelHistories;
import dev.assay.registry.state.Registry;
import dev.assay.registry.state.Renames;
import dev.assay.registry.state.StoredContract;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Finds what a project's contracts rename, and puts that into the edit before anything else. */
final class RenameSteps {
    private static final String KEY = Setting.RENAMED_FROM.key();

    private final Edit edit;
    private final Registry before;
    private final ProjectFiles files;
    private final List<Finding> findings;
    private final Map<Rename, Project.File> renames = new LinkedHashMap<>();

    private Registry renamed;

    private record Read(Project.File file, Contract contract) {}

    /** @param from a dataset goes by its bronze table, as does {@code to} */
    private record Wish(Read in, TableName from, TableName to) {
        boolean ofDataset() {
            return to.layer() == Layer.BRONZE;
        }
    }

    RenameSteps(Edit edit, ProjectFiles files, List<Finding> findings) {
        this.edit = edit;
        this.before = edit.registry();
        this.renamed = before;
        this.files = files;
        this.findings = findings;
    }

    /** With the file that asks for each. */
    Map<Rename, Project.File> renames() {
        return renames;
    }

    /** False if one is refused. */
    boolean enter() {
        int earlier = findings.size();
        List<Read> contracts = files.contracts.stream().anyMatch(RenameSteps::mayRename)
                ? files.contracts.stream().flatMap(RenameSteps::read).toList()
                : List.of();
        // The newest version first, since a project may keep each live major in a file of its own.
        contracts.stream()
                .sorted(Comparator.comparing((Read read) -> read.contract().version())
                        .reversed())
                .flatMap(read -> read.contract().datasets().stream()
                        .flatMap(dataset -> wish(read, dataset, TableName.bronze(dataset.name()))))
                .forEach(wish -> consider(
                        wish,
                        contracts.stream()
                                .anyMatch(read -> bringsBack(read, wish.from().name()))));
        for (ProjectFiles.ModelFile file : files.modelContracts) {
            Stream.of(file.file())
                    .filter(RenameSteps::mayRename)
                    .flatMap(RenameSteps::read)
                    .flatMap(read -> ModelContract.datasetOf(read.contract(), file.table()).stream()
                            .flatMap(dataset -> wish(read, dataset, file.table())))
                    .forEach(wish -> consider(
                            wish,
                            files.models.stream()
                                    .anyMatch(model -> model.table().equals(wish.from()))));
        }
        renamed = edit.registry();
        return findings.size() == earlier;
    }

    /** As it was before the project, but with the new names, so that the project's changes can be held against it. */
    Registry registry() {
        return renamed;
    }

    List<Plan.Renamed> steps() {
        return renames.keySet().stream()
                .map(rename -> new Plan.Renamed(rename.oldName(), rename.newName()))
                .toList();
    }

    Map<TableName, TableName> tables() {
        Map<TableName, TableName> tables = new TreeMap<>();
        renames.keySet().forEach(rename -> tables.putAll(rename.tables()));
        return tables;
    }

    /** Those whose contracts are read otherwise from now on: the renamed ones, and those with a foreign key to one. */
    Stream<String> datasets() {
        return renamed.majors().stream()
                .filter(major -> renamed.contractOf(major).stored().revision() == edit.revision())
                .map(major -> major.id().dataset());
    }

    /** To be called once the project is in the edit. */
    void tell() {
        Graph graph = edit.graph();
        renames.keySet()
                .forEach(rename -> new ChangeNotices(edit)
                        .renamed(
                                rename,
                                rename.tables().keySet().stream()
                                        .filter(graph::has)
                                        .toList()));
    }

    /** Silver would look for the stored rows under names that they do not have yet. A rebuild makes the same checks. */
    boolean allowPreviews(List<ContractSteps.Step> steps) {
        if (!renamed.renames().movesADataset()) {
            return true;
        }
        steps.stream()
                .filter(step -> step.model().isEmpty()
                        && step.gate()
                                .diff()
                                .filter(diff -> diff.requiredBump().compareTo(Bump.PATCH) > 0)
                                .isPresent())
                .forEach(
                        step -> findings.add(
                                new Finding(
                                        Finding.Severity.WARNING,
                                        step.file().path(),
                                        0,
                                        "Beside the rename of a dataset its changes are not tried on the stored rows; the run checks them instead.")));
        return false;
    }

    private Stream<Wish> wish(Read read, Dataset dataset, TableName to) {
        String written = dataset.table().renamedFrom();
        if (written == null) {
            return Stream.empty();
        }
        TableName from = TableName.find(written).orElseGet(() -> new TableName(to.layer(), written));
        if (from.layer() != to.layer()) {
            error(
                    read.file(),
                    to.layer() == Layer.BRONZE
                            ? KEY + " takes the dataset's old name alone, as in `" + KEY + ": " + from.dataset() + "`."
                            : from + " cannot become " + to + ": a model stays in its layer, where its files are. Take "
                                    + KEY + " out to build it anew.");
            return Stream.empty();
        }
        return Stream.of(new Wish(read, from, to));
    }

    /** @param declaresOld whether the project still has something of the old name */
    private void consider(Wish wish, boolean declaresOld) {
        boolean entered = renames.keySet().stream()
                .anyMatch(rename ->
                        rename.from().equals(wish.from()) && rename.to().equals(wish.to()));
        if (entered || wish.from().equals(wish.to()) || !isStored(wish.from()) || wasApplied(wish)) {
            return;
        }
        Rename rename = new Rename(
                edit.revision(),
                wish.from(),
                wish.to(),
                wish.ofDataset() ? majorsOf(wish.from().name()) : List.of());
        objection(wish, rename, declaresOld)
                .ifPresentOrElse(
                        why -> error(
                                wish.in().file(),
                                rename.oldName() + " cannot be renamed to " + rename.newName() + ": " + why),
                        () -> {
                            new Renamings(edit).begin(rename);
                            renames.put(rename, wish.in().file());
                            takeHistoryAlong(wish);
                        });
    }

    private void takeHistoryAlong(Wish model) {
        new ModelHistories(before)
                .storedFor(model.from(), model.in().contract().id())
                .ifPresent(history -> ModelHistory.tableOf(model.to())
                        .ifPresentOrElse(
                                to -> consider(new Wish(model.in(), history, to), false),
                                () -> error(
                                        model.in().file(),
                                        model.to() + " leaves no room for _history. Shorten it to 55 characters.")));
    }

    /** Then whatever has the old name now is a later one. */
    private boolean wasApplied(Wish wish) {
        Stream<Dataset> inForce = wish.ofDataset()
                ? before.majorsOf(wish.to().name()).stream().map(before::datasetOf)
                : before.model(wish.to()).flatMap(before::datasetOf).stream();
        return isStored(wish.to())
                && (before.renames()
                                .formerNames()
                                .getOrDefault(wish.to(), List.of())
                                .contains(wish.from())
                        || inForce.flatMap(dataset ->
                                        Stream.ofNullable(dataset.table().renamedFrom()))
                                .anyMatch(
                                        List.of(wish.from().name(), wish.from().toString())::contains));
    }

    private Optional<String> objection(Wish wish, Rename rename, boolean declaresOld) {
        Graph graph = before.graph();
        if (isStored(wish.to())) {
            return Optional.of(
                    graph.has(wish.to())
                            ? "that name is in use. Choose another, or free it in an apply of its own; a swap goes by way of a third name. If no rename is meant, take "
                                    + KEY + " out."
                            : "something of that name was removed, and its data kept. Choose another name, or apply that again and remove it with --purge.");
        }
        Optional<TableName> taken =
                rename.tables().keySet().stream().filter(this::isStored).findFirst();
        if (taken.isPresent()) {
            return Optional.of("it needs the name " + taken.get() + ", which a model has. Choose another.");
        }
        if (!wish.ofDataset()
                && graph.has(wish.from())
                && before.model(wish.from()).isEmpty()) {
            return Optional.of("that is a dataset's table. Put " + KEY + " into the dataset's contract.");
        }
        if (declaresOld) {
            return Optional.of("the project still has " + rename.oldName()
                    + ". Take that out; a new one can have the name from the next apply on.");
        }
        return edit.registry().renames().unfinished().stream()
                .filter(other -> other.concerns(wish.from()) || other.concerns(wish.to()))
                .findFirst()
                .map(other -> other.revision() == edit.revision()
                        ? "this project also renames " + other.oldName() + " to " + other.newName()
                                + ". Keep one of the two."
                        : Renames.stillMoving(other))
                .or(() -> wish.ofDataset() ? versionObjection(wish) : Optional.empty());
    }

    /** The gate cannot tell, since it sees the earlier versions under the new name. */
    private Optional<String> versionObjection(Wish wish) {
        Contract next = wish.in().contract();
        List<StoredContract> versions = describing(wish.from().name());
        if (!versions.isEmpty()
                && versions.stream().noneMatch(stored -> stored.id().equals(next.id()))) {
            return Optional.of("it belongs to the contract " + versions.get(0).id() + ". Keep that id.");
        }
        return versions.stream()
                .filter(stored -> stored.isFinal()
                        && stored.id().equals(next.id())
                        && stored.version().major() == next.version().major())
                .map(stored -> Bump.MINOR.raise(stored.version()))
                .max(Comparator.naturalOrder())
                .filter(needed -> next.version().compareTo(needed) < 0)
                .map(needed -> "that takes a minor version. Make this " + needed + ".");
    }

    private boolean isStored(TableName table) {
        return before.graph().has(table)
                || before.renames().kept().contains(table)
                || (table.layer() == Layer.BRONZE && !describing(table.name()).isEmpty());
    }

    private List<Integer> majorsOf(String dataset) {
        return describing(dataset).stream()
                .map(stored -> stored.version().major())
                .distinct()
                .sorted()
                .toList();
    }

    private List<StoredContract> describing(String dataset) {
        return before.contracts().stream()
                .filter(stored -> !ContractReader.isOfAModel(stored.stored().file())
                        && stored.contract().dataset(dataset).isPresent())
                .toList();
    }

    /** A published version's own text is read with the new name, and so does not. */
    private boolean bringsBack(Read read, String dataset) {
        return read.contract().dataset(dataset).isPresent()
                && before.version(read.contract().id(), read.contract().version())
                        .filter(stored -> stored.isFinal()
                                && stored.stored()
                                        .source()
                                        .equals(ContractReader.toStore(
                                                read.file().content())))
                        .isEmpty();
    }

    private static boolean mayRename(Project.File file) {
        return file.content().contains(KEY);
    }

    /** Its errors are reported when it is read for the gate. */
    private static Stream<Read> read(Project.File file) {
        return ContractReader.read(file.path(), file.content())
                .contract()
                .map(contract -> new Read(file, contract))
                .stream();
    }

    private void error(Project.File file, String message) {
        int line = TextLines.first(file.content(), text -> text.contains(KEY));
        findings.add(Finding.error(file.path(), line, message));
    }
}
