package dev.assay.registry.planning;

import dev.assay.api.registry.Plan;
import dev.assay.api.registry.Project;
import dev.assay.api.runs.RefreshRequest;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.core.Finding;
import dev.assay.core.TableName;
import dev.assay.engine.EngineRouter;
import dev.assay.engine.EngineSettings;
import dev.assay.engine.duckdb.ResultShapes;
import dev.assay.engine.duckdb.SqlParser;
import dev.assay.notifications.Targets;
import dev.assay.project.Compiled;
import dev.assay.project.ProjectCompiler;
import dev.assay.registry.lineage.Analyses;
import dev.assay.registry.state.Edit;
import dev.assay.registry.state.Registry;
import dev.assay.sources.DropRoots;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Works a project into an edit of the registry. A plan and an apply differ only in whether that edit is saved. */
public record Planner(
        EngineSettings engine,
        Targets targets,
        DropRoots dropRoots,
        EngineRouter engines,
        PassedModels passed,
        Analyses analyses) {
    public Planner(EngineSettings engine, Targets targets, DropRoots dropRoots, EngineRouter engines) {
        this(engine, targets, dropRoots, engines, new PassedModels(), new Analyses(engine));
    }

    /**
     * @param refresh all that the project names, changed or not, so that applying again finishes an apply that broke off
     * @param droppedMarks of personal data, for which it takes an admin
     * @param renames the old name by the new one, of every table that the edit renames; some may never have been built
     */
    public record Planned(
            Plan plan, RefreshRequest refresh, List<String> droppedMarks, Map<TableName, TableName> renames) {}

    /**
     * @param author whose change it is, for the record
     * @param previewer tries a contract on the stored rows; without it they are not looked at
     */
    public Planned plan(Project project, String author, Edit edit, Optional<Previewer> previewer) {
        Compiled compiled = compile(project, null, edit.registry());
        if (!compiled.findings().isEmpty()) {
            return new Planned(
                    new Plan(true, compiled.findings(), List.of(), List.of(), List.of(), List.of(), List.of(), null),
                    new RefreshRequest(List.of(), List.of(), null, false, edit.now()),
                    List.of(),
                    Map.of());
        }
        try (ResultShapes shapes = new ResultShapes(engine)) {
            Planning planning = new Planning(this, shapes, compiled.project(), author, edit);
            planning.enter();
            planning.check();
            return planning.report(previewer);
        }
    }

    /**
     * Expands the macros and variables, and keeps what is selected. {@link #plan} does so itself, with production's values.
     *
     * @param environment whose variables to use; null for production's
     */
    public Compiled compile(Project project, @Nullable String environment, Registry production) {
        try (SqlParser parser = new SqlParser(engine)) {
            return new ProjectCompiler(parser::parse, parser::isBuiltIn)
                    .compile(project, environment)
                    .requiring(
                            table -> production.graph().directory().find(table).isPresent());
        }
    }

    /** Only puts its files into the edit, for a compiled project that has passed before. */
    public void enter(Project project, Edit edit) {
        try (ResultShapes shapes = new ResultShapes(engine)) {
            new Planning(this, shapes, project, "", edit).enter();
        }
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
}
