package dev.assay.registry.planning;

import dev.assay.api.batches.Preview;
import dev.assay.api.checks.Acceptance;
import dev.assay.api.registry.Plan;
import dev.assay.api.registry.Project;
import dev.assay.api.runs.RefreshRequest;
import dev.assay.contracts.diff.Bump;
import dev.assay.contracts.diff.Change;
import dev.assay.contracts.diff.ContractDiff;
import dev.assay.contracts.model.Contract;
import dev.assay.contracts.model.Dataset;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.core.Finding;
import dev.assay.core.TableName;
import dev.assay.engine.EngineChoice;
import dev.assay.engine.EngineSettings;
import dev.assay.engine.duckdb.DuckDbEngine;
import dev.assay.notifications.Targets;
import dev.assay.registry.lifecycle.Versions;
import dev.assay.registry.lineage.Analyses;
import dev.assay.registry.state.Edit;
import dev.assay.registry.state.Major;
import dev.assay.registry.state.Registry;
import dev.assay.registry.state.StoredContract;
import dev.assay.sources.DropRoots;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Works a project into an edit of the registry. A plan and an apply differ only in whether that edit is saved. */
public record Planner(EngineSettings engine, Targets targets, DropRoots dropRoots, EngineChoice engines) {

    /** One that leaves all to DuckDB. */
    public Planner(EngineSettings engine, Targets targets, DropRoots dropRoots) {
        this(engine, targets, dropRoots, EngineChoice.ALWAYS_LOCAL);
    }

    /** The same, and it allows no drop folder. */
    public Planner(EngineSettings engine, Targets targets) {
        this(engine, targets, new DropRoots(List.of(), List.of()));
    }

    /**
     * @param refresh all that the project names, changed or not, so that applying again finishes an apply that broke off
     * @param droppedMarks of personal data, for which it takes an admin
     */
    public record Planned(Plan plan, RefreshRequest refresh, List<String> droppedMarks) {}

    /** @param previewer tries a contract on the stored rows; without it they are not looked at */
    public Planned plan(Project project, Edit edit, Optional<Previewer> previewer) {
        Registry before = edit.registry();
        List<Finding> findings = new ArrayList<>();
        ProjectFiles files = new ProjectFiles(project, findings);
        ModelSteps models = new ModelSteps(edit, engine, findings);
        ContractSteps contracts = new ContractSteps(edit, new DuckDbEngine(engine), targets, findings);
        ConsumerSteps consumers = new ConsumerSteps(edit, targets);
        SourceSteps sources = new SourceSteps(edit, dropRoots, project.folder());

        // Models and consumers go in first, so that those who arrive with a change hear of it.
        files.models.forEach(models::add);
        files.settings.forEach(file -> findings.addAll(consumers.add(file, sources)));
        contracts.addDatasets(files.contracts);
        files.modelContracts.forEach(contracts::addModelContract);
        List<String> concluded = new Versions(edit).concludeReviews();

        List<TableName> modelTables = Stream.concat(files.models.stream(), files.modelContracts.stream())
                .map(ProjectFiles.ModelFile::table)
                .distinct()
                .toList();
        List<String> datasets = Stream.concat(
                        contracts.steps().stream()
                                .filter(step -> step.model().isEmpty())
                                .flatMap(step -> datasets(step).stream()),
                        concluded.stream())
                .filter(name -> edit.registry().majorsOf(name).stream().anyMatch(Major::isFed))
                .distinct()
                .toList();
        // Against a contract that was refused, every model and consumer would only repeat that error.
        List<Finding> clashes = SilverNames.clashes(edit.registry());
        findings.addAll(clashes);
        if (contracts.allAccepted() && clashes.isEmpty()) {
            Stream<TableName> silver = datasets.stream()
                    .flatMap(name -> edit.registry().majorsOf(name).stream())
                    .map(major -> major.id().silver());
            List<TableName> changed =
                    Stream.concat(modelTables.stream(), silver).toList();
            models.check(changed);
            if (findings.stream().noneMatch(Finding::refuses)) {
                findings.addAll(new PersonalData(edit.registry(), new Analyses(engine))
                        .check(edit.graph().downstreamOf(changed)));
            }
            contracts.steps().stream().filter(step -> step.model().isEmpty()).forEach(models::checkRules);
            contracts.steps().stream()
                    .filter(step -> step.model().isEmpty())
                    .forEach(step -> findings.addAll(new MarkChecks(before, edit.registry()).lacking(step)));
            findings.addAll(consumers.check());
            findings.addAll(sources.check(contracts.steps()));
            MergeSettings settings = new MergeSettings(edit.registry(), engine);
            contracts.steps().stream()
                    .filter(step -> step.model().isEmpty() && step.action() != Plan.Action.UNCHANGED)
                    .forEach(step -> step.contract()
                            .datasets()
                            .forEach(dataset -> findings.addAll(settings.check(step.file(), dataset))));
            if (findings.stream().noneMatch(Finding::refuses)) {
                EngineChecks checks = new EngineChecks(edit, engines);
                contracts.steps().stream()
                        .filter(step -> step.model().isEmpty())
                        .forEach(step -> step.contract()
                                .datasets()
                                .forEach(dataset ->
                                        checks.ofDataset(step.file(), dataset).ifPresent(findings::add)));
                findings.addAll(checks.ofModels(edit.graph().downstreamOf(changed), models::inputsOf));
            }
        }

        BlastRadius radius = new BlastRadius(before, edit.registry(), engine);
        Optional<StoredRows> stored = previewer.map(asked -> new StoredRows(edit, asked, project.accept(), findings));
        List<Plan.ContractStep> steps = contracts.steps().stream()
                .map(step -> describe(
                        step,
                        before,
                        radius,
                        stored.map(rows -> previews(step, rows)).orElse(List.of())))
                .toList();
        noteAcceptance(project.accept(), contracts.steps(), edit);
        List<String> droppedMarks = contracts.steps().stream()
                .flatMap(step -> noteDroppedMarks(step, before, edit, findings).stream())
                .toList();
        Plan plan = new Plan(
                findings.stream().anyMatch(Finding::refuses),
                findings.stream()
                        .distinct()
                        .sorted(Comparator.comparing(Finding::file).thenComparing(Finding::line))
                        .toList(),
                steps,
                models.steps(),
                consumers.steps(),
                sources.steps(),
                null);
        return new Planned(
                plan, new RefreshRequest(datasets, modelTables, project.accept(), false, edit.now()), droppedMarks);
    }

    /** @param otherwise what the error begins with */
    public static void requireAccepted(List<Finding> findings, String otherwise) {
        List<String> errors = findings.stream()
                .filter(Finding::refuses)
                .map(Finding::toString)
                .distinct()
                .toList();
        if (!errors.isEmpty()) {
            throw new AssayException(ErrorCode.PROJECT_REFUSED, otherwise + "\n" + String.join("\n", errors));
        }
    }

    /** An unchanged version is tried too, since its tables may not have come under it yet. */
    private static List<Preview> previews(ContractSteps.Step step, StoredRows rows) {
        Contract contract = step.contract();
        boolean changed = step.gate().action() != Plan.Action.UNCHANGED;
        boolean inForce = rows.edit().registry().majorsOfContract(contract.id()).stream()
                .anyMatch(major -> major.isFed() && major.version().equals(contract.version()));
        if (step.model().isPresent() || !(changed || inForce) || step.keepsEarlierMeaning()) {
            return List.of();
        }
        // What a refused version would do is shown, and is no second error.
        StoredRows judged = step.action() == Plan.Action.REFUSE
                ? new StoredRows(rows.edit(), rows.previewer(), rows.accept(), new ArrayList<>())
                : rows;
        return judged.check(step.file(), contract, null, "assay apply DIR").stream()
                .filter(preview -> !preview.checks().isEmpty()
                        || preview.admitted() > 0
                        || (changed && step.gate().base().isPresent()))
                .toList();
    }

    private static List<String> noteDroppedMarks(
            ContractSteps.Step step, Registry before, Edit edit, List<Finding> findings) {
        List<String> dropped = new MarkChecks(before, edit.registry()).dropped(step);
        if (!dropped.isEmpty()) {
            String what = step.contract().version() + " drops " + String.join(", ", dropped);
            edit.log(step.contract().id(), "unmarked", what);
            boolean replacesDraft = before.version(
                            step.contract().id(), step.contract().version())
                    .isPresent();
            findings.add(
                    replacesDraft
                            ? Finding.error(
                                    step.file().path(),
                                    0,
                                    what
                                            + ". Raise the version, even of a draft: an erasure needs the old one to find what was stored under it.")
                            : new Finding(
                                    Finding.Severity.WARNING,
                                    step.file().path(),
                                    0,
                                    what
                                            + ". That takes an admin, and goes on record. What was stored under a mark stays sealed, and within an erasure's reach."));
        }
        return dropped;
    }

    private static void noteAcceptance(@Nullable Acceptance accept, List<ContractSteps.Step> steps, Edit edit) {
        if (accept == null) {
            return;
        }
        List<String> changed = steps.stream()
                .filter(step -> step.action() != Plan.Action.UNCHANGED)
                .map(step -> step.contract().id())
                .distinct()
                .toList();
        (changed.isEmpty() ? List.of("apply") : changed)
                .forEach(subject -> edit.log(subject, "accepted", accept.wording()));
    }

    private static Plan.ContractStep describe(
            ContractSteps.Step step, Registry before, BlastRadius radius, List<Preview> previews) {
        Optional<StoredContract> base = step.gate().base();
        Optional<ContractDiff> diff = step.gate().diff();
        List<Major> stored = before.majorsOfContract(step.contract().id()).stream()
                .filter(major -> base.filter(
                                old -> old.version().major() == major.id().major())
                        .isPresent())
                .toList();
        List<Plan.Impact> impacts = diff.map(ContractDiff::changes).orElse(List.of()).stream()
                .map(change -> radius.of(change, step.model().map(List::of).orElseGet(() -> tables(change, stored))))
                .toList();
        return new Plan.ContractStep(
                step.contract().id(),
                step.file().path(),
                base.map(old -> old.version().toString()).orElse(null),
                step.contract().version().toString(),
                step.action(),
                diff.map(ContractDiff::requiredBump).orElse(Bump.NONE).label(),
                datasets(step),
                impacts,
                previews);
    }

    private static List<TableName> tables(Change change, List<Major> majors) {
        return majors.stream()
                .filter(major -> change.dataset() == null
                        || change.dataset().equals(major.id().dataset()))
                .map(major -> major.id().silver())
                .toList();
    }

    private static List<String> datasets(ContractSteps.Step step) {
        return step.contract().datasets().stream().map(Dataset::name).toList();
    }
}
