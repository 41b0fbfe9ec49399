package dev.assay.sources;

import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import java.io.File;
import java.io.IOException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The folders under which the operator lets sources read.
 *
 * @param own where Assay keeps its tables and secrets
 */
public record DropRoots(List<Path> roots, List<Path> own) {
    public static final String VARIABLE = "ASSAY_DROP_ROOTS";

    public static DropRoots fromEnvironment(Map<String, String> environment) {
        return new DropRoots(
                paths(Stream.of(environment.getOrDefault(VARIABLE, "").split(File.pathSeparator))),
                paths(Stream.of("ASSAY_HOME", "ASSAY_LAKE_ROOT").map(name -> environment.getOrDefault(name, ""))));
    }

    /** @param project where a relative path starts; null for the first root */
    public Path resolve(String written, @Nullable String project) {
        try {
            Path base = project != null
                    ? Path.of(project)
                    : roots.stream().findFirst().orElse(Path.of("/"));
            Path folder = base.resolve(written).normalize();
            require(folder, roots, own);
            return folder;
        } catch (InvalidPathException e) {
            throw new AssayException(
                    ErrorCode.SOURCE_FAILED,
                    "The folder is no path that this machine can name: " + e.getReason() + ".",
                    e);
        }
    }

    /** Where the folder really is, which must be under a root too. */
    public Path follow(Path folder) throws IOException {
        require(folder, roots, own);
        Path real = folder.toRealPath();
        require(real, real(roots), real(own));
        return real;
    }

    private static void require(Path folder, List<Path> roots, List<Path> own) {
        if (roots.stream().noneMatch(folder::startsWith)) {
            throw new AssayException(
                    ErrorCode.SOURCE_FAILED,
                    folder + " is not under a folder that the operator allows"
                            + (roots.isEmpty() ? "; none is" : ": " + roots) + ". List it, or a folder above it, in "
                            + VARIABLE + " as an absolute path, then run `assay down` and `assay up`.");
        }
        if (own.stream().anyMatch(kept -> folder.startsWith(kept) || kept.startsWith(folder))) {
            throw new AssayException(
                    ErrorCode.SOURCE_FAILED,
                    folder + " overlaps the folder in which Assay keeps its tables and secrets. Choose another.");
        }
    }

    private static List<Path> real(List<Path> folders) throws IOException {
        List<Path> real = new ArrayList<>();
        for (Path folder : folders) {
            real.add(Files.exists(folder) ? folder.toRealPath() : folder);
        }
        return real;
    }

    private static List<Path> paths(Stream<String> texts) {
        return texts.map(text -> Path.of(text).normalize())
                .filter(Path::isAbsolute)
                .toList();
    }

    /** @param glob a source's {@code pattern} */
    public static PathMatcher matcher(String glob) {
        return FileSystems.getDefault().getPathMatcher("glob:" + glob);
    }
}
