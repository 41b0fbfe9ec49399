package dev.assay.project;

import dev.assay.api.registry.Project;
import dev.assay.core.Finding;
import dev.assay.sql.guard.ParsedSelect;
import dev.assay.sql.tree.Parse;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Turns a project as it is written into the one that is planned. Compiling the result again changes nothing. */
public final class ProjectCompiler {
    private final Function<String, Parse> parser;
    private final Predicate<String> isBuiltIn;

    /**
     * @param parser DuckDB's; it is not called for a project with no macro, call of {@code var} or selector
     * @param isBuiltIn whether the engine has a function of this name, in lower case
     */
    public ProjectCompiler(Function<String, Parse> parser, Predicate<String> isBuiltIn) {
        this.parser = parser;
        this.isBuiltIn = isBuiltIn;
    }

    /** @param environment whose variables to use; null for production's */
    public Compiled compile(Project project, @Nullable String environment) {
        List<Finding> findings = new ArrayList<>();
        Variables variables = Variables.of(project, environment, findings);
        Macros macros = new Macros(parser, isBuiltIn, variables, findings);
        if (findings.isEmpty()) {
            macros.define(project.files().stream().filter(FileRole.MACROS::has).toList());
        }
        // Every model would only repeat those errors.
        if (!findings.isEmpty()) {
            return new Compiled(project, project, findings, List.of());
        }
        Map<Project.File, Project.File> expanded = new HashMap<>();
        project.files().stream()
                .filter(FileRole.MODEL::has)
                .forEach(model -> expanded.put(model, expand(model, macros, findings)));
        List<Project.File> written = project.files();
        List<Compiled.Input> inputs = List.of();
        if (project.select() != null) {
            ProjectGraph graph = new ProjectGraph(written, model -> references(expanded.getOrDefault(model, model)));
            Set<ProjectGraph.Member> selected = new Selector(graph).select(project.select());
            written = graph.filesFor(selected);
            inputs = graph.inputsOutside(selected);
            Set<String> paths = written.stream().map(Project.File::path).collect(Collectors.toSet());
            findings.removeIf(finding -> !paths.contains(finding.file()));
        }
        Project chosen = project.selecting(null).with(written);
        return new Compiled(
                chosen.with(written.stream()
                        .filter(file -> !FileRole.MACROS.has(file) && !FileRole.SEED.has(file))
                        .map(file -> expanded.getOrDefault(file, file))
                        .toList()),
                chosen,
                findings,
                inputs);
    }

    private static Project.File expand(Project.File model, Macros macros, List<Finding> findings) {
        try {
            return new Project.File(model.path(), macros.expand(model.content()));
        } catch (ParsedSelect.Refusal e) {
            findings.add(Finding.error(model.path(), e.line(), e.getMessage()));
            return model;
        }
    }

    /** Empty for SQL that is refused, of which planning tells if the model is selected. */
    private List<ParsedSelect.Reference> references(Project.File model) {
        try {
            return ParsedSelect.of(model.content(), parser.apply(model.content()), null)
                    .references();
        } catch (ParsedSelect.Refusal e) {
            return List.of();
        }
    }
}
