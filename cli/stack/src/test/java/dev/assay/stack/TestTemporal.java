package dev.assay.stack;

import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import io.grpc.ForwardingServerCallListener.SimpleForwardingServerCallListener;
import io.grpc.Grpc;
import io.grpc.Metadata;
import io.grpc.Server;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.Status;
import io.grpc.netty.shaded.io.grpc.netty.GrpcSslContexts;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.netty.shaded.io.netty.handler.ssl.ClientAuth;
import io.grpc.netty.shaded.io.netty.handler.ssl.SslContextBuilder;
import io.temporal.internal.testservice.TestServicesStarter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import javax.net.ssl.SSLPeerUnverifiedException;

/** Temporal's test server behind TLS, as a managed one: it requires credentials, and notes what arrives. */
public final class TestTemporal implements AutoCloseable, ServerInterceptor {
    public final Set<String> clients = ConcurrentHashMap.newKeySet();
    public final Set<String> authorizations = ConcurrentHashMap.newKeySet();
    public final Set<String> namespaces = ConcurrentHashMap.newKeySet();

    private final TestServicesStarter services =
            new TestServicesStarter(/* lockTimeSkipping= */ true, /* initialTimeMillis= */ 0);
    private final Server server;
    private volatile Optional<String> apiKey = Optional.empty();

    public TestTemporal(TestCertificate own, boolean wantsCertificate) {
        try {
            server = NettyServerBuilder.forAddress(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))
                    .sslContext(GrpcSslContexts.configure(SslContextBuilder.forServer(
                                    own.certificate().toFile(), own.key().toFile()))
                            .trustManager(TestCertificate.ca().toFile())
                            .clientAuth(wantsCertificate ? ClientAuth.REQUIRE : ClientAuth.NONE)
                            .build())
                    .addService(services.getWorkflowService())
                    .intercept(this)
                    .build()
                    .start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public String address() {
        return "127.0.0.1:" + server.getPort();
    }

    public void require(String key) {
        apiKey = Optional.of(key);
    }

    @Override
    public <Q, R> ServerCall.Listener<Q> interceptCall(
            ServerCall<Q, R> call, Metadata headers, ServerCallHandler<Q, R> next) {
        String authorization =
                String.valueOf(headers.get(Metadata.Key.of("authorization", Metadata.ASCII_STRING_MARSHALLER)));
        if (apiKey.filter(key -> !authorization.equals("Bearer " + key)).isPresent()) {
            call.close(Status.UNAUTHENTICATED.withDescription("no such key"), new Metadata());
            return new ServerCall.Listener<>() {};
        }
        authorizations.add(authorization);
        try {
            clients.add(call.getAttributes()
                    .get(Grpc.TRANSPORT_ATTR_SSL_SESSION)
                    .getPeerPrincipal()
                    .getName());
        } catch (SSLPeerUnverifiedException e) {
            clients.add("anonymous");
        }
        return new SimpleForwardingServerCallListener<>(next.startCall(call, headers)) {
            @Override
            public void onMessage(Q request) {
                Message message = (Message) request;
                FieldDescriptor namespace = message.getDescriptorForType().findFieldByName("namespace");
                if (namespace != null) {
                    namespaces.add(message.getField(namespace).toString());
                }
                super.onMessage(request);
            }
        };
    }

    @Override
    public void close() {
        server.shutdownNow();
        services.close();
    }
}
