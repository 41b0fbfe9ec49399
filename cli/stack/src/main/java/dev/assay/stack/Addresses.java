package dev.assay.stack;

import dev.assay.core.AssayException;
import dev.assay.core.ErrorCode;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Where a stack's parts listen: its own ports, and the servers that someone else runs. The home remembers them, because
 * a forgotten variable must not put an empty local database under an existing lake, or plain text in place of TLS.
 */
record Addresses(
        PortBlock ports,
        @Nullable String postgresUrl,
        @Nullable String temporalAddress,
        @Nullable String temporalUi,
        @Nullable String otlpUrl,
        @Nullable String jaegerUi,
        @Nullable StackTls tls,
        @Nullable Map<String, String> temporalVariables) {

    static final Addresses DEFAULT = new Addresses(PortBlock.DEFAULT, null, null, null, null, null, null, null);

    static final String POSTGRES_URL = "ASSAY_POSTGRES_URL";
    static final String TEMPORAL_ADDRESS = "ASSAY_TEMPORAL_ADDRESS";
    static final String TEMPORAL_UI = "ASSAY_TEMPORAL_UI_URL";
    static final String OTLP_URL = "ASSAY_TRACING_OTLP_URL";
    static final String JAEGER_UI = "ASSAY_JAEGER_URL";

    private static final String FORGET = "local";

    Addresses updatedBy(StackSettings settings) {
        String postgres = updated(settings, POSTGRES_URL, postgresUrl);
        if (postgres != null) {
            PostgresUrl.check(postgres);
        }
        String temporal = updated(settings, TEMPORAL_ADDRESS, temporalAddress);
        if (temporal != null
                && parse("tcp://" + temporal)
                        .filter(uri -> uri.getPort() > 0 && uri.getPath().isEmpty())
                        .isEmpty()) {
            throw invalid(TEMPORAL_ADDRESS + " must be a host and a port, as in temporal.example.com:7233.");
        }
        String otlp = webUrl(settings, OTLP_URL, otlpUrl);
        return new Addresses(
                settings.ports().orElse(ports),
                postgres,
                temporal,
                uiOf(temporal, TEMPORAL_ADDRESS, settings, TEMPORAL_UI, temporalUi),
                otlp,
                uiOf(otlp, OTLP_URL, settings, JAEGER_UI, jaegerUi),
                StackTls.updated(settings, tls),
                variablesFor(temporal, settings));
    }

    /** Present if the stack has TLS. */
    Optional<Path> ca() {
        return Optional.ofNullable(tls).map(files -> Path.of(files.ca()));
    }

    private @Nullable Map<String, String> variablesFor(@Nullable String temporal, StackSettings settings) {
        if (temporal == null) {
            TemporalVariables.refuseForOwnServer(settings);
            return null;
        }
        Map<String, String> remembered = new HashMap<>(Objects.requireNonNullElse(temporalVariables, Map.of()));
        if (!temporal.equals(temporalAddress)) {
            // One server's key never goes to another.
            remembered.remove(TemporalVariables.API_KEY);
        }
        Map<String, String> variables = TemporalVariables.updated(settings, remembered);
        return variables.isEmpty() ? null : variables;
    }

    private static @Nullable String uiOf(
            @Nullable String server,
            String serverName,
            StackSettings settings,
            String name,
            @Nullable String remembered) {
        String ui = webUrl(settings, name, server == null ? null : remembered);
        if (server == null && ui != null) {
            throw invalid(
                    "%s names the UI of a server that you run, so set %s too, or neither.".formatted(name, serverName));
        }
        return ui;
    }

    private static @Nullable String webUrl(StackSettings settings, String name, @Nullable String remembered) {
        String url = updated(settings, name, remembered);
        if (url != null && (!url.matches("https?://.*") || parse(url).isEmpty())) {
            throw invalid(name + " must be an http:// or https:// URL, with no user or password in it.");
        }
        return url;
    }

    private static @Nullable String updated(StackSettings settings, String name, @Nullable String remembered) {
        String value = settings.value(name).orElse(remembered);
        return FORGET.equals(value) ? null : value;
    }

    private static Optional<URI> parse(String text) {
        try {
            return Optional.of(new URI(text))
                    .filter(uri -> uri.getHost() != null && uri.getUserInfo() == null && uri.getPort() <= 65_535);
        } catch (URISyntaxException e) {
            return Optional.empty();
        }
    }

    private static AssayException invalid(String message) {
        return new AssayException(ErrorCode.SETTING_INVALID, message);
    }

    @Override
    public String toString() {
        return "Addresses[" + ports + "]";
    }
}
