package dev.assay.stack;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** The stack's Temporal: an external one, Temporal's development server, or the in-process one. */
record TemporalServer(Home home, Addresses addresses, ProcessTable processes) implements Member {
    static final String NAME = "temporal";

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public String url() {
        return "grpc://" + address();
    }

    String address() {
        return Objects.requireNonNullElse(
                addresses.temporalAddress(), addresses.ports().address(ServerPort.TEMPORAL));
    }

    Optional<URI> ui() throws IOException {
        return isDevelopmentServer()
                ? Optional.of(addresses.ports().url(ServerPort.TEMPORAL_UI))
                : Optional.ofNullable(addresses.temporalUi()).map(URI::create);
    }

    boolean isEmbedded() throws IOException {
        return externalSetting().isEmpty() && processes.origin(NAME).equals(Optional.of(Origin.EMBEDDED));
    }

    @Override
    public Optional<String> externalSetting() {
        return Optional.ofNullable(addresses.temporalAddress()).map(address -> Addresses.TEMPORAL_ADDRESS);
    }

    @Override
    public Optional<Launch> plan(Programs programs) {
        List<Integer> ports = Stream.of(
                        ServerPort.TEMPORAL,
                        ServerPort.TEMPORAL_UI,
                        ServerPort.TEMPORAL_HTTP,
                        ServerPort.TEMPORAL_METRICS)
                .map(this::port)
                .toList();
        return Optional.of(programs.find("temporal")
                .map(program -> new Launch(program.origin(), ports, () -> developmentServer(program, programs)))
                .orElseGet(
                        () -> new Launch(Origin.EMBEDDED, List.of(port(ServerPort.TEMPORAL)), this::embeddedServer)));
    }

    @Override
    public Optional<String> trouble() throws IOException {
        return isDevelopmentServer()
                ? Probes.http(addresses.ports().url(ServerPort.TEMPORAL_HTTP).resolve("/api/v1/namespaces/default"))
                : Probes.tcp(URI.create(url()));
    }

    private boolean isDevelopmentServer() throws IOException {
        return externalSetting().isEmpty() && processes.origin(NAME).isPresent() && !isEmbedded();
    }

    private Command developmentServer(Programs.Program program, Programs programs) throws IOException {
        Optional<String> notice = new TemporalFile(Disk.createPrivateFolder(home.data(NAME))).prepareFor(program);
        if (notice.isPresent()) {
            programs.report(notice.get());
            Files.writeString(
                    home.log(NAME), notice.get() + "\n", StandardOpenOption.CREATE, StandardOpenOption.APPEND);
        }
        Map<String, String> variables = Platform.serverVariables();
        variables.put("TEMPORAL_VERSION_CHECK_DISABLED", "true");
        return new Command(
                List.of(
                        program.path().toString(),
                        "server",
                        "start-dev",
                        "--ip=" + PortBlock.HOST,
                        "--port=" + port(ServerPort.TEMPORAL),
                        "--ui-port=" + port(ServerPort.TEMPORAL_UI),
                        "--http-port=" + port(ServerPort.TEMPORAL_HTTP),
                        "--metrics-port=" + port(ServerPort.TEMPORAL_METRICS),
                        // Relative to the home, because Temporal puts it into a URL without escaping it.
                        "--db-filename=" + NAME + "/" + TemporalFile.NAME,
                        "--dynamic-config-value=frontend.enableServerVersionCheck=false",
                        // The default makes each activity wait for the next poll.
                        "--dynamic-config-value=history.transferProcessorMaxPollRPS=1000"),
                variables);
    }

    private Command embeddedServer() {
        Map<String, String> variables = Platform.serverVariables();
        variables.put("CLASSPATH", JavaCommand.ownClassPath());
        return JavaCommand.of(
                home.scratch(NAME),
                List.of(
                        JavaCommand.QUICK_COMPILER_ONLY,
                        EmbeddedTemporal.class.getName(),
                        Integer.toString(port(ServerPort.TEMPORAL))),
                variables);
    }

    private int port(ServerPort port) {
        return addresses.ports().port(port);
    }
}
