package dev.assay.stack;

import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Commands for the stack's JVMs, which are the same Java as the caller's. */
final class JavaCommand {
    /** Starts much faster, at the price of peak speed in hot loops. */
    static final String QUICK_COMPILER_ONLY = "-XX:TieredStopAtLevel=1";

    /** Loops over data soon pass these counts. With the usual ones, compiling other code takes seconds from a first load. */
    static final List<String> OPTIMISE_ONLY_THE_HOTTEST = List.of(
            "-XX:Tier4InvocationThreshold=100000",
            "-XX:Tier4MinInvocationThreshold=20000",
            "-XX:Tier4CompileThreshold=200000",
            "-XX:Tier4BackEdgeThreshold=400000");

    private JavaCommand() {}

    static String program() {
        return Platform.executable(Path.of(System.getProperty("java.home"), "bin"), "java")
                .toString();
    }

    static String ownClassPath() {
        return Arrays.stream(System.getProperty("java.class.path").split(File.pathSeparator))
                .map(entry -> new File(entry).getAbsolutePath())
                .collect(Collectors.joining(File.pathSeparator));
    }

    static Command of(Path scratch, List<String> arguments, Map<String, String> variables) {
        List<String> words = new ArrayList<>(List.of(
                program(),
                "-XX:+UseSerialGC",
                "-Xms128m",
                // Else a start stops for several full collections while its classes pile up.
                "-XX:MetaspaceSize=128m",
                "-Xmx512m",
                "-XX:+ExitOnOutOfMemoryError",
                "--enable-native-access=ALL-UNNAMED",
                // For Arrow, in Spark's client.
                "--add-opens=java.base/java.nio=ALL-UNNAMED",
                "-Dfile.encoding=UTF-8",
                "-Dstdout.encoding=UTF-8",
                "-Dstderr.encoding=UTF-8",
                "-Duser.timezone=UTC",
                "-Djava.io.tmpdir=" + scratch));
        if (Runtime.version().feature() >= 23) {
            words.add("--sun-misc-unsafe-memory-access=allow");
        }
        words.addAll(arguments);
        return new Command(words, inUtcAndUtf8(variables));
    }

    static Map<String, String> inUtcAndUtf8(Map<String, String> variables) {
        Map<String, String> forced = new HashMap<>(variables);
        // Native libraries read the zone from here, and the JVM the encoding of file names.
        forced.put("TZ", "UTC");
        forced.put("LC_ALL", Platform.LINUX ? "C.UTF-8" : "en_US.UTF-8");
        return forced;
    }
}
