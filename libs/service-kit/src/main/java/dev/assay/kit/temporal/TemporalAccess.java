package dev.assay.kit.temporal;

import dev.assay.core.AssayException;
import dev.assay.core.Causes;
import dev.assay.core.Certificates;
import dev.assay.core.ErrorCode;
import dev.assay.core.TlsFault;
import dev.assay.kit.config.Loopback;
import dev.assay.kit.config.ServiceConfig;
import io.grpc.Status;
import io.grpc.netty.shaded.io.grpc.netty.GrpcSslContexts;
import io.grpc.netty.shaded.io.netty.handler.ssl.SslContext;
import io.grpc.netty.shaded.io.netty.handler.ssl.SslContextBuilder;
import io.grpc.netty.shaded.io.netty.handler.ssl.SslProvider;
import io.temporal.serviceclient.WorkflowServiceStubsOptions;
import java.util.Optional;
import java.util.stream.Stream;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLHandshakeException;

/** How a service proves itself to Temporal, and what it means when that fails. */
record TemporalAccess(ServiceConfig.Temporal settings) {
    private static final String TLS = "ASSAY_TEMPORAL_TLS";
    private static final String CA = TLS + "_CA";
    private static final String CERTIFICATE = TLS + "_CERTIFICATE";
    private static final String KEY = TLS + "_KEY";
    private static final String API_KEY = "ASSAY_TEMPORAL_API_KEY";

    WorkflowServiceStubsOptions options() {
        WorkflowServiceStubsOptions.Builder options = WorkflowServiceStubsOptions.newBuilder()
                .setTarget(settings.address())
                .setEnableHttps(usesTls());
        if (usesTls()) {
            options.setSslContext(tls());
            settings.tlsServerName()
                    .ifPresent(name -> options.setChannelInitializer(channel -> channel.overrideAuthority(name)));
        } else if (hasTlsSettings()) {
            throw invalid("%s is false, but a setting %s_... is given. Unset one of them.".formatted(TLS, TLS));
        } else if (settings.apiKey().isPresent() && !Loopback.is(settings.address())) {
            throw invalid("%s is false, so %s would go to %s in the clear. Unset %s."
                    .formatted(TLS, API_KEY, settings.address(), TLS));
        }
        settings.apiKey().map(String::strip).ifPresent(key -> options.addApiKey(() -> key));
        return options.build();
    }

    /** For a call about the namespace. Empty if Temporal is only away. */
    Optional<String> refusal(Throwable failure) {
        Status status = Status.fromThrowable(failure);
        Optional<String> why = switch (status.getCode()) {
            case UNAUTHENTICATED, PERMISSION_DENIED ->
                Optional.of("refuses the credentials for the namespace %s (%s: %s). Check %s, %s and their rights"
                        .formatted(
                                settings.namespace(), status.getCode(), status.getDescription(), API_KEY, CERTIFICATE));
            case NOT_FOUND ->
                Optional.of("has no namespace %s. Create it, or correct ASSAY_TEMPORAL_NAMESPACE"
                        .formatted(settings.namespace()));
            default ->
                TlsFault.behind(failure)
                        .map(fault -> "is refused: " + fault.advice(CA))
                        .or(() -> alert(failure));
        };
        return why.map(text -> "Temporal at " + settings.address() + " " + text + ".");
    }

    private static Optional<String> alert(Throwable failure) {
        return Causes.of(failure)
                .filter(SSLHandshakeException.class::isInstance)
                .findFirst()
                .map(cause -> "refuses the client's certificate, or wants one (%s). Check %s and %s"
                        .formatted(cause.getMessage(), CERTIFICATE, KEY));
    }

    private boolean usesTls() {
        return settings.tls().orElse(hasTlsSettings() || settings.apiKey().isPresent());
    }

    private boolean hasTlsSettings() {
        return Stream.of(settings.tlsCa(), settings.tlsCertificate(), settings.tlsKey(), settings.tlsServerName())
                .anyMatch(Optional::isPresent);
    }

    private SslContext tls() {
        if (settings.tlsCertificate().isPresent() != settings.tlsKey().isPresent()) {
            throw invalid("Set both " + CERTIFICATE + " and " + KEY + ", or neither.");
        }
        // The JDK's, whose failures keep their causes.
        SslContextBuilder tls = GrpcSslContexts.configure(SslContextBuilder.forClient(), SslProvider.JDK);
        settings.tlsCa().ifPresent(file -> tls.trustManager(Certificates.read(CA, file)));
        try {
            settings.tlsCertificate()
                    .ifPresent(file -> tls.keyManager(
                            file.toFile(), settings.tlsKey().orElseThrow().toFile()));
            return tls.build();
        } catch (IllegalArgumentException | SSLException e) {
            throw invalid(
                    "%s and %s must name PEM files, the key in PKCS #8 with no passphrase, as `openssl pkcs8 -topk8 -nocrypt` writes it. %s"
                            .formatted(CERTIFICATE, KEY, e.getMessage()));
        }
    }

    private static AssayException invalid(String message) {
        return new AssayException(ErrorCode.SETTING_INVALID, message);
    }
}
