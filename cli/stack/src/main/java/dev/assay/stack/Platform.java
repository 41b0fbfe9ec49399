package dev.assay.stack;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** What differs between operating systems. */
final class Platform {
    static final boolean LINUX = System.getProperty("os.name").equals("Linux");
    static final boolean WINDOWS = System.getProperty("os.name").startsWith("Windows");

    private Platform() {}

    static Path executable(Path folder, String name) {
        return folder.resolve(WINDOWS ? name + ".exe" : name);
    }

    /** Every program of that name on the variables' PATH, in order. */
    static Stream<Path> onPath(String name, Map<String, String> variables) {
        String path = variables.getOrDefault("PATH", variables.getOrDefault("Path", ""));
        return Arrays.stream(path.split(File.pathSeparator))
                .filter(folder -> !folder.isEmpty())
                .map(folder -> executable(Path.of(folder).toAbsolutePath(), name))
                .filter(program -> Files.isRegularFile(program) && Files.isExecutable(program));
    }

    static Optional<String> systemTool(String name) {
        return onPath(name, System.getenv()).findFirst().map(Path::toString);
    }

    /** Puts the command in a session of its own, out of reach of the terminal's signals, under the same process id. */
    static List<String> detached(List<String> command) {
        List<String> detached = new ArrayList<>();
        if (!WINDOWS) {
            detached.addAll(systemTool("setsid")
                    .map(List::of)
                    .or(() -> systemTool("perl")
                            .map(perl -> List.of(perl, "-MPOSIX", "-e", "setsid; exec {$ARGV[0]} @ARGV")))
                    .orElse(List.of()));
        }
        detached.addAll(command);
        return detached;
    }

    /** Servers get next to nothing, so that a stray PGPORT or TEMPORAL_ADDRESS can't redirect them. */
    static Map<String, String> serverVariables() {
        Map<String, String> variables = new HashMap<>(System.getenv());
        variables.keySet().retainAll(Set.of("PATH", "Path", "HOME", "SystemRoot", "TEMP"));
        variables.put("TZ", "UTC");
        variables.put("LC_ALL", "C");
        return variables;
    }
}
