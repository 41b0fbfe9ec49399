package dev.assay.registry.rest;

import dev.assay.api.access.AccessRole;
import dev.assay.api.access.Caller;
import dev.assay.api.checks.Acceptance;
import dev.assay.api.environments.Environment;
import dev.assay.api.environments.OpenEnvironment;
import dev.assay.api.environments.Trial;
import dev.assay.api.registry.Done;
import dev.assay.api.registry.Plan;
import dev.assay.api.registry.Project;
import dev.assay.client.ApiClient;
import dev.assay.contracts.model.Span;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.core.TableName;
import dev.assay.kit.access.Access;
import dev.assay.kit.config.ServiceConfig;
import dev.assay.project.Compiled;
import dev.assay.registry.access.DeveloperScope;
import dev.assay.registry.environments.Basis;
import dev.assay.registry.environments.Change;
import dev.assay.registry.environments.ChangedFiles;
import dev.assay.registry.environments.EnvironmentStore;
import dev.assay.registry.environments.StoredEnvironment;
import dev.assay.registry.environments.Trials;
import dev.assay.registry.planning.Planner;
import dev.assay.registry.planning.Previewer;
import dev.assay.registry.state.Edit;
import dev.assay.registry.state.Graph;
import dev.assay.registry.state.ModelDefinitions;
import dev.assay.registry.state.Registry;
import dev.assay.registry.store.RegistryStore;
import dev.assay.registry.workflow.RunDispatcher;
import jakarta.inject.Singleton;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Builds a project's changes beside production. Its edits of the registry are never saved, so nobody is told. */
@Singleton
public class Environments {
    private static final String NAME = "[A-Za-z0-9][A-Za-z0-9._-]{0,62}";

    private final Access access;
    private final Changes changes;
    private final RegistryStore registry;
    private final EnvironmentStore store;
    private final Trials trials;
    private final Planner planner;
    private final ApiClient services;
    private final RunDispatcher runs;
    private final Span lifetime;

    private record Planned(Plan plan, Basis basis) {}

    private record Built(Plan plan, Basis basis, Trial.Result result, Instant at) {}

    Environments(
            Access access,
            Changes changes,
            RegistryStore registry,
            EnvironmentStore store,
            Trials trials,
            Planner planner,
            ApiClient services,
            RunDispatcher runs,
            ServiceConfig config) {
        this.access = access;
        this.changes = changes;
        this.registry = registry;
        this.store = store;
        this.trials = trials;
        this.planner = planner;
        this.services = services;
        this.runs = runs;
        this.lifetime = config.keep().environments();
    }

    Environment.Applied apply(String name, Project project) {
        if (!name.matches(NAME)) {
            throw new AssayException(
                    ErrorCode.BAD_REQUEST,
                    "An environment's name has up to 63 letters, digits, dots, hyphens and underscores, and begins with a letter or a digit.");
        }
        if (name.matches("(?i)prod(uction)?")) {
            throw new AssayException(
                    ErrorCode.BAD_REQUEST,
                    "Production is no environment. Leave --env out to apply there, or choose another name.");
        }
        Caller caller = access.caller();
        Optional<StoredEnvironment> earlier = store.find(name);
        earlier.filter(other -> !other.owner().equals(caller.name())).ifPresent(other -> {
            throw new AssayException(
                    ErrorCode.IN_USE,
                    "The environment " + name + " is " + other.owner()
                            + "'s, so nothing was built. Choose another name.");
        });
        Compiled own = compile(project, name);
        try (Trials.Building trial = trials.begin()) {
            List<Planned> plans = new ArrayList<>();
            // An override may hide a change that the promotion will bring.
            Project promoted = compile(project, null).project();
            if (!promoted.equals(own.project())) {
                plans.add(planPromotion(promoted));
            }
            Built built = build(
                    own.project(),
                    trial,
                    earlier.map(StoredEnvironment::trial).map(Trial::id).orElse(null));
            plans.add(new Planned(built.plan(), built.basis()));
            ChangedFiles changed = new ChangedFiles(
                    own.written(), plans.stream().map(Planned::plan).toList());
            StoredEnvironment environment = new StoredEnvironment(
                    name,
                    caller.name(),
                    built.at(),
                    lifetime.after(built.at()),
                    changed.project(),
                    changed.subjects(),
                    new Basis(plans.stream()
                            .flatMap(each -> each.basis().hashes().entrySet().stream())
                            .collect(
                                    Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue, (first, later) -> first))),
                    built.result().trial());
            if (!store.save(environment)) {
                throw Trials.voided();
            }
            return new Environment.Applied(
                    environment.shown(registry.read()),
                    built.plan(),
                    built.result().models());
        }
    }

    Plan promote(String name, @Nullable Acceptance accept) {
        StoredEnvironment environment = store.get(name);
        return changes.apply(environment.project().accepting(accept), Optional.of(environment));
    }

    Done drop(String name) {
        StoredEnvironment environment = store.get(name);
        Caller caller = access.caller();
        if (caller.role() == AccessRole.DEVELOPER && !environment.owner().equals(caller.name())) {
            throw caller.refusal("drop an environment of " + environment.owner());
        }
        store.remove(environment);
        return new Done("The environment " + name + " is dropped. Production is unchanged.", null);
    }

    List<Environment> list() {
        Registry production = registry.read();
        return store.all().stream()
                .map(environment -> environment.shown(production))
                .toList();
    }

    OpenEnvironment open(String name) {
        StoredEnvironment environment = store.get(name);
        if (environment.trial() == null) {
            rebuild(environment);
            environment = store.get(name);
        }
        Trial trial = Optional.ofNullable(environment.trial()).orElseThrow(Trials::voided);
        Edit edit = registry.rehearse();
        planner.enter(compile(environment.project(), name).project(), edit);
        Registry overlaid = edit.registry();
        Graph graph = overlaid.graph();
        return new OpenEnvironment(
                name,
                trial,
                graph.directory().entries(),
                overlaid.models().stream()
                        .filter(overlaid::isView)
                        .map(view -> ModelDefinitions.of(overlaid, view, graph::tableOf))
                        .toList());
    }

    private void rebuild(StoredEnvironment environment) {
        try (Trials.Building trial = trials.begin()) {
            // Its owner was allowed to build these when a column may not yet have been personal.
            List<String> moved = environment.basis().contractsMovedIn(registry.read());
            if (!moved.isEmpty()
                    && environment.project().files().stream()
                            .anyMatch(file -> file.path().matches("(?i)contracts/.*"))) {
                throw new AssayException(
                        ErrorCode.PROJECT_REFUSED, "Production has changed " + String.join(", ", moved) + ".");
            }
            store.rebuilt(
                    environment,
                    build(compile(environment.project(), environment.name()).project(), trial, null)
                            .result()
                            .trial());
        } catch (AssayException e) {
            if (e.code() != ErrorCode.PROJECT_REFUSED) {
                throw e;
            }
            throw new AssayException(
                    e.code(),
                    "The tables of " + environment.name()
                            + " went with an erasure, a purge or retention, and its project no longer fits production. Apply it again. "
                            + e.getMessage(),
                    e);
        }
    }

    private Compiled compile(Project project, @Nullable String environment) {
        Compiled compiled = planner.compile(project, environment, registry.read());
        Planner.requireAccepted(compiled.findings(), "Nothing was built.");
        return compiled;
    }

    private Planned planPromotion(Project project) {
        Edit edit = registry.rehearse();
        Registry before = edit.registry();
        Plan plan = changes.accepted(
                        project,
                        edit,
                        Optional.empty(),
                        "Nothing was built, since with production's variables it could not be promoted.")
                .plan();
        return new Planned(plan, Basis.of(before, edit.registry(), plan));
    }

    private Built build(Project project, Trials.Building trial, @Nullable String earlier) {
        Edit edit = registry.rehearse();
        Registry before = edit.registry();
        SilverPreviews previews = new SilverPreviews(services, runs, true);
        DeveloperScope scope = changes.scopeIn(before);
        Previewer previewer = proposal -> {
            if (scope.mayTry(proposal)) {
                return trial.keeping(proposal, previews::preview);
            }
            if (Change.datasetsBetween(before, edit.registry()).stream()
                    .map(TableName::stem)
                    .anyMatch(proposal.dataset()::equals)) {
                throw access.caller()
                        .refusal("build " + proposal.dataset()
                                + " under other rules, since it has personal data or a rule on bronze");
            }
            return Optional.empty();
        };
        Planner.Planned planned = changes.accepted(project, edit, Optional.of(previewer), "Nothing was built.");
        before.renames().requireFinished(rename -> true);
        if (edit.registry().renames().movesADataset()) {
            throw new AssayException(
                    ErrorCode.PROJECT_REFUSED,
                    "Nothing was built: an environment cannot rename a dataset. Apply the rename to production first, and try the rest here.");
        }
        Change change = Change.between(before, edit.registry());
        // A service builds again only what its owner was allowed.
        if (access.caller().role() != AccessRole.SERVICE) {
            changes.requireAdmin(planned.droppedMarks());
        }
        return new Built(
                planned.plan(),
                Basis.of(before, edit.registry(), planned.plan()),
                trial.build(edit.registry(), change, planned.renames(), earlier, project.accept()),
                edit.now());
    }
}
