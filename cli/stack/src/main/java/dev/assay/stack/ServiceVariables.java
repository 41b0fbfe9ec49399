package dev.assay.stack;

import dev.assay.core.Certificates;
import dev.assay.core.Service;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A service's environment: the user's, with the stack's addresses and secrets laid over it. */
record ServiceVariables(StackSettings settings, Servers servers) {
    static final String MASTER_KEY = "master-key";
    static final String MASTER_KEY_FILE = "ASSAY_MASTER_KEY_FILE";

    private static final String ALLOWED_HOSTS = "ASSAY_NOTIFY_ALLOWED_HOSTS";
    private static final String ZIPKIN_URL = "ASSAY_TRACING_ZIPKIN_URL";

    Map<String, String> of(Replicas.Replica replica) throws IOException {
        Map<String, String> variables = of(replica.service());
        variables.put(
                "ASSAY_HTTP_PORT",
                Integer.toString(replica.ports(servers.addresses().ports()).port(replica.service())));
        return variables;
    }

    Map<String, String> of(Service service) throws IOException {
        Home home = servers.home();
        PortBlock ports = servers.addresses().ports();
        DatabaseLogin login = servers.postgres().login(service);

        Map<String, String> variables = new HashMap<>(settings.variables());
        // The first would give every service the administrator's rights.
        List.of(Addresses.POSTGRES_URL, Addresses.TEMPORAL_UI, Addresses.OTLP_URL, Addresses.JAEGER_UI, ZIPKIN_URL)
                .forEach(variables::remove);
        variables.put("ASSAY_HOME", home.root().toString());
        variables.put("ASSAY_HTTP_HOST", PortBlock.HOST);
        variables.put("ASSAY_HTTP_PORT", Integer.toString(ports.port(service)));
        variables.put("ASSAY_DB_URL", login.jdbcUrl());
        variables.put("ASSAY_DB_PASSWORD", login.password());
        variables.put(Addresses.TEMPORAL_ADDRESS, servers.temporal().address());
        TemporalVariables.replaceIn(
                variables, Objects.requireNonNullElse(servers.addresses().temporalVariables(), Map.of()));
        StackTls tls = servers.addresses().tls();
        List.of(Certificates.CERTIFICATE, Certificates.KEY).forEach(variables::remove);
        settings.ca().ifPresent(ca -> variables.put(Certificates.CA, ca.toString()));
        if (tls != null) {
            variables.putAll(tls.variables());
        }
        variables.remove("ASSAY_TOKEN");
        if (service == Service.CONTRACT) {
            variables.put("ASSAY_TOKEN", home.token());
        }
        if (service == Service.INGEST && !variables.containsKey(MASTER_KEY_FILE)) {
            home.ensureSecret(MASTER_KEY);
            variables.put(MASTER_KEY_FILE, home.secretFile(MASTER_KEY).toString());
        }
        variables.put("ASSAY_LAKE_ROOT", home.lake().toString());
        StorageKeys.narrow(variables, service);
        variables.putIfAbsent("ASSAY_SPARK_JARS", sparkJars().toString());
        variables.put("ASSAY_NOTIFY_SECRET", home.ensureSecret("notify-secret"));
        variables.put(ALLOWED_HOSTS, allowedHosts());
        for (Service other : Service.values()) {
            variables.put(
                    "ASSAY_URLS_" + other.name(), ports.url(other, tls != null).toString());
        }
        servers.temporal().ui().ifPresent(url -> variables.put(Addresses.TEMPORAL_UI, url.toString()));
        servers.jaeger().ui().ifPresent(url -> variables.put(Addresses.JAEGER_UI, url.toString()));
        servers.jaeger().zipkinUrl().ifPresent(url -> variables.put(ZIPKIN_URL, url.toString()));
        Optional.ofNullable(servers.addresses().otlpUrl()).ifPresent(url -> variables.put(Addresses.OTLP_URL, url));
        return variables;
    }

    /** Where a build of the sources leaves the optional module, or else where a release has it unpacked. */
    private Path sparkJars() {
        Path sources = settings.installation().resolve("engines/spark");
        return Files.isDirectory(sources)
                ? sources.resolve("target/spark")
                : settings.installation().resolve("modules/spark");
    }

    private String allowedHosts() {
        Stream<String> users =
                Arrays.stream(settings.value(ALLOWED_HOSTS).orElse("").split(","));
        return Stream.concat(Stream.of(PortBlock.HOST, "localhost", "[::1]"), users)
                .map(String::strip)
                .filter(host -> !host.isEmpty())
                .distinct()
                .collect(Collectors.joining(","));
    }
}
