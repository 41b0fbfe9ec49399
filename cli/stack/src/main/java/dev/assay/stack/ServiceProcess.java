package dev.assay.stack;

import dev.assay.core.Service;
import java.io.IOException;
import java.net.URI;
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
        return ports().url(service(), servers.addresses().ca().isPresent()).toString();
    }

    @Override
    public Optional<String> externalSetting() {
        return Optional.empty();
    }

    @Override
    public Optional<Launch> plan(Programs programs) {
        new Installation(installation).require(service());
        return Optional.of(
                new Launch(Origin.BUILD, List.of(ports().port(service())), () -> command(programs.services())));
    }

    private Command command(ServiceJars jars) throws IOException {
        Path scratch = servers.home().scratch(name());
        List<String> arguments = new ArrayList<>();
        // These two loop over the data's cells in Java, and make much short-lived garbage.
        if (service() == Service.INGEST || service() == Service.SILVER) {
            arguments.add("-Xms320m");
            arguments.addAll(JavaCommand.OPTIMISE_ONLY_THE_HOTTEST);
        } else if (servers.addresses().tls() != null) {
            // Only the optimiser uses the processor's instructions for AES.
            arguments.addAll(JavaCommand.OPTIMISE_ONLY_THE_HOTTEST);
        } else {
            arguments.add(JavaCommand.QUICK_COMPILER_ONLY);
        }
        arguments.addAll(jars.arguments(service(), scratch));
        return JavaCommand.of(scratch, arguments, variables.of(replica));
    }

    @Override
    public Optional<String> trouble() {
        return readiness().map(Probes.Trouble::text);
    }

    /** What is wrong, if no wait will mend it. */
    Optional<String> refusal() {
        // The stack's own Temporal answers before it has made its namespace.
        boolean settled = servers.temporal().externalSetting().isPresent();
        return readiness()
                .flatMap(trouble -> trouble.ofTls()
                        ? Optional.of(trouble.text())
                        : trouble.refusal().filter(why -> settled));
    }

    private Optional<Probes.Trouble> readiness() {
        return Probes.http(
                URI.create(url()).resolve("/q/health/ready"),
                servers.addresses().ca());
    }

    private Service service() {
        return replica.service();
    }

    private PortBlock ports() {
        return replica.ports(servers.addresses().ports());
    }
}
