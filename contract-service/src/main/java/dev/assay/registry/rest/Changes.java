package dev.assay.registry.rest;

import dev.assay.api.Busy;
import dev.assay.api.access.AccessRole;
import dev.assay.api.batches.Reliance;
import dev.assay.api.registry.DatasetMajor;
import dev.assay.api.registry.Done;
import dev.assay.api.registry.MajorRequest;
import dev.assay.api.registry.Plan;
import dev.assay.api.registry.Project;
import dev.assay.api.registry.Rehearsal;
import dev.assay.api.registry.Withdrawal;
import dev.assay.client.ApiClient;
import dev.assay.contracts.model.Version;
import dev.assay.core.AssayException;
import dev.assay.core.Finding;
import dev.assay.engine.duckdb.DuckDbEngine;
import dev.assay.kit.access.Acceptances;
import dev.assay.kit.access.Access;
import dev.assay.registry.access.DeveloperScope;
import dev.assay.registry.access.ProducerScope;
import dev.assay.registry.environments.StoredEnvironment;
import dev.assay.registry.environments.Trials;
import dev.assay.registry.lifecycle.Deprecations;
import dev.assay.registry.lifecycle.Effect;
import dev.assay.registry.lifecycle.Reliances;
import dev.assay.registry.planning.Planner;
import dev.assay.registry.planning.Previewer;
import dev.assay.registry.planning.WithdrawalPlanner;
import dev.assay.registry.schedules.Schedules;
import dev.assay.registry.sources.CaptureChecks;
import dev.assay.registry.state.Edit;
import dev.assay.registry.state.ModelDefinitions;
import dev.assay.registry.state.Registry;
import dev.assay.registry.store.RegistryStore;
import dev.assay.registry.workflow.DeprecationWatch;
import dev.assay.registry.workflow.RunDispatcher;
import jakarta.inject.Singleton;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;

/** Saves a change to the registry, and then sets off what must follow from it. */
@Singleton
public class Changes {
    private static final int ATTEMPTS = 5;

    private final Trials trials;
    private final Access access;
    private final RegistryStore store;
    private final Planner planner;
    private final DeprecationWatch deprecations;
    private final ApiClient services;
    private final Schedules schedules;
    private final RunDispatcher runs;

    Changes(
            RegistryStore store,
            Planner planner,
            DeprecationWatch deprecations,
            ApiClient services,
            Schedules schedules,
            RunDispatcher runs,
            Trials trials,
            Access access) {
        this.trials = trials;
        this.runs = runs;
        this.access = access;
        this.schedules = schedules;
        this.store = store;
        this.planner = planner;
        this.deprecations = deprecations;
        this.services = services;
    }

    Plan plan(Project project) {
        Registry production = store.read();
        requireAllowed(project, production);
        SilverPreviews previews = new SilverPreviews(services, runs, true);
        DeveloperScope scope = scopeIn(production);
        Set<String> untried = new TreeSet<>();
        Edit edit = store.rehearse();
        Plan plan = planner.plan(project, access.caller().name(), edit, Optional.of(proposal -> {
                    if (scope.mayTry(proposal)) {
                        return previews.preview(proposal);
                    }
                    untried.add(proposal.dataset());
                    return Optional.empty();
                }))
                .plan();
        // It connects with the service's secrets, so it is for those who may apply a source.
        if (!plan.refused()
                && List.of(AccessRole.ENGINEER, AccessRole.ADMIN)
                        .contains(access.caller().role())) {
            plan = plan.with(new CaptureChecks(services).of(production, edit.registry()));
        }
        return plan.with(plan.contracts().stream()
                .filter(step -> step.action() != Plan.Action.UNCHANGED)
                .flatMap(
                        step -> step.datasets().stream()
                                .filter(untried::contains)
                                .map(
                                        dataset -> new Finding(
                                                Finding.Severity.WARNING,
                                                step.file(),
                                                0,
                                                dataset
                                                        + " was not tried on its stored rows, which a developer may not read in full. An engineer's plan does that.")))
                .toList());
    }

    DeveloperScope scopeIn(Registry production) {
        return new DeveloperScope(access.caller(), production, new DuckDbEngine(planner.engine()));
    }

    Plan apply(Project project) {
        return apply(project, Optional.empty());
    }

    /** Tries the change on production's data, registers it, and starts the run that publishes it. */
    Plan apply(Project project, Optional<StoredEnvironment> promoted) {
        for (int attempt = 1; ; attempt++) {
            try (Trials.Building trial = trials.begin()) {
                SilverPreviews previews = new SilverPreviews(services, runs, false);
                Applying applying = new Applying(access.caller(), project, promoted, trial, previews, runs);
                List<Finding> captures = new ArrayList<>();
                RegistryStore.Made<Plan> applied = store.changeAhead(
                        edit -> applying.plan(
                                edit,
                                previewer -> accepted(project, edit, Optional.of(previewer), "Nothing was applied."),
                                this::requireAdmin),
                        edit -> {
                            captures.addAll(new CaptureChecks(services).of(store.read(), edit.registry()));
                            Planner.requireAccepted(captures, "Nothing was applied.");
                            applying.tryOut(edit);
                        });
                deprecations.registryChanged();
                Plan plan = applied.outcome()
                        .with(previews.warnings())
                        .with(captures)
                        .with(schedules.bringUpToDate().stream()
                                .map(why -> new Finding(Finding.Severity.WARNING, "assay.yaml", 0, why))
                                .toList());
                return start(applied.edit()).map(plan::startedAs).orElse(plan);
            } catch (Applying.Overtaken e) {
                if (attempt == ATTEMPTS) {
                    throw new Busy("Other applies keep changing what this one rests on.", Duration.ofSeconds(2));
                }
            }
        }
    }

    Rehearsal rehearse(Project project) {
        Edit edit = store.rehearse();
        Registry before = edit.registry();
        accepted(project, edit, Optional.empty(), "Nothing was built.");
        return ModelDefinitions.rehearsal(before, edit.registry());
    }

    Done withdraw(String dataset, Version version, Withdrawal request) {
        Acceptances.noted(request.accept(), access);
        // Its run lets rows leave, so it cannot stand in for the preview.
        SilverPreviews previews = new SilverPreviews(services, runs, true);
        WithdrawalPlanner withdrawals = new WithdrawalPlanner(planner.engine(), previews, previews::reliance);
        return make(edit -> withdrawals.withdraw(edit, dataset, version, request), previews::stopAsking);
    }

    Done retire(DatasetMajor major, MajorRequest.Retire request) {
        Reliance reliance = new Reliances(services).onParent(store.read(), major);
        return make(edit -> new Deprecations(edit).retire(major, request, reliance));
    }

    Done make(Function<Edit, Effect> change) {
        return make(change, () -> {});
    }

    private Done make(Function<Edit, Effect> change, Runnable beforeLocking) {
        RegistryStore.Made<Effect> made = store.changeAhead(
                edit -> {
                    Effect effect = change.apply(edit);
                    edit.purge(effect.purge());
                    edit.start(effect.refresh());
                    return effect;
                },
                edit -> beforeLocking.run());
        schedules.bringUpToDate();
        deprecations.registryChanged();
        return new Done(made.outcome().message(), start(made.edit()).orElse(null));
    }

    Planner.Planned accepted(Project project, Edit edit, Optional<Previewer> previewer, String otherwise) {
        requireAllowed(project, edit.registry());
        Planner.Planned planned = planner.plan(project, access.caller().name(), edit, previewer);
        Planner.requireAccepted(planned.plan().findings(), otherwise);
        return planned;
    }

    void requireAdmin(List<String> droppedMarks) {
        if (!droppedMarks.isEmpty()) {
            String marks = String.join(", ", droppedMarks);
            if (access.caller().role() != AccessRole.ADMIN) {
                throw access.caller().refusal("drop " + marks);
            }
            access.note("dropped " + marks);
        }
    }

    private void requireAllowed(Project project, Registry registry) {
        new ProducerScope(access.caller(), registry, new DuckDbEngine(planner.engine())).require(project);
        Acceptances.noted(project.accept(), access);
    }

    /** Gives the id of the last of its runs. */
    private Optional<String> start(Edit saved) {
        try {
            return saved.runs().stream().map(run -> runs.start(run).runId()).toList().stream()
                    .reduce((earlier, later) -> later);
        } catch (AssayException e) {
            throw new AssayException(
                    e.code(),
                    "The registry has the change, but the tables do not yet: " + e.getMessage()
                            + " They follow by themselves as soon as they can.",
                    e);
        }
    }
}
