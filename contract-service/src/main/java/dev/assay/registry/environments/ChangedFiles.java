package dev.assay.registry.environments;

import dev.assay.api.registry.Plan;
import dev.assay.api.registry.Project;
import dev.assay.project.FileRole;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The part of a project that differs from production, as it is written. The rest is read from there, as that moves on.
 *
 * @param plans with the environment's variables, and with production's if those give other SQL
 */
public record ChangedFiles(Project whole, List<Plan> plans) {
    public Project project() {
        Set<String> contracts = changedContracts().map(Plan.ContractStep::file).collect(Collectors.toSet());
        Set<String> models = changed(Plan::models).collect(Collectors.toSet());
        Predicate<Project.File> differs = file -> contracts.contains(file.path())
                || models.contains(file.path()
                        .toLowerCase(Locale.ROOT)
                        .replaceFirst("^([^/]+)/(?:.*/)?([^/]+)\\.(?:sql|ya?ml|json)$", "$1.$2"));
        // A model needs the macros, the variables and its folder's settings.
        boolean hasModels = whole.files().stream()
                .filter(differs)
                .anyMatch(file -> FileRole.MODEL.has(file) || FileRole.MODEL_CONTRACT.has(file));
        boolean hasSettings = hasModels
                || Stream.concat(changed(Plan::sources), changed(Plan::consumers))
                        .findAny()
                        .isPresent();
        return whole.with(whole.files().stream()
                .filter(file -> differs.test(file)
                        || (hasModels && FileRole.MACROS.has(file))
                        || (hasSettings && FileRole.SETTINGS.has(file)))
                .toList());
    }

    public List<String> subjects() {
        return Stream.of(
                        changedContracts().map(step -> "contract " + step.id() + " " + step.version()),
                        changed(Plan::models).map(name -> "model " + name),
                        changed(Plan::sources).map(name -> "source " + name),
                        changed(Plan::consumers).map(name -> "consumer " + name))
                .flatMap(Function.identity())
                .distinct()
                .toList();
    }

    private Stream<Plan.ContractStep> changedContracts() {
        return plans.stream()
                .flatMap(plan -> plan.contracts().stream())
                .filter(step -> step.action() != Plan.Action.UNCHANGED);
    }

    private Stream<String> changed(Function<Plan, List<Plan.Step>> steps) {
        return plans.stream()
                .flatMap(plan -> steps.apply(plan).stream())
                .filter(step -> step.action() != Plan.Action.UNCHANGED)
                .map(Plan.Step::name);
    }
}
