package dev.assay.stack;

import dev.assay.core.Folders;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * The classes that services load from their common libraries: a jar of them, and its archive. The JVM ties an archive
 * to the place and age of its jars, so a jar of its own lets one archive serve every service and every build.
 */
record CommonClasses(Path folder, List<Path> libraries) {
    static final String PREFIX = "classes-";

    /** Each service unpacks these 60 MB when it starts, which is far quicker from a jar that does not compress them. */
    private static final String DUCKDB = "libduckdb_java.so_"
            + (!Platform.LINUX
                    ? "osx_universal"
                    : System.getProperty("os.arch").equals("aarch64") ? "linux_arm64" : "linux_amd64");

    private static final int FOLDERS_KEPT = 3;

    /** Takes the folder, and then the libraries. */
    public static void main(String[] arguments) throws IOException {
        List<Path> paths = Arrays.stream(arguments).map(Path::of).toList();
        new CommonClasses(paths.get(0), paths.subList(1, paths.size())).make();
    }

    Path jar() {
        return folder.resolve("classes.jar");
    }

    Path archive() {
        return folder.resolve(ClassArchive.stamp(jar()) + ".jsa");
    }

    boolean isReady() {
        return Files.isRegularFile(archive());
    }

    boolean isDue() {
        return !libraries.isEmpty() && !ClassArchive.isRecent(list());
    }

    /** @param lists as running JVMs are writing them */
    void makeInBackground(List<Path> lists) throws IOException {
        Set<String> lines = new LinkedHashSet<>();
        for (Path list : lists) {
            String text = Files.readString(list, StandardCharsets.ISO_8859_1);
            text.substring(0, text.lastIndexOf('\n') + 1)
                    .lines()
                    .filter(line ->
                            line.startsWith("@lambda-") || (!line.matches("[#@].*") && !line.contains(" source: ")))
                    .forEach(line -> lines.add(line.replaceFirst(" id: \\d+$", "")));
        }
        Files.createDirectories(folder);
        Files.write(list(), lines, StandardCharsets.ISO_8859_1);
        List<String> arguments = new ArrayList<>(List.of(folder.toString()));
        libraries.forEach(library -> arguments.add(library.toString()));
        ClassArchive.inBackground(CommonClasses.class, arguments, log());
    }

    private void make() throws IOException {
        FolderLock.holding(folder, () -> {}, () -> {
            if (!isReady()) {
                Set<String> names = new LinkedHashSet<>(Files.readAllLines(list()));
                names.add(DUCKDB);
                ClassJar.write(names, libraries, jar());
                ClassArchive.dump(jar(), list(), archive(), log());
            }
            return folder;
        });
        Folders.children(folder.resolveSibling("")).stream()
                .filter(other -> other.getFileName().toString().matches(PREFIX + "[0-9a-f]{16}"))
                .sorted(Comparator.comparingLong((Path other) -> other.toFile().lastModified())
                        .reversed())
                .skip(FOLDERS_KEPT)
                .forEach(Folders::deleteTree);
    }

    private Path list() {
        return folder.resolve("classes.txt");
    }

    private Path log() {
        return folder.resolve("archive.log");
    }
}
