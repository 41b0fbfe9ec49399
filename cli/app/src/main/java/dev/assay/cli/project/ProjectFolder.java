package dev.assay.cli.project;

import dev.assay.api.registry.Project;
import dev.assay.cli.shell.Shell;
import dev.assay.cli.shell.UserFiles;
import dev.assay.contracts.read.ContractReader;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.core.Folders;
import dev.assay.core.Suggestions;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Gathers a project's files. Data, hidden files and whatever else is in the folder stay behind. */
final class ProjectFolder {
    private static final String SEEDS = "seeds";
    private static final Set<String> FOLDERS =
            Set.of("contracts", "bronze", "silver", "gold", "platinum", "tests", "macros", SEEDS);

    private ProjectFolder() {}

    /** Only the local stack can find a drop folder beside the project. */
    static Project readFor(Shell shell, Path folder) {
        Project project = read(shell, folder);
        return shell.remote().isPresent()
                ? project
                : new Project(
                        project.files(), folder.toAbsolutePath().normalize().toString());
    }

    static Project read(Shell shell, Path folder) {
        if (!Files.isDirectory(folder)) {
            throw new AssayException(
                    ErrorCode.FILE_UNREADABLE,
                    folder
                            + " is not a folder. Name the project's folder, the one that holds contracts/; `assay init DIR` makes one.");
        }
        List<Project.File> files = new ArrayList<>();
        for (Path child : Folders.children(folder)) {
            String name = UserFiles.name(child).toLowerCase(Locale.ROOT);
            if (name.equals(SEEDS)) {
                listSeeds(shell, child, UserFiles.name(child), files);
            } else if (FOLDERS.contains(name) || name.matches("assay\\.ya?ml")) {
                gather(child, UserFiles.name(child), files);
            } else if (isMistakenFolder(child, name)) {
                shell.terminal()
                        .note(
                                UserFiles.name(child)
                                        + "/: warning: Assay does not read this folder. Contracts go in contracts/, models in silver/, gold/ or platinum/, and their tests in tests/.");
            }
        }
        if (files.isEmpty()) {
            throw new AssayException(
                    ErrorCode.FILE_UNREADABLE,
                    folder
                            + " has no contracts/*.yaml, seeds/*.csv, gold/*.sql or assay.yaml. Name the folder that holds those; `assay init DIR` makes a project to start from.");
        }
        return new Project(files.stream()
                .map(file -> new Project.File(
                        file.path(), ContractReader.withVariables(file.content(), shell.environment())))
                .toList());
    }

    /** Where dbt keeps models, or a slip of the pen. */
    private static boolean isMistakenFolder(Path path, String name) {
        return (name.equals("models") || Suggestions.closest(name, FOLDERS).isPresent()) && holdsProjectFile(path);
    }

    private static boolean holdsProjectFile(Path path) {
        return Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)
                ? Files.isReadable(path) && Folders.children(path).stream().anyMatch(ProjectFolder::holdsProjectFile)
                : isProjectFile(path);
    }

    private static boolean isProjectFile(Path file) {
        return UserFiles.name(file).matches("(?is).*\\.(ya?ml|json|sql)");
    }

    /** A seed's rows are sent apart from the project. Excel keeps a ~$ file beside an open workbook. */
    private static void listSeeds(Shell shell, Path path, String within, List<Project.File> files) {
        if (Files.isDirectory(path)) {
            Folders.children(path).stream()
                    .filter(child -> !UserFiles.name(child).matches("(?s)[._~].*"))
                    .forEach(child -> listSeeds(shell, child, within + "/" + UserFiles.name(child), files));
        } else if (SeedFile.hasDataEnding(within)) {
            files.add(new Project.File(within, ""));
        } else if (!within.endsWith(".md")) {
            shell.terminal()
                    .note(
                            within
                                    + ": warning: It is left out. A seed ends in .csv, .tsv, .json, .parquet, .avro or .xlsx, and its contract goes in contracts/.");
        }
    }

    private static void gather(Path path, String within, List<Project.File> files) {
        if (Files.isDirectory(path)) {
            Folders.children(path).stream()
                    .filter(child -> !UserFiles.name(child).startsWith("."))
                    .forEach(child -> gather(child, within + "/" + UserFiles.name(child), files));
        } else if (isProjectFile(path)) {
            files.add(new Project.File(within, UserFiles.text(path)));
        }
    }
}
