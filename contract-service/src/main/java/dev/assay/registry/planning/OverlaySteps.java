package dev.assay.registry.planning;

import dev.assay.api.registry.ModelOverlay;
import dev.assay.api.registry.ModelOverlay.Parent;
import dev.assay.api.registry.ModelOverlay.Settings;
import dev.assay.api.registry.Plan;
import dev.assay.api.registry.Project;
import dev.assay.contracts.model.Column;
import dev.assay.contracts.model.Constraints;
import dev.assay.contracts.model.Dataset;
import dev.assay.contracts.model.ForeignKey;
import dev.assay.contracts.model.Setting;
import dev.assay.contracts.read.ContractLines;
import dev.assay.core.Finding;
import dev.assay.core.Layer;
import dev.assay.core.TableName;
import dev.assay.models.ModelContract;
import dev.assay.quality.TableRules;
import dev.assay.registry.state.Edit;
import dev.assay.registry.state.Graph;
import dev.assay.registry.state.Registry;
import dev.assay.registry.state.StoredModel;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Decides the overlay of each of a project's models, once their SQL and contracts are in the edit. */
final class OverlaySteps {
    private final Edit edit;
    private final List<Finding> findings;
    private final Map<TableName, List<String>> notes = new LinkedHashMap<>();

    OverlaySteps(Edit edit, List<Finding> findings) {
        this.edit = edit;
        this.findings = findings;
    }

    /** @param folders empty if no assay.yaml was sent; then a model keeps what it had from there */
    void add(List<TableName> tables, Optional<FolderSettings> folders, List<ContractSteps.Step> contracts) {
        Registry registry = edit.registry();
        for (TableName table : tables) {
            registry.model(table).ifPresent(model -> {
                Settings offered =
                        folders.map(all -> all.of(model)).orElse(model.overlay().inherited());
                add(model, registry, offered, textOf(model, registry, contracts));
            });
        }
    }

    /** The models' steps, in which another overlay is an update too. */
    List<Plan.Step> into(List<Plan.Step> models) {
        Map<String, Plan.Step> steps = new LinkedHashMap<>();
        models.forEach(step -> steps.put(step.name(), step));
        notes.forEach((table, told) -> {
            Plan.Step step = steps.getOrDefault(table.toString(), new Plan.Step(table.toString(), Plan.Action.UPDATE));
            Plan.Action action = step.action() == Plan.Action.UNCHANGED ? Plan.Action.UPDATE : step.action();
            steps.put(step.name(), new Plan.Step(step.name(), action, step.diff(), step.builds(), told));
        });
        return List.copyOf(steps.values());
    }

    private void add(StoredModel model, Registry registry, Settings offered, Optional<Project.File> text) {
        Optional<Dataset> declared = registry.declaredBy(model);
        Optional<ContractLines> lines =
                declared.flatMap(own -> text.map(file -> ContractLines.of(file.content(), own.name())));
        Predicate<String> setsItself = key -> lines.filter(own -> own.sets(key)).isPresent();
        Settings inherited = offered.without(setsItself);
        List<Parent> parents = declared.flatMap(
                        own -> text.map(file -> parents(model.table(), own, file, registry.graph())))
                .orElse(List.of());
        boolean saysServe = inherited.serve() != null || setsItself.test(Setting.SERVE.key());
        Optional<String> stored = ModelContract.overlaid(
                        declared, model.table(), new ModelOverlay(inherited, false, parents, null))
                .filter(ModelContract::isView)
                .flatMap(view -> whyStored(model.table(), view, saysServe));
        ModelOverlay overlay = new ModelOverlay(inherited, stored.isPresent(), parents, null);
        if (overlay.equals(model.overlay())) {
            return;
        }
        edit.put(model.with(overlay));
        List<String> told = new ArrayList<>();
        if (!inherited.equals(model.overlay().inherited())) {
            String settings = inherited.equals(Settings.NONE)
                    ? "no setting"
                    : inherited.written().collect(Collectors.joining(", "));
            told.add("From assay.yaml it has " + settings + ".");
            edit.log(model.table(), "configured", settings);
        }
        stored.ifPresent(why -> told.add("It is a view that is stored like a table, since it " + why + "."));
        notes.put(model.table(), told);
    }

    /** Only a stored table can leave its readers the last good rows when a check fails. */
    private static Optional<String> whyStored(TableName table, Dataset view, boolean saysServe) {
        if (view.table().history()) {
            return Optional.of("has history");
        }
        if (!TableRules.ofModel(table, view).rules().isEmpty()
                || view.columns().stream()
                        .flatMap(Column::withParts)
                        .anyMatch(column ->
                                column.required() || !column.constraints().equals(Constraints.NONE))) {
            return Optional.of("has checks");
        }
        return Optional.of("is served")
                .filter(any ->
                        saysServe && view.table().serve() && table.layer().holdsModels());
    }

    private List<Parent> parents(TableName child, Dataset contract, Project.File file, Graph graph) {
        Set<Parent> parents = new LinkedHashSet<>();
        for (ForeignKey key : contract.foreignKeys()) {
            key.parentOfModel(contract.columns()).ifPresent(written -> {
                List<TableName> meanings = meanings(written, child.layer());
                meanings.stream()
                        // In a rule, a model's name without its major is the model itself.
                        .map(name -> name.equals(child.unversioned()) ? child : name)
                        .filter(name -> graph.findLive(name).isPresent())
                        .findFirst()
                        .ifPresentOrElse(
                                parent -> parents.add(new Parent(written, parent)),
                                () -> findings.add(Finding.error(
                                        file.path(),
                                        ContractLines.of(file.content(), contract.name())
                                                .ofColumn(key.columns().get(0)),
                                        "The foreign key from %s has no parent: there is no %s. `assay describe` lists the tables."
                                                .formatted(
                                                        key,
                                                        meanings.stream()
                                                                .map(TableName::toString)
                                                                .collect(Collectors.joining(" or "))))));
            });
        }
        return List.copyOf(parents);
    }

    /** Its own layer comes first. */
    private static List<TableName> meanings(String written, Layer own) {
        return TableName.find(written)
                .map(List::of)
                .orElseGet(() -> Stream.concat(
                                Stream.of(own), Stream.of(Layer.values()).filter(own::modelsMayRead))
                        .distinct()
                        .map(layer -> new TableName(layer, written))
                        .toList());
    }

    /** The file that was sent, since to spell out a default is no new version, and leaves the stored text as it is. */
    private static Optional<Project.File> textOf(
            StoredModel model, Registry registry, List<ContractSteps.Step> contracts) {
        return registry.contractOf(model)
                .map(stored -> contracts.stream()
                        .filter(step -> step.action() != Plan.Action.REFUSE
                                && step.model().equals(Optional.of(model.table()))
                                && step.contract().version().equals(stored.version()))
                        .map(ContractSteps.Step::file)
                        .findFirst()
                        .orElseGet(() -> new Project.File(
                                stored.stored().file(), stored.stored().source())));
    }
}
