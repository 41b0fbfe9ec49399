package dev.assay.sandbox.modeltests;

import dev.assay.api.registry.Project;
import dev.assay.contracts.document.Findings;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.core.Finding;
import dev.assay.core.Folders;
import dev.assay.engine.EngineSettings;
import dev.assay.engine.duckdb.ExampleTables;
import dev.assay.project.Compiled;
import dev.assay.sandbox.LocalCompiler;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * What came of a project's unit tests, which need no stack.
 *
 * @param findings errors in whole files; the cases of such a test were not run
 */
public record ModelTests(boolean passed, List<CaseResult> cases, List<Finding> findings) {
    public static boolean isTest(Project.File file) {
        return file.path().matches("(?is)tests/.*\\.ya?ml");
    }

    /** @param progress hears of each case as it ends */
    public static ModelTests run(Project project, Consumer<CaseResult> progress) throws IOException {
        // A selector chooses the tests. The models that those run may read any other.
        Compiled whole = LocalCompiler.compile(project.selecting(null));
        if (!whole.findings().isEmpty()) {
            return new ModelTests(false, List.of(), whole.findings());
        }
        List<Project.File> selected = (project.select() == null ? whole : LocalCompiler.compile(project))
                .project()
                .files();
        List<Finding> findings = new ArrayList<>();
        List<CaseResult> cases = new ArrayList<>();
        ProjectTables tables = new ProjectTables(whole.project(), findings);
        Path scratch = Files.createTempDirectory("assay-");
        EngineSettings settings = new EngineSettings(scratch, "2GB");
        try (ExampleTables examples = new ExampleTables(settings)) {
            ModelRunner runner = new ModelRunner(settings);
            for (Project.File file :
                    project.files().stream().filter(ModelTests::isTest).toList()) {
                Findings faults = new Findings(file.path());
                TestFile.read(file, tables, faults)
                        .filter(test -> tables.model(test.model())
                                .filter(selected::contains)
                                .isPresent())
                        .ifPresent(test -> test.cases().forEach(each -> {
                            CaseResult result = new CaseRun(tables, runner, examples, file.path(), test, each).run();
                            cases.add(result);
                            progress.accept(result);
                        }));
                findings.addAll(faults.byLine());
            }
        } finally {
            Folders.deleteTree(scratch);
        }
        if (project.select() != null && cases.isEmpty() && findings.isEmpty()) {
            throw new AssayException(
                    ErrorCode.BAD_REQUEST,
                    "No test is of a model that " + project.select() + " selects, so none was run.");
        }
        boolean passed =
                findings.isEmpty() && cases.stream().allMatch(each -> each.status() == CaseResult.Status.PASSED);
        return new ModelTests(passed, cases, findings);
    }
}
