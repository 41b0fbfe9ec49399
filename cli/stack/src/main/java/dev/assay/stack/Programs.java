package dev.assay.stack;

import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Finds the servers' programs for one start, and installs conda-forge's only when one is asked for. */
final class Programs {
    record Program(Path path, Origin origin) {}

    private final StackSettings settings;
    private final Consumer<String> progress;
    private final ServiceJars services;
    private boolean condaTried;
    private Optional<CondaEnvironment> conda = Optional.empty();

    Programs(StackSettings settings, Consumer<String> progress) {
        this.settings = settings;
        this.progress = progress;
        this.services = new ServiceJars(settings);
    }

    void report(String line) {
        progress.accept(line);
    }

    ServiceJars services() {
        return services;
    }

    Optional<Program> find(String name) {
        return find(name, path -> true);
    }

    /** PostgreSQL of exactly that major version, since no other can open its data. */
    Program postgres(int major) throws IOException {
        Optional<Program> found = find("postgres", path -> {
            int actual = PostgresCluster.majorVersion(path).orElse(0);
            if (actual != major) {
                progress.accept("Passing over %s: this home needs PostgreSQL %d, and it %s"
                        .formatted(path, major, actual == 0 ? "does not run" : "is " + actual));
            }
            return actual == major;
        });
        if (found.isPresent()) {
            // initdb lies beside the real file, not beside a link to it.
            return new Program(found.get().path().toRealPath(), found.get().origin());
        }
        Optional<Path> embedded =
                major == EmbeddedPostgres.MAJOR ? EmbeddedPostgres.unpack(settings.programs()) : Optional.empty();
        return new Program(
                embedded.orElseThrow(() -> new AssayException(
                        ErrorCode.STACK_FAILED,
                        "The home %s needs PostgreSQL %d, and none was found. Put its bin folder on PATH and leave ASSAY_SERVERS unset."
                                .formatted(settings.home(), major))),
                Origin.EMBEDDED);
    }

    Optional<Program> find(String name, Predicate<Path> suits) {
        for (Origin origin : settings.origins()) {
            Stream<Path> candidates = origin == Origin.CONDA
                    ? conda().map(environment -> environment.program(name)).filter(Files::isExecutable).stream()
                    : Platform.onPath(name, settings.variables());
            Optional<Path> path = candidates.filter(suits).findFirst();
            if (path.isPresent()) {
                return Optional.of(new Program(path.get(), origin));
            }
        }
        return Optional.empty();
    }

    private Optional<CondaEnvironment> conda() {
        if (!condaTried) {
            condaTried = true;
            try {
                conda = CondaEnvironment.install(
                        settings.installation().resolve("environment.yml"),
                        settings.programs(),
                        settings.variables(),
                        progress);
            } catch (AssayException e) {
                if (e.code() != ErrorCode.STACK_FAILED) {
                    throw e;
                }
                progress.accept("Going on without conda-forge's servers: "
                        + e.getMessage().lines().findFirst().orElse(""));
            }
        }
        return conda;
    }
}
