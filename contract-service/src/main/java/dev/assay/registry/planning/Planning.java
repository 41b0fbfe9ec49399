package dev.assay.registry.planning;

import dev.assay.api.registry.Plan;
import dev.assay.api.registry.Project;
import dev.assay.api.runs.RefreshRequest;
import dev.assay.core.Finding;
import dev.assay.core.TableName;
import dev.assay.engine.duckdb.DuckDbEngine;
import dev.assay.engine.duckdb.ResultShapes;
import dev.assay.registry.lifecycle.Versions;
import dev.assay.registry.state.Edit;
import dev.assay.registry.state.Major;
import dev.assay.registry.state.Registry;
import dev.assay.registry.state.StoredModel;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** One project on its way into an edit, in three phases: enter, check, report. */
final class Planning {
    private final Planner planner;
    private final Project project;
    private final String author;
    private final Edit edit;
    private final Registry before;
    private final List<Finding> findings = new ArrayList<>();
    private final ProjectFiles files;
    private final RenameSteps renames;
    private final ModelSteps models;
    private final ContractSteps contracts;
    private final HistorySteps histories;
    private final OverlaySteps overlays;
    private final ConsumerSteps consumers;
    private final SourceSteps sources;
    /** Those that the project names, or whose review it ends, and that take batches. */
    private List<String> datasets = List.of();

    Planning(Planner planner, ResultShapes shapes, Project project, String author, Edit edit) {
        this.planner = planner;
        this.project = project;
        this.author = author;
        this.edit = edit;
        this.before = edit.registry();
        this.files = new ProjectFiles(project, findings);
        this.renames = new RenameSteps(edit, files, findings);
        this.models = new ModelSteps(edit, planner.engine(), shapes, planner.passed(), findings);
        this.contracts = new ContractSteps(edit, new DuckDbEngine(planner.engine()), planner.targets(), findings);
        this.histories = new HistorySteps(edit, findings);
        this.overlays = new OverlaySteps(edit, findings);
        this.consumers = new ConsumerSteps(edit, planner.targets());
        this.sources = new SourceSteps(edit, planner.dropRoots(), project.folder());
    }

    /** Puts each file into the edit. Models and consumers go first, so that those who arrive with a change hear of it. */
    void enter() {
        // The rest would be judged as if there were no rename, and only add noise.
        if (!renames.enter()) {
            return;
        }
        models.add(files.models, author);
        FolderSettings folders = new FolderSettings();
        files.settings.forEach(file -> findings.addAll(consumers.add(file, sources, folders)));
        contracts.addDatasets(files.contracts);
        files.modelContracts.forEach(contracts::addModelContract);
        List<String> concluded = new Versions(edit).concludeReviews();
        new SeedSteps(renames.registry(), edit).add(project.seeds());
        histories.add(modelTables(), before);
        overlays.add(modelTables(), Optional.of(folders).filter(any -> !files.settings.isEmpty()), contracts.steps());
        renames.tell();
        datasets = Stream.of(
                        datasetSteps().flatMap(step -> step.datasets().stream()),
                        concluded.stream(),
                        renames.datasets())
                .flatMap(names -> names)
                .filter(name -> edit.registry().majorsOf(name).stream().anyMatch(Major::isFed))
                .distinct()
                .toList();
    }

    /** Holds the parts of the edited registry against each other. */
    void check() {
        List<Finding> clashes = SilverNames.clashes(edit.registry());
        findings.addAll(clashes);
        // Against a contract that was refused, every model and consumer would only repeat that error.
        if (!contracts.allAccepted() || !clashes.isEmpty()) {
            return;
        }
        List<Finding> stale = new RenameChecks(before, edit.registry(), files)
                .all(renames.renames(), new DuckDbEngine(planner.engine()));
        findings.addAll(stale);
        if (stale.stream().anyMatch(Finding::refuses)) {
            return;
        }
        List<TableName> changed = changedTables();
        checkModels(changed);
        checkDatasets();
        if (!isRefused()) {
            checkEngines(changed);
        }
    }

    private void checkModels(List<TableName> changed) {
        histories.checkReaders();
        models.check(changed);
        findings.addAll(new GroupChecks(edit.registry()).check());
        if (!isRefused()) {
            List<StoredModel> reached = edit.graph().downstreamOf(changed);
            findings.addAll(new PersonalData(edit.registry(), planner.analyses()).check(reached));
            histories.checkPersonalData(planner.analyses());
            reached.forEach(model -> incremental().refusal(model).ifPresent(findings::add));
        }
    }

    private IncrementalChecks incremental() {
        return new IncrementalChecks(before, edit.registry(), planner, models::inputsOf);
    }

    private void checkDatasets() {
        datasetSteps().forEach(models::checkRules);
        datasetSteps()
                .forEach(step -> findings.addAll(new MarkChecks(renames.registry(), edit.registry()).lacking(step)));
        findings.addAll(consumers.check());
        findings.addAll(sources.check(contracts.steps()));
        MergeSettings settings = new MergeSettings(edit.registry(), planner.engine());
        datasetSteps()
                .filter(step -> step.action() != Plan.Action.UNCHANGED)
                .forEach(step -> step.contract()
                        .datasets()
                        .forEach(dataset -> findings.addAll(settings.check(step.file(), dataset))));
    }

    private void checkEngines(List<TableName> changed) {
        EngineChecks checks = new EngineChecks(edit, planner.engines());
        datasetSteps()
                .forEach(step -> step.contract()
                        .datasets()
                        .forEach(dataset ->
                                checks.ofDataset(step.file(), dataset).ifPresent(findings::add)));
        findings.addAll(checks.ofModels(edit.graph().downstreamOf(changed), models::inputsOf));
    }

    /** Tries the contracts on the stored rows, and says what would happen. */
    Planner.Planned report(Optional<Previewer> previewer) {
        PlanReport report = new PlanReport(
                renames.registry(),
                edit,
                new BlastRadius(renames.registry(), edit.registry(), planner.engine()),
                findings);
        Optional<StoredRows> stored = previewer
                .filter(any -> renames.allowPreviews(contracts.steps()))
                .map(asked -> new StoredRows(edit, asked, project.accept(), findings));
        List<Plan.ContractStep> steps = contracts.steps().stream()
                .map(step -> report.describe(step, stored))
                .toList();
        report.noteAcceptance(project.accept(), contracts.steps());
        List<String> droppedMarks = contracts.steps().stream()
                .flatMap(step -> report.noteDroppedMarks(step).stream())
                .toList();
        List<Plan.Step> modelSteps = overlays.into(models.steps());
        List<Plan.Step> described = isRefused()
                ? modelSteps
                : modelSteps.parallelStream().map(incremental()::described).toList();
        Plan plan = new Plan(
                isRefused(),
                findings.stream()
                        .distinct()
                        .sorted(Comparator.comparing(Finding::file).thenComparing(Finding::line))
                        .toList(),
                steps,
                Stream.concat(described.stream(), histories.steps().stream()).toList(),
                consumers.steps(),
                sources.steps(),
                renames.steps(),
                null);
        return new Planner.Planned(
                plan,
                new RefreshRequest(datasets, modelTables(), project.accept(), false, edit.now()),
                droppedMarks,
                renames.tables());
    }

    private boolean isRefused() {
        return findings.stream().anyMatch(Finding::refuses);
    }

    private Stream<ContractSteps.Step> datasetSteps() {
        return contracts.steps().stream().filter(step -> step.model().isEmpty());
    }

    private List<TableName> modelTables() {
        return Stream.concat(files.models.stream(), files.modelContracts.stream())
                .map(ProjectFiles.ModelFile::table)
                .distinct()
                .toList();
    }

    private List<TableName> changedTables() {
        Stream<TableName> silver = datasets.stream()
                .flatMap(name -> edit.registry().majorsOf(name).stream())
                .map(major -> major.id().silver());
        return Stream.concat(modelTables().stream(), silver).toList();
    }
}
