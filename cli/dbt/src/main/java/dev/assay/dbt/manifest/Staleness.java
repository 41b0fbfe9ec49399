package dev.assay.dbt.manifest;

import dev.assay.core.Folders;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds the files that are no longer what dbt compiled. */
final class Staleness {
    /** A checkout or a copy gives its files times that are moments apart, in no telling order. */
    private static final Duration COPYING = Duration.ofMinutes(1);

    private final Manifest manifest;
    private final Packages packages;
    private final Path manifestFile;
    private final Map<Path, String> texts = new HashMap<>();

    Staleness(Manifest manifest, Packages packages, Path manifestFile) {
        this.manifest = manifest;
        this.packages = packages;
        this.manifestFile = manifestFile;
    }

    List<String> changedFiles() {
        Set<String> changed = new TreeSet<>();
        Stream.concat(manifest.nodes().values().stream(), manifest.macros().values().stream())
                .filter(node -> node.originalFilePath().matches("(?s).*\\.(sql|py)"))
                .filter(node -> packages.file(node.packageName(), node.originalFilePath())
                        .filter(file -> !stillHas(file, node))
                        .isPresent())
                .forEach(node -> changed.add(packages.shown(node.packageName(), node.originalFilePath())));
        if (packages.folders().containsKey(packages.own())) {
            Set<String> known = knownFiles();
            ownFiles().forEach(file -> {
                String path = Packages.slashed(packages.root().relativize(file).toString());
                // The manifest has no trace of a YAML file's text.
                if (path.matches("(?s).*\\.ya?ml") ? isNewer(file, manifestFile) : isNew(file, path, known)) {
                    changed.add(path);
                }
            });
        }
        return List.copyOf(changed);
    }

    /** By its text, since dbt's checksum has changed its meaning between versions. */
    private boolean stillHas(Path file, DbtNode node) {
        if (!Files.isRegularFile(file)) {
            return false;
        }
        String now = texts.computeIfAbsent(file, any -> squeezed(Packages.text(file)));
        return (node.is("macro") || node.is("snapshot"))
                ? now.contains(squeezed(node.macroSql() + node.rawCode()))
                : now.equals(squeezed(node.rawCode()));
    }

    static boolean isNewer(Path file, Path other) {
        return file.toFile().lastModified() > other.toFile().lastModified() + COPYING.toMillis();
    }

    /** An older one that the manifest lacks may be one that dbt ignores, unless it is plainly a model. */
    private boolean isNew(Path file, String path, Set<String> known) {
        return path.matches("(?s).*\\.(sql|py|csv)")
                && !path.contains("/fixtures/")
                && !known.contains(path)
                && (isNewer(file, manifestFile)
                        || (path.matches("(?s)models/.*\\.sql")
                                && !Files.exists(packages.root().resolve(".dbtignore"))));
    }

    private Set<String> knownFiles() {
        return Stream.of(
                        manifest.nodes().values().stream(), manifest.macros().values().stream(), manifest.switchedOff())
                .flatMap(nodes -> nodes)
                .map(node -> Packages.slashed(node.originalFilePath()))
                .collect(Collectors.toSet());
    }

    private Stream<Path> ownFiles() {
        return Stream.concat(
                Stream.of(packages.root().resolve(Packages.PROJECT_FILE)),
                Stream.of("model", "seed", "snapshot", "test").flatMap(kind -> {
                    List<String> paths = Packages.setting(packages.root(), kind + "-paths");
                    return (paths.isEmpty() ? List.of(kind + "s") : paths)
                            .stream().map(packages.root()::resolve).flatMap(Staleness::filesIn);
                }));
    }

    private static Stream<Path> filesIn(Path path) {
        return Files.isDirectory(path)
                ? Folders.children(path).stream()
                        .filter(child -> !String.valueOf(child.getFileName()).matches("(?s)[.#~].*"))
                        .flatMap(Staleness::filesIn)
                : Stream.of(path).filter(Files::isRegularFile);
    }

    private static String squeezed(String text) {
        return text.replaceAll("[\\s\\x{FEFF}]+", " ").strip();
    }
}
