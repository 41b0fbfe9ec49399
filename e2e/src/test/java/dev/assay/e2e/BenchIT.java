package dev.assay.e2e;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The benchmark works and both of its systems are right. Its times are not judged here. */
@OnSharedStack
class BenchIT {
    @Test
    void bothSystemsGiveTheWorkloadsAnswers(@TempDir Path folder) {
        Stack stack = SharedStack.stack;
        Path bench = Stack.ROOT.resolve("bench/target");
        Result.of(
                        List.of(
                                Path.of(System.getProperty("java.home"), "bin", "java")
                                        .toString(),
                                "-Dassay.installation=" + Stack.ROOT,
                                "-cp",
                                bench.resolve("bench.jar") + ":" + bench.resolve("lib/*"),
                                "dev.assay.bench.Bench",
                                "--rows=10000",
                                "--rounds=1",
                                "--home=" + stack.home,
                                "--port="
                                        + stack.local()
                                                .access()
                                                .orElseThrow()
                                                .ports()
                                                .first()),
                        Map.of("ASSAY_PROGRAMS", Stack.PROGRAMS.toString()),
                        folder)
                .exits(0)
                .says("every answer was right", "1244112.62");
    }
}
