package dev.assay.cli.project;

import dev.assay.api.query.QueryRequest;
import dev.assay.api.query.TableDescription;
import dev.assay.api.registry.Plan;
import dev.assay.api.registry.Project;
import dev.assay.cli.shell.Subcommand;
import dev.assay.client.ApiClient;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.core.Finding;
import dev.assay.core.Folders;
import dev.assay.dbt.DbtImport;
import dev.assay.dbt.compare.Comparison;
import dev.assay.dbt.compare.Published;
import dev.assay.dbt.report.Report;
import dev.assay.dbt.report.ReportText;
import dev.assay.project.Compiled;
import dev.assay.sandbox.LocalCompiler;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "import",
        description = "Make a project of another tool's. It needs no stack.",
        synopsisSubcommandLabel = "TOOL",
        subcommands = ImportCommand.Dbt.class)
public final class ImportCommand {
    @Command(
            name = "dbt",
            description = "Make a project of a compiled dbt project, and report what became of each file.")
    static final class Dbt extends Subcommand {
        @Parameters(
                index = "0",
                paramLabel = "DBT_PROJECT",
                description = "The folder with dbt_project.yml and target/, or the manifest itself.")
        Path dbtProject;

        @Parameters(
                index = "1",
                paramLabel = "DIR",
                description = "A new or empty folder; with --compare also an earlier import.")
        Path folder;

        @Option(
                names = "--compare",
                paramLabel = "DUCKDB_FILE|POSTGRES_URL",
                description =
                        "Hold every model against dbt's table in this database, row for row; exit 1 on a difference.")
        @Nullable
        String database;

        @Option(
                names = "--no-stack",
                description = "Compare a build from dbt's own sources, even if a stack has the project.")
        boolean noStack;

        /** @param report null if the folder had been imported before */
        record Imported(@Nullable Report report, @Nullable Comparison comparison) {}

        @Override
        public Integer call() throws IOException {
            boolean again = database != null
                    && (Files.exists(folder.resolve(Report.FILE)) || Files.isDirectory(folder.resolve("contracts")));
            if (!again) {
                requireEmpty();
            }
            try (DbtImport dbt = new DbtImport(dbtProject, shell().environment())) {
                if (database != null) {
                    dbt.connect(database);
                }
                Report report = null;
                if (again) {
                    terminal().note(folder + " has a project, which is compared as it is.");
                    dbt.bringSnapshots(folder);
                } else {
                    report = write(dbt);
                    terminal().text(new ReportText(report).lines());
                    terminal()
                            .text(List.of(
                                    "",
                                    "Wrote " + folder + ", with this report in " + Report.FILE + ". Next: assay apply "
                                            + folder));
                }
                Comparison comparison = database == null ? null : compare(dbt);
                terminal()
                        .result(
                                new Imported(report, comparison),
                                () -> comparison == null ? List.of() : comparison.lines());
                return comparison == null || comparison.equal() ? DONE : SAID_NO;
            }
        }

        private Report write(DbtImport dbt) {
            try {
                return dbt.writeTo(folder);
            } catch (IOException | UncheckedIOException e) {
                throw new AssayException(
                        ErrorCode.FILE_UNREADABLE, "The import into " + folder + " broke off: " + e.getMessage(), e);
            }
        }

        private void requireEmpty() {
            if (Files.exists(folder)
                    && (!Files.isDirectory(folder)
                            || Folders.children(folder).stream().anyMatch(child -> !child.endsWith(".git")))) {
                throw new AssayException(
                        ErrorCode.BAD_REQUEST,
                        folder + " is not an empty folder, and an import overwrites nothing. Name a new one.");
            }
        }

        private Comparison compare(DbtImport dbt) throws IOException {
            Project written = ProjectFolder.readFor(shell(), folder);
            List<SeedFile> seeds = SeedFile.allIn(written, folder);
            Compiled compiled = LocalCompiler.compile(SeedFile.withContracts(written, folder));
            if (!compiled.findings().isEmpty()) {
                throw new AssayException(
                        ErrorCode.PROJECT_REFUSED,
                        compiled.findings().stream().map(Finding::toString).collect(Collectors.joining("\n")));
            }
            return dbt.compare(
                    compiled.project(),
                    seeds.stream().collect(Collectors.toMap(SeedFile::dataset, SeedFile::file)),
                    noStack ? Optional.empty() : stackWith(written));
        }

        /** Empty unless a stack has this very project, and has built it. Its tables would else be of other SQL or rows. */
        private Optional<Published> stackWith(Project written) throws IOException {
            try {
                ApiClient api = api();
                SeedPlan seeds = SeedPlan.of(shell(), folder, written);
                Plan plan = api.registry().plan(seeds.project());
                Set<String> built = api.tables().list().stream()
                        .filter(table -> table.view() || table.snapshotId() != null)
                        .map(TableDescription::table)
                        .map(String::valueOf)
                        .collect(Collectors.toSet());
                Optional<String> obstacle = Stream.of(
                                seeds.toLoad().stream()
                                        .map(seed -> seed.source().path() + " is not applied"),
                                plan.contracts().stream()
                                        .filter(step -> step.action() != Plan.Action.UNCHANGED)
                                        .map(step -> step.file() + " is not applied"),
                                plan.models().stream()
                                        .filter(step ->
                                                step.action() != Plan.Action.UNCHANGED || !built.contains(step.name()))
                                        .map(step -> step.name() + " is not applied or not built"),
                                Stream.of("the project would be refused").filter(any -> plan.refused()))
                        .flatMap(causes -> causes)
                        .findFirst();
                if (obstacle.isPresent()) {
                    terminal().note("The stack's tables are not compared, since " + obstacle.get() + ".");
                    return Optional.empty();
                }
                return Optional.of(
                        (table, file) -> api.tables().saveParquet(new QueryRequest("FROM " + table, null), file));
            } catch (AssayException noStack) {
                return Optional.empty();
            }
        }
    }
}
