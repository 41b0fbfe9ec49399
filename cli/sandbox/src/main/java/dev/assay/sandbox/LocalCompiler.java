package dev.assay.sandbox;

import dev.assay.api.registry.Project;
import dev.assay.core.Folders;
import dev.assay.engine.EngineSettings;
import dev.assay.engine.duckdb.SqlParser;
import dev.assay.project.Compiled;
import dev.assay.project.ProjectCompiler;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Compiles a project with no stack, and with production's variables. */
public final class LocalCompiler {
    private LocalCompiler() {}

    public static Compiled compile(Project project) throws IOException {
        Path scratch = Files.createTempDirectory("assay-");
        try (SqlParser parser = new SqlParser(new EngineSettings(scratch, "2GB"))) {
            return new ProjectCompiler(parser::parse, parser::isBuiltIn).compile(project, null);
        } finally {
            Folders.deleteTree(scratch);
        }
    }
}
