package dev.assay.stack;

import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.core.Service;
import java.nio.file.Files;
import java.nio.file.Path;

/** The folder that Assay runs from: an unpacked release, or a checkout that Maven has built. */
public record Installation(Path root) {
    private static final String RELEASED_JARS = "app";

    private boolean isRelease() {
        return Files.exists(root.resolve(RELEASED_JARS).resolve("assay.jar"));
    }

    /** Where a service's jar is, or will be once it is built. */
    Path jar(Service service) {
        String module = switch (service) {
            case WORKFLOWS -> "workflows/worker";
            case INGEST, SILVER, GOLD -> service.moduleName() + "/app";
            case QUERY, CONTRACT -> service.moduleName();
        };
        return root.resolve(isRelease() ? RELEASED_JARS : module + "/target")
                .resolve(service.moduleName() + "-runner.jar");
    }

    /** The jar of a service, which must exist. */
    public Path require(Service service) {
        Path jar = jar(service);
        if (!Files.isRegularFile(jar)) {
            throw new AssayException(
                    ErrorCode.STACK_FAILED,
                    isRelease()
                            ? jar + " is missing. Unpack the release again."
                            : "%s is not built: %s is missing. In %s, run: mvn -Dquick -DskipTests package"
                                    .formatted(service.moduleName(), jar, root));
        }
        return jar;
    }
}
