package dev.assay.bench;

import dev.assay.core.Service;
import dev.assay.stack.Installation;
import dev.assay.stack.LocalStack;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.HttpURLConnection;
import java.net.Proxy;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/** All of {@code assay up} on a stopped stack, against the six services alone, started at once with plain {@code java -jar}. */
final class StartingUp implements Measure {
    private static final Duration LIMIT = Duration.ofMinutes(3);
    private static final Duration POLL = Duration.ofMillis(50);

    @Override
    public List<Figure> take(Workbench bench, int round) {
        Launcher assay = bench.assay();
        LocalStack stack = awaitClassArchive(assay);
        assay.run("down");

        stack.upServers(line -> {});
        List<ProcessBuilder> commands = Stream.of(Service.values())
                .map(service -> plainly(service, assay, stack.variables(service)))
                .toList();
        List<URI> checks = Stream.of(Service.values())
                .map(service -> stack.access().orElseThrow().url(service).resolve("/q/health/ready"))
                .toList();
        List<Process> started = new ArrayList<>();
        double plain;
        try {
            plain = bench.time("six services, default flags", () -> {
                commands.forEach(command -> started.add(start(command)));
                checks.forEach(check -> await(check.toString(), () -> answers(check)));
            });
        } finally {
            started.forEach(Process::destroy);
            started.forEach(process -> process.onExit().join());
        }
        assay.run("down");

        double up = bench.time("assay up", () -> assay.run("up"));
        return List.of(new Figure.Ratio("assay up, against six services with default flags", up, plain));
    }

    @Override
    public boolean restartsTheStack() {
        return true;
    }

    static LocalStack awaitClassArchive(Launcher assay) {
        LocalStack stack = assay.stack();
        await("the archive of classes that the first start leaves", stack::hasClassArchive);
        return stack;
    }

    private static ProcessBuilder plainly(Service service, Launcher assay, Map<String, String> variables) {
        ProcessBuilder command = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-jar",
                        new Installation(assay.installation()).require(service).toString())
                .redirectErrorStream(true)
                .redirectOutput(
                        assay.work().resolve(service.moduleName() + ".log").toFile());
        command.environment().clear();
        command.environment().putAll(variables);
        return command;
    }

    private static Process start(ProcessBuilder command) {
        try {
            return command.start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static boolean answers(URI url) {
        try {
            HttpURLConnection connection = (HttpURLConnection) url.toURL().openConnection(Proxy.NO_PROXY);
            connection.setReadTimeout((int) LIMIT.toMillis());
            return connection.getResponseCode() == HttpURLConnection.HTTP_OK;
        } catch (IOException notYet) {
            return false;
        }
    }

    private static void await(String what, BooleanSupplier done) {
        long deadline = System.nanoTime() + LIMIT.toNanos();
        while (!done.getAsBoolean()) {
            if (System.nanoTime() - deadline > 0) {
                throw new IllegalStateException("Waited in vain for " + what);
            }
            LockSupport.parkNanos(POLL.toNanos());
        }
    }
}
