package dev.assay.stack;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** The stack's Jaeger, if it has one. */
record JaegerServer(Home home, Addresses addresses, ProcessTable processes) implements Member {
    static final String NAME = "jaeger";

    /**
     * Each of these would listen on every interface if left alone. They are variables and not flags, because a Jaeger of
     * another version ignores a variable that it doesn't know.
     */
    private static final Map<String, ServerPort> LISTENERS = Map.of(
            "QUERY_HTTP_SERVER_HOST_PORT", ServerPort.JAEGER_UI,
            "QUERY_GRPC_SERVER_HOST_PORT", ServerPort.JAEGER_QUERY_GRPC,
            "COLLECTOR_ZIPKIN_HOST_PORT", ServerPort.JAEGER_ZIPKIN,
            "COLLECTOR_GRPC_SERVER_HOST_PORT", ServerPort.JAEGER_COLLECTOR_GRPC,
            "COLLECTOR_HTTP_SERVER_HOST_PORT", ServerPort.JAEGER_COLLECTOR_HTTP,
            "ADMIN_HTTP_HOST_PORT", ServerPort.JAEGER_ADMIN,
            "HTTP_SERVER_HOST_PORT", ServerPort.JAEGER_AGENT_HTTP,
            "PROCESSOR_JAEGER_COMPACT_SERVER_HOST_PORT", ServerPort.JAEGER_UDP_COMPACT,
            "PROCESSOR_JAEGER_BINARY_SERVER_HOST_PORT", ServerPort.JAEGER_UDP_BINARY,
            "PROCESSOR_ZIPKIN_COMPACT_SERVER_HOST_PORT", ServerPort.JAEGER_UDP_ZIPKIN);

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public String url() {
        String otlp = addresses.otlpUrl();
        return otlp == null
                ? addresses.ports().url(ServerPort.JAEGER_UI).toString()
                : Objects.requireNonNullElse(addresses.jaegerUi(), otlp).replaceFirst("\\?.*", "");
    }

    boolean isAbsent() throws IOException {
        return externalSetting().isEmpty() && processes.last(NAME).isEmpty();
    }

    Optional<URI> ui() throws IOException {
        return isLocal()
                ? Optional.of(addresses.ports().url(ServerPort.JAEGER_UI))
                : Optional.ofNullable(addresses.jaegerUi()).map(URI::create);
    }

    Optional<URI> zipkinUrl() throws IOException {
        return isLocal()
                ? Optional.of(addresses.ports().url(ServerPort.JAEGER_ZIPKIN).resolve("/api/v2/spans"))
                : Optional.empty();
    }

    @Override
    public Optional<String> externalSetting() {
        return Optional.ofNullable(addresses.otlpUrl()).map(url -> Addresses.OTLP_URL);
    }

    @Override
    public Optional<Launch> plan(Programs programs) {
        List<Integer> ports = LISTENERS.values().stream()
                .map(addresses.ports()::port)
                .sorted()
                .toList();
        return programs.find("jaeger-all-in-one")
                .map(program -> new Launch(program.origin(), ports, () -> command(program.path())));
    }

    @Override
    public Optional<String> trouble() {
        String otlp = addresses.otlpUrl();
        return otlp == null
                ? Probes.http(addresses.ports().url(ServerPort.JAEGER_ADMIN))
                : Probes.tcp(URI.create(otlp));
    }

    private boolean isLocal() throws IOException {
        return externalSetting().isEmpty() && !isAbsent();
    }

    private Command command(Path program) throws IOException {
        Path data = Disk.createPrivateFolder(home.data(NAME));
        Map<String, String> variables = Platform.serverVariables();
        LISTENERS.forEach((name, port) -> variables.put(name, addresses.ports().address(port)));
        variables.put("REPORTER_GRPC_HOST_PORT", addresses.ports().address(ServerPort.JAEGER_COLLECTOR_GRPC));
        variables.put("COLLECTOR_OTLP_ENABLED", "false");
        // Jaeger would otherwise send traces of itself to a fixed port outside the block.
        variables.put("JAEGER_DISABLED", "true");
        variables.put("SPAN_STORAGE_TYPE", "badger");
        variables.put("BADGER_EPHEMERAL", "false");
        variables.put("BADGER_DIRECTORY_KEY", data.resolve("keys").toString());
        variables.put("BADGER_DIRECTORY_VALUE", data.resolve("values").toString());
        return new Command(List.of(program.toString()), variables);
    }
}
