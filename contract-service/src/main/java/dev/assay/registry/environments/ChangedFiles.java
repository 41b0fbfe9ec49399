package dev.assay.registry.environments;

import dev.assay.api.registry.Plan;
import dev.assay.api.registry.Project;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The part of a project that differs from production. The rest is read from there, as that moves on. */
public record ChangedFiles(Project whole, Plan plan) {
    public Project project() {
        Set<String> contracts = plan.contracts().stream()
                .filter(step -> step.action() != Plan.Action.UNCHANGED)
                .map(Plan.ContractStep::file)
                .collect(Collectors.toSet());
        Set<String> models = changed(plan.models()).collect(Collectors.toSet());
        boolean settings = Stream.concat(changed(plan.sources()), changed(plan.consumers()))
                .findAny()
                .isPresent();
        return new Project(
                whole.files().stream()
                        .filter(file -> contracts.contains(file.path())
                                || models.contains(file.path()
                                        .toLowerCase(Locale.ROOT)
                                        .replaceFirst("^([^/]+)/(?:.*/)?([^/]+)\\.sql$", "$1.$2"))
                                || (settings && file.path().matches("(?i)assay\\.ya?ml")))
                        .toList(),
                whole.folder(),
                whole.accept());
    }

    public List<String> subjects() {
        return Stream.of(
                        plan.contracts().stream()
                                .filter(step -> step.action() != Plan.Action.UNCHANGED)
                                .map(step -> "contract " + step.id() + " " + step.version()),
                        changed(plan.models()).map(name -> "model " + name),
                        changed(plan.sources()).map(name -> "source " + name),
                        changed(plan.consumers()).map(name -> "consumer " + name))
                .flatMap(Function.identity())
                .toList();
    }

    private static Stream<String> changed(List<Plan.Step> steps) {
        return steps.stream()
                .filter(step -> step.action() != Plan.Action.UNCHANGED)
                .map(Plan.Step::name);
    }
}
