package dev.assay.cli.project;

import dev.assay.api.registry.Project;
import dev.assay.cli.shell.UserFiles;
import dev.assay.contracts.model.Dataset;
import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.core.Finding;
import dev.assay.core.Sha256;
import dev.assay.core.TableName;
import dev.assay.project.FileRole;
import dev.assay.sandbox.SeedContracts;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;

/**
 * A file in seeds/.
 *
 * @param path within the project
 */
record SeedFile(String dataset, String path, Path file) {
    static boolean hasDataEnding(String name) {
        return name.matches("(?is).*\\.(csv|tsv|tab|psv|json|jsonl|ndjson|parquet|avro|xlsx)(\\.gz)?");
    }

    static List<SeedFile> allIn(Project project, Path folder) {
        Map<String, SeedFile> seeds = new TreeMap<>();
        for (Project.File listed :
                project.files().stream().filter(FileRole.SEED::has).toList()) {
            SeedFile seed = new SeedFile(FileRole.nameOf(listed.path()), listed.path(), folder.resolve(listed.path()));
            if (!TableName.isValidName(seed.dataset())) {
                throw seed.refusal("The file's name is the dataset's, and must be " + TableName.NAME_RULE + ".");
            }
            SeedFile other = seeds.put(seed.dataset(), seed);
            if (other != null) {
                throw seed.refusal(
                        other.path() + " is " + seed.dataset() + " too, and a dataset has one seed. Rename one.");
            }
        }
        return List.copyOf(seeds.values());
    }

    /** With one inferred for each seed that has none and is read. It needs no stack. */
    static Project withContracts(Project project, Path folder) throws IOException {
        ProjectContracts contracts = new ProjectContracts(project);
        List<Project.File> files = new ArrayList<>(project.files());
        String allText = files.stream()
                .map(Project.File::content)
                .collect(Collectors.joining("\n"))
                .toLowerCase(Locale.ROOT);
        for (SeedFile seed : allIn(project, folder)) {
            // Inferring is slow, and a seed that no file names is never read.
            if (contracts.lack(seed.dataset()) && allText.contains(seed.dataset())) {
                files.add(seed.inferContract(Optional.empty()));
            }
        }
        return project.with(files);
    }

    String sha256() throws IOException {
        MessageDigest digest = Sha256.newDigest();
        try (InputStream in = new DigestInputStream(Files.newInputStream(UserFiles.readable(file)), digest)) {
            in.transferTo(OutputStream.nullOutputStream());
        }
        return Sha256.hex(digest);
    }

    Project.File inferContract(Optional<Dataset> earlier) throws IOException {
        return SeedContracts.infer(dataset, path, file, sha256(), earlier);
    }

    AssayException refusal(String why) {
        return new AssayException(
                ErrorCode.PROJECT_REFUSED, Finding.error(path, 0, why).toString());
    }
}
