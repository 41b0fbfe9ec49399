package dev.assay.registry.rest;

import dev.assay.api.ApiClient;
import dev.assay.api.batches.Preview;
import dev.assay.api.registry.Done;
import dev.assay.api.registry.Plan;
import dev.assay.api.registry.Project;
import dev.assay.api.registry.Rehearsal;
import dev.assay.api.runs.PurgeRequest;
import dev.assay.api.runs.RefreshRequest;
import dev.assay.api.runs.Run;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.core.Finding;
import dev.assay.kit.access.Access;
import dev.assay.lakehouse.duckdb.DuckDbEngine;
import dev.assay.registry.access.ProducerScope;
import dev.assay.registry.lifecycle.Effect;
import dev.assay.registry.planning.Planner;
import dev.assay.registry.schedules.Schedules;
import dev.assay.registry.state.Edit;
import dev.assay.registry.state.ModelDefinitions;
import dev.assay.registry.state.Registry;
import dev.assay.registry.store.RegistryStore;
import dev.assay.registry.workflow.DeprecationWatch;
import jakarta.inject.Singleton;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Saves a change to the registry, and then sets off what must follow from it. */
@Singleton
public class Changes {
    private final Access access;
    private final RegistryStore store;
    private final Planner planner;
    private final DeprecationWatch deprecations;
    private final ApiClient services;
    private final Schedules schedules;

    Changes(
            RegistryStore store,
            Planner planner,
            DeprecationWatch deprecations,
            ApiClient services,
            Schedules schedules,
            Access access) {
        this.access = access;
        this.schedules = schedules;
        this.store = store;
        this.planner = planner;
        this.deprecations = deprecations;
        this.services = services;
    }

    Plan plan(Project project) {
        requireOwn(project, store.read());
        return planner.plan(
                        project,
                        store.rehearse(),
                        Optional.of(proposal -> services.post("/v1/previews", proposal, Preview.class)))
                .plan();
    }

    Plan apply(Project project) {
        Planner.Planned applied = store.change(edit -> accepted(project, edit, "Nothing was applied."));
        deprecations.registryChanged();
        Plan plan = applied.plan()
                .with(schedules.bringUpToDate().stream()
                        .map(why -> new Finding(Finding.Severity.WARNING, "assay.yaml", 0, why))
                        .toList());
        return refresh(applied.refresh()).map(plan::startedAs).orElse(plan);
    }

    Rehearsal rehearse(Project project) {
        Edit edit = store.rehearse();
        Registry before = edit.registry();
        accepted(project, edit, "Nothing was built.");
        return ModelDefinitions.changedBetween(before, edit.registry());
    }

    private Planner.Planned accepted(Project project, Edit edit, String otherwise) {
        requireOwn(project, edit.registry());
        Planner.Planned planned = planner.plan(project, edit, Optional.empty());
        if (planned.plan().refused()) {
            throw new AssayException(
                    ErrorCode.PROJECT_REFUSED,
                    otherwise + "\n"
                            + planned.plan().findings().stream()
                                    .filter(Finding::refuses)
                                    .map(Finding::toString)
                                    .collect(Collectors.joining("\n")));
        }
        return planned;
    }

    Done make(Function<Edit, Effect> change) {
        Effect effect = store.change(change);
        schedules.bringUpToDate();
        deprecations.registryChanged();
        Optional<String> run = effect.purge().isEmpty()
                ? refresh(effect.refresh())
                : Optional.of(start("/v1/runs/purge", new PurgeRequest(effect.purge())));
        return new Done(effect.message(), run.orElse(null));
    }

    private void requireOwn(Project project, Registry registry) {
        new ProducerScope(access.caller(), registry, new DuckDbEngine(planner.engine())).require(project);
    }

    private Optional<String> refresh(RefreshRequest request) {
        return request.datasets().isEmpty() && request.models().isEmpty()
                ? Optional.empty()
                : Optional.of(start("/v1/runs/refresh", request));
    }

    private String start(String path, Object request) {
        try {
            return services.post(path, request, Run.class).runId();
        } catch (AssayException e) {
            throw new AssayException(
                    e.code(),
                    "The registry has the change, but the tables do not yet: " + e.getMessage()
                            + " `assay apply` then brings them up to date.",
                    e);
        }
    }
}
