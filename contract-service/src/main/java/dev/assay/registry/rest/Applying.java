package dev.assay.registry.rest;

import dev.assay.api.Busy;
import dev.assay.api.access.AccessRole;
import dev.assay.api.access.Caller;
import dev.assay.api.batches.ModelOutcome;
import dev.assay.api.checks.Check;
import dev.assay.api.environments.Trial;
import dev.assay.api.registry.Plan;
import dev.assay.api.registry.Project;
import dev.assay.api.registry.Proposal;
import dev.assay.api.runs.Rollout;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.core.Finding;
import dev.assay.core.TableName;
import dev.assay.registry.environments.Basis;
import dev.assay.registry.environments.Change;
import dev.assay.registry.environments.StoredEnvironment;
import dev.assay.registry.environments.Trials;
import dev.assay.registry.planning.Planner;
import dev.assay.registry.planning.Previewer;
import dev.assay.registry.state.Edit;
import dev.assay.registry.state.Graph;
import dev.assay.registry.state.Registry;
import dev.assay.registry.workflow.RunDispatcher;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One attempt at an apply: it is planned, tried on production's data, and planned again if the registry has moved. */
final class Applying {
    private final Caller caller;
    private final Project project;
    private final Optional<StoredEnvironment> promoted;
    private final Trials.Building trial;
    private final SilverPreviews previews;
    private final RunDispatcher runs;
    private @Nullable Tried tried;

    private record Tried(Change change, Basis basis, Map<TableName, TableName> renames) {}

    /** What was tried is not what would be registered. */
    static final class Overtaken extends RuntimeException {}

    Applying(
            Caller caller,
            Project project,
            Optional<StoredEnvironment> promoted,
            Trials.Building trial,
            SilverPreviews previews,
            RunDispatcher runs) {
        this.caller = caller;
        this.project = project;
        this.promoted = promoted;
        this.trial = trial;
        this.previews = previews;
        this.runs = runs;
    }

    /** @param permit is given the marks of personal data that would be dropped */
    Plan plan(Edit edit, Function<Previewer, Planner.Planned> planner, Consumer<List<String>> permit) {
        Registry before = edit.registry();
        promoted.ifPresent(
                environment -> requireUnmoved(environment, environment.basis().movedIn(before)));
        Planner.Planned planned = planner.apply(proposal -> isRead(proposal, before, edit)
                ? trial.keeping(proposal, previews::preview)
                : previews.preview(proposal));
        permit.accept(planned.droppedMarks());
        Change change = Change.between(before, edit.registry());
        Basis basis = Basis.of(before, edit.registry(), planned.plan());
        promoted.ifPresent(environment -> {
            requireUnmoved(environment, environment.basis().movedIn(before, basis));
            edit.log(environment.name(), "promoted", "an environment of " + environment.owner());
            edit.end(new Edit.Promoted(environment.name(), environment.appliedAt()));
        });
        if (tried == null) {
            tried = new Tried(change, basis, planned.renames());
        } else if (!change.builds().isEmpty() && !tried.basis().equals(basis)) {
            throw new Overtaken();
        }
        edit.start(
                change.tables().isEmpty()
                        ? planned.refresh()
                        : planned.refresh()
                                .as(new Rollout(
                                        trial.id(),
                                        change.datasets(),
                                        change.models(),
                                        change.hides(before, edit.registry()))));
        return planned.plan();
    }

    /** Before the registry's lock is taken. It throws unless the models can be built. */
    void tryOut(Edit edit) {
        previews.stopAsking();
        runs.finishPurges(edit.graph()::has);
        Tried planned = Objects.requireNonNull(tried);
        if (planned.change().builds().isEmpty()) {
            return;
        }
        if (runs.finishRolloutsBefore(edit)) {
            throw new Overtaken();
        }
        edit.registry().renames().requireFinished(rename -> rename.revision() < edit.revision());
        if (!previews.warnings().isEmpty() && !planned.change().datasets().isEmpty()) {
            throw new AssayException(
                    ErrorCode.UNREACHABLE,
                    "Nothing was applied, since the models could not be tried on the data. silver-service is out of reach; see `assay status`.");
        }
        Trial.Result result = build(edit, planned);
        List<ModelOutcome> stopped = result.models().stream()
                .filter(model ->
                        model.status() == ModelOutcome.Status.BLOCKED || model.status() == ModelOutcome.Status.FAILED)
                .filter(model -> !result.alreadyStopped().contains(model.table()))
                .toList();
        if (!stopped.isEmpty()) {
            throw refusal(stopped, edit.registry());
        }
    }

    private Trial.Result build(Edit edit, Tried planned) {
        try {
            return trial.build(
                    edit.registry(),
                    planned.change(),
                    planned.renames(),
                    promoted.map(StoredEnvironment::trial).map(Trial::id).orElse(null),
                    project.accept());
        } catch (Busy voided) {
            throw new Overtaken();
        } catch (AssayException e) {
            throw new AssayException(
                    e.code(),
                    "Nothing was applied, since the models could not be tried on the data. " + e.getMessage(),
                    e);
        }
    }

    /** Whether a model would read the dataset's tables, or its children's, under other rules. */
    private static boolean isRead(Proposal proposal, Registry before, Edit edit) {
        Graph graph = edit.graph();
        List<TableName> own = Change.datasetsBetween(before, edit.registry()).stream()
                .filter(table -> table.stem().equals(proposal.dataset()))
                .toList();
        return Stream.concat(own.stream(), Change.childrenOf(own, edit.registry()).stream())
                .anyMatch(table -> !graph.readersOf(table).isEmpty());
    }

    private AssayException refusal(List<ModelOutcome> stopped, Registry registry) {
        List<String> lines = new ArrayList<>(List.of("Nothing was applied."));
        boolean producer = caller.role() == AccessRole.PRODUCER;
        for (ModelOutcome model : stopped) {
            lines.add(Finding.error(
                            registry.model(model.table()).orElseThrow().file(),
                            0,
                            "On production's data " + model.table() + " would "
                                    + (model.status() == ModelOutcome.Status.BLOCKED ? "be blocked" : "fail")
                                    + (producer ? ", which an engineer can look into." : ": " + model.reason()))
                    .toString());
        }
        boolean renames = registry.renames().movesADataset();
        if (renames) {
            lines.add(
                    "With a rename, the datasets are read as they are now. If a model needs a new column, apply the rename first.");
        }
        String accept = stopped.stream()
                .flatMap(model -> model.checks().stream())
                .filter(Check::blocks)
                .map(check -> " --accept " + check.name())
                .distinct()
                .collect(Collectors.joining());
        if (!producer && !renames && promoted.isEmpty()) {
            lines.add("To look into it beside production: assay apply DIR --env NAME");
        }
        if (!producer && !accept.isEmpty()) {
            lines.add("If the result is right as it is: "
                    + promoted.map(environment -> "assay env promote " + environment.name())
                            .orElse("assay apply DIR")
                    + accept + " --reason TEXT");
        }
        return new AssayException(ErrorCode.PROJECT_REFUSED, String.join("\n", lines));
    }

    private static void requireUnmoved(StoredEnvironment environment, List<String> moved) {
        if (!moved.isEmpty()) {
            throw new AssayException(
                    ErrorCode.PROJECT_REFUSED,
                    "Nothing was promoted. Since %1$s was applied, production has changed: %2$s.\nBring that into the project, run `assay apply DIR --env %1$s`, and promote again."
                            .formatted(environment.name(), String.join(", ", moved)));
        }
    }
}
