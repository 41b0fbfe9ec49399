package dev.assay.dbt.manifest;

import dev.assay.contracts.document.Documents;
import dev.assay.contracts.document.Findings;
import dev.assay.contracts.document.Node;
import dev.assay.contracts.document.Section;
import dev.assay.contracts.read.ContractReader;
import dev.assay.core.Folders;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Where the files of a project and of its packages are.
 *
 * @param own the project's name
 * @param folders by the packages' names; one that is not installed is missing
 */
public record Packages(String own, Path given, Map<String, Path> folders) {
    static final String PROJECT_FILE = "dbt_project.yml";

    /** A package is tried out by a project in one of its subfolders, so both above and below are looked at. */
    static Packages in(Path folder, String own) {
        Map<String, Path> folders = new HashMap<>();
        List<Path> near = Stream.of(
                        Stream.of(folder),
                        subfolders(folder),
                        Stream.of(folder.toAbsolutePath().resolve("..").normalize()))
                .flatMap(paths -> paths)
                .toList();
        near.forEach(path -> add(path, folders));
        Path root = folders.getOrDefault(own, folder);
        subfolders(root.resolve(setting(root, "packages-install-path").stream()
                        .findFirst()
                        .orElse("dbt_packages")))
                .forEach(path -> add(path, folders));
        return new Packages(own, folder, folders);
    }

    /** The folder in which dbt is run. */
    public Path root() {
        return folders.getOrDefault(own, given);
    }

    /** Empty if the package is not there, or the path leads out of it. */
    public Optional<Path> file(String packageName, String path) {
        return Optional.ofNullable(folders.get(packageName))
                .map(folder -> folder.toAbsolutePath().normalize())
                .flatMap(folder ->
                        Optional.of(folder.resolve(slashed(path)).normalize()).filter(file -> file.startsWith(folder)));
    }

    public String shown(String packageName, String path) {
        return (packageName.equals(own) ? "" : packageName + ":")
                + slashed(path).replaceFirst("^\\./", "");
    }

    /** dbt on Windows writes backslashes. */
    public static String slashed(String path) {
        return path.replace('\\', '/');
    }

    static List<String> setting(Path folder, String key) {
        Path file = folder.resolve(PROJECT_FILE);
        Findings untold = new Findings(PROJECT_FILE);
        return Files.isRegularFile(file)
                        && Documents.parse(text(file), untold).orElse(null) instanceof Node.Mapping root
                ? new Section(root, untold).texts(key)
                : List.of();
    }

    static String text(Path file) {
        try {
            return ContractReader.decode(Files.readAllBytes(file));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void add(Path folder, Map<String, Path> folders) {
        setting(folder, "name").forEach(name -> folders.putIfAbsent(name, folder));
    }

    private static Stream<Path> subfolders(Path folder) {
        return Files.isDirectory(folder)
                ? Folders.children(folder).stream().filter(Files::isDirectory)
                : Stream.empty();
    }
}
