package dev.assay.stack;

import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import dev.assay.core.Service;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** One of Assay's own services, run from the jar that the build left. */
record ServiceProcess(Replicas.Replica replica, Path installation, Servers servers, ServiceVariables variables)
        implements Member {

    @Override
    public String name() {
        return replica.name();
    }

    @Override
    public String url() {
        return ports().url(service()).toString();
    }

    @Override
    public Optional<String> externalSetting() {
        return Optional.empty();
    }

    @Override
    public Optional<Launch> plan(Programs programs) {
        Path jar = installation
                .resolve(
                        service() == Service.WORKFLOWS
                                ? "workflows/worker"
                                : service().moduleName())
                .resolve("target/quarkus-app/quarkus-run.jar");
        if (!Files.isRegularFile(jar)) {
            throw new AssayException(
                    ErrorCode.STACK_FAILED,
                    "%s is not built: %s is missing. In %s, run: mvn -Dquick -DskipTests package"
                            .formatted(name(), jar, installation));
        }
        List<String> arguments = new ArrayList<>();
        // Only ingest-service loops over the data's bytes in Java.
        if (service() != Service.INGEST) {
            arguments.add(JavaCommand.QUICK_COMPILER_ONLY);
        }
        arguments.addAll(List.of("-jar", jar.toString()));
        return Optional.of(new Launch(
                Origin.BUILD,
                List.of(ports().port(service())),
                () -> JavaCommand.of(servers.home().scratch(name()), arguments, variables.of(replica))));
    }

    @Override
    public Optional<String> trouble() {
        return Probes.http(ports().url(service()).resolve("/q/health/ready"));
    }

    private Service service() {
        return replica.service();
    }

    private PortBlock ports() {
        return replica.ports(servers.addresses().ports());
    }
}
